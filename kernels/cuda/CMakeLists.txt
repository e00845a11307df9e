target_sources(flopgate_kernels PRIVATE
  auto.cpp
  runtime.cpp
  split_k.cpp
  reduction/reduction.cu
  tiled/f16.cu
  tiled/f32.cu
  tiled/f64.cu
  tiled/i8.cu
  tiled/tilings.cpp
  wmma/bf16f32.cu
  wmma/f16f32.cu
  wmma/warp_multiply.cu)
# The static runtime loads the driver on first use, so a binary starts on a machine without one.
target_link_libraries(flopgate_kernels PUBLIC CUDA::cudart_static)

if(FLOPGATE_HAS_HOPPER)
  add_subdirectory(hopper)
  set_source_files_properties(auto.cpp TARGET_DIRECTORY flopgate_kernels
    PROPERTIES COMPILE_DEFINITIONS FLOPGATE_HAS_HOPPER)
endif()
