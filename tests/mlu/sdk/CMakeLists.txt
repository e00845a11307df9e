# Takes kernels/mlu down its cncc path with a stand-in for the SDK: a script for cncc, and the
# emulator for CNRT. That tests our build rules and the <<<...>>> launch line, and not cncc.
cmake_minimum_required(VERSION 3.25)
project(mlu_sdk_test CXX)
set(CMAKE_CXX_STANDARD 20)
find_package(Threads REQUIRED)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../../..)
set(NEUWARE_HOME "${PROJECT_BINARY_DIR}/stand-in sdk")
file(COPY ${root}/kernels/mlu/emulator/include DESTINATION ${NEUWARE_HOME})
file(COPY cncc DESTINATION ${NEUWARE_HOME}/bin)
configure_file(${EMULATOR} ${NEUWARE_HOME}/lib64/libcnrt.a COPYONLY)
configure_file(${EMULATOR} ${NEUWARE_HOME}/lib64/libcndrv.a COPYONLY)

add_library(flopgate_kernels STATIC)
target_include_directories(flopgate_kernels PUBLIC ${root} ${root}/kernels/include)
add_subdirectory(${root}/kernels/mlu mlu)

add_executable(multiply multiply.cpp)
target_link_libraries(multiply PRIVATE flopgate_kernels flopgate::mlu Threads::Threads)

# The bench's code must compile without the emulator too.
find_package(benchmark QUIET)
find_package(fmt QUIET)
if(benchmark_FOUND AND fmt_FOUND)
  add_library(flopgate_bench OBJECT)
  target_link_libraries(flopgate_bench PRIVATE flopgate_kernels benchmark::benchmark fmt::fmt)
  add_subdirectory(${root}/bench/mlu bench)
endif()
