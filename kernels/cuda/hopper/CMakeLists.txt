# wgmma exists on sm_90a alone, so these units are compiled for nothing else.
function(flopgate_hopper_objects name parent)
  add_library(${name} OBJECT ${ARGN})
  flopgate_target(${name})
  set_target_properties(${name} PROPERTIES CUDA_ARCHITECTURES OFF)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/kernels/include)
  target_compile_options(${name} PRIVATE -gencode=arch=compute_90a,code=sm_90a)
  target_sources(${parent} PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

flopgate_hopper_objects(flopgate_hopper flopgate_kernels
  dmma_f32.cu
  dmma_f64.cu
  dots.cu
  repack.cu
  split.cu
  splitter_f32.cu
  wgmma_bf16f32.cu
  wgmma_f16.cu
  wgmma_f16f32.cu
  wgmma_f32.cu
  wgmma_i8.cu)
target_sources(flopgate_kernels PRIVATE choice.cpp lookahead.cpp model.cpp pipeline.cpp plan.cpp)
