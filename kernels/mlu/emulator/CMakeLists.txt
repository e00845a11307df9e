add_library(flopgate_mlu STATIC
  card.cpp copy.cpp core.cpp elementwise.cpp memory.cpp reduce.cpp runtime.cpp tasks.cpp)
flopgate_target(flopgate_mlu)
target_include_directories(flopgate_mlu PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_definitions(flopgate_mlu PUBLIC FLOPGATE_MLU_EMULATED)
target_compile_features(flopgate_mlu PUBLIC cxx_std_20)
target_link_libraries(flopgate_mlu PRIVATE Threads::Threads)
# A fused multiply-add would round differently from one host to the next.
target_compile_options(flopgate_mlu PRIVATE -ffp-contract=off)
# These files only check and keep books; optimising them further would just slow the build.
set_source_files_properties(copy.cpp core.cpp memory.cpp PROPERTIES COMPILE_OPTIONS -O1)
set_source_files_properties(runtime.cpp tasks.cpp PROPERTIES COMPILE_OPTIONS -O0)
