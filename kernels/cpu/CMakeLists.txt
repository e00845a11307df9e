target_sources(flopgate_kernels PRIVATE auto.cpp isa.cpp naive.cpp schedule.cpp)
# Otherwise an edit anywhere moves the inner loops across fetch boundaries, and their speed with it.
set_source_files_properties(isa.cpp naive.cpp TARGET_DIRECTORY flopgate_kernels PROPERTIES
  COMPILE_OPTIONS -falign-loops=64)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # There GCC hoists every load to the top of the loop, and then spills the tile to make room.
  set_property(SOURCE isa.cpp TARGET_DIRECTORY flopgate_kernels APPEND PROPERTY
    COMPILE_OPTIONS -fno-schedule-insns)
endif()
target_include_directories(flopgate_kernels SYSTEM PRIVATE ${FLOPGATE_HIGHWAY_INCLUDE})
target_link_libraries(flopgate_kernels PRIVATE OpenMP::OpenMP_CXX)
