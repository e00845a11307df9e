add_library(flopgate_kernels STATIC problems.cpp table.cpp)
add_library(flopgate::kernels ALIAS flopgate_kernels)
flopgate_target(flopgate_kernels)
target_include_directories(flopgate_kernels PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(flopgate_kernels PUBLIC cxx_std_20)

add_subdirectory(cpu)
add_subdirectory(mlu)
if(FLOPGATE_HAS_CUDA)
  add_subdirectory(cuda)
endif()
