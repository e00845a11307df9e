target_sources(flopgate_bench PRIVATE bridge.cpp cases.cpp timers.cpp)
target_link_libraries(flopgate_bench PRIVATE flopgate::mlu)
