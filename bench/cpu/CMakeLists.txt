target_sources(flopgate_bench PRIVATE cases.cpp timer.cpp)
