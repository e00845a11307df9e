flopgate_test(results_test
  SOURCES files_test.cpp property_test.cpp read_test.cpp
  LIBRARIES flopgate_tools)

# Linked only by hand, with a fuzzer's driver; built here so that it keeps compiling.
add_library(results_fuzz OBJECT fuzz.cpp)
flopgate_target(results_fuzz)
