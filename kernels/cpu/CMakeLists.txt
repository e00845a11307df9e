target_sources(flopgate_kernels PRIVATE auto.cpp isa.cpp naive.cpp schedule.cpp)
target_include_directories(flopgate_kernels SYSTEM PRIVATE ${FLOPGATE_HIGHWAY_INCLUDE})
target_link_libraries(flopgate_kernels PRIVATE OpenMP::OpenMP_CXX)
