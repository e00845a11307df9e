add_executable(flopgate-workload main.cpp workloads.cpp)
flopgate_target(flopgate-workload)
target_link_libraries(flopgate-workload PRIVATE flopgate_tools benchmark::benchmark)
