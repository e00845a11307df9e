add_library(flopgate_bench STATIC
  catalog.cpp
  crash_note.cpp
  gemm_cases.cpp
  gemm_trial.cpp
  options.cpp
  run.cpp
  shapes.cpp
  suites.cpp
  trial.cpp
  verify/gemm_check.cpp
  verify/gemm_diagnosis.cpp
  verify/gemm_verify.cpp
  verify/guest_verify.cpp
  verify/host_memory.cpp
  verify/operands.cpp)
add_library(flopgate::bench ALIAS flopgate_bench)
flopgate_target(flopgate_bench)
target_include_directories(flopgate_bench PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(flopgate_bench
  PUBLIC flopgate::kernels benchmark::benchmark fmt::fmt
  PRIVATE $<BUILD_INTERFACE:CLI11::CLI11> ${CMAKE_DL_LIBS})

set(compiler "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
set_source_files_properties(run.cpp PROPERTIES COMPILE_DEFINITIONS FLOPGATE_COMPILER="${compiler}")
# Parsing flags takes no time, and compiling the parser with optimisation takes long.
set_source_files_properties(options.cpp PROPERTIES
  COMPILE_DEFINITIONS FLOPGATE_VERSION="${PROJECT_VERSION}" COMPILE_OPTIONS -O0)

add_subdirectory(cpu)
include(${PROJECT_SOURCE_DIR}/cmake/CpuPeers.cmake)
add_subdirectory(mlu)
if(FLOPGATE_HAS_CUDA)
  add_subdirectory(cuda)
endif()

add_executable(flopgate-bench main.cpp)
flopgate_target(flopgate-bench)
target_link_libraries(flopgate-bench PRIVATE flopgate::bench)
