target_sources(flopgate_bench PRIVATE bridge.cpp cases.cpp timers.cpp)
target_link_libraries(flopgate_bench PRIVATE flopgate::mlu)
# Nothing in these files is timed on the host, and they compile much faster unoptimised.
set_source_files_properties(bridge.cpp cases.cpp timers.cpp TARGET_DIRECTORY flopgate_bench
  PROPERTIES COMPILE_OPTIONS -O0)
