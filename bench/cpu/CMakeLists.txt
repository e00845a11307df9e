target_sources(flopgate_bench PRIVATE cases.cpp timer.cpp)
target_link_libraries(flopgate_bench PRIVATE flopgate_controls)
target_sources(flopgate_bench PRIVATE limits.cpp probes.cpp)
target_include_directories(flopgate_bench SYSTEM PRIVATE ${FLOPGATE_HIGHWAY_INCLUDE})
# The machine's limits do not depend on the build type.
set_source_files_properties(probes.cpp TARGET_DIRECTORY flopgate_bench PROPERTIES
  COMPILE_OPTIONS "-O2;-falign-loops=64")
