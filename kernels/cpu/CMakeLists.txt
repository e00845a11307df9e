target_sources(flopgate_kernels PRIVATE naive.cpp)
