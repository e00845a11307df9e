# Pinned flags: whatever slows the kernels' build must not slow their controls.
string(TOUPPER "${CMAKE_BUILD_TYPE}" configuration)
set(CMAKE_CUDA_FLAGS -O3)
set(CMAKE_CUDA_FLAGS_${configuration} "")
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")

add_library(flopgate_gpu_control OBJECT control.cu)
flopgate_target(flopgate_gpu_control)
target_sources(flopgate_bench PRIVATE $<TARGET_OBJECTS:flopgate_gpu_control>)
