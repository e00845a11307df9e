target_sources(flopgate_bench PRIVATE cases.cpp timer.cpp)
target_link_libraries(flopgate_bench PRIVATE flopgate_controls)
