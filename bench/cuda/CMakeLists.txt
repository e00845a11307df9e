target_sources(flopgate_bench PRIVATE
  cases.cpp
  device_checks.cu
  device_memory.cpp
  limits.cpp
  peaks.cu
  reduce_cases.cpp
  reduce_check.cu
  timer.cpp
  ../peers/cublas_gemm.cpp
  ../peers/cublas_gemv.cpp
  ../peers/cublas_library.cpp)
target_compile_options(flopgate_bench PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>)
add_subdirectory(control)

function(flopgate_bench_definitions source)
  set_source_files_properties(${source} TARGET_DIRECTORY flopgate_bench
    PROPERTIES COMPILE_DEFINITIONS "${ARGN}")
endfunction()
flopgate_bench_definitions(cases.cpp FLOPGATE_NVCC="${CMAKE_CUDA_COMPILER_VERSION}")
# cuBLAS is loaded at run time, so that a binary starts on a machine without it.
flopgate_bench_definitions(../peers/cublas_library.cpp
  FLOPGATE_CUBLAS_SONAME="libcublas.so.${CUDAToolkit_VERSION_MAJOR}"
  FLOPGATE_CUBLAS_FOLDER="${CUDAToolkit_LIBRARY_DIR}")

if(FLOPGATE_HAS_HOPPER)
  flopgate_bench_definitions(limits.cpp FLOPGATE_HAS_HOPPER)
  flopgate_hopper_objects(flopgate_hopper_peaks flopgate_bench hopper_peaks.cu)

  foreach(tool sweep fit)
    add_executable(flopgate-${tool} EXCLUDE_FROM_ALL tuning/${tool}.cpp)
    flopgate_target(flopgate-${tool})
  endforeach()
  target_link_libraries(flopgate-sweep PRIVATE flopgate::bench)
  target_link_libraries(flopgate-fit PRIVATE flopgate_kernels flopgate_tools CUDA::toolkit)
endif()
