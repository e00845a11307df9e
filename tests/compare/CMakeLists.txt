flopgate_test(compare_test SOURCES command_test.cpp noise_test.cpp LIBRARIES flopgate_tools)
add_dependencies(compare_test flopgate)

# For measuring error rates on real processes; docs/compare.md has the method.
add_executable(flopgate-compare-calibrate EXCLUDE_FROM_ALL calibrate.cpp)
flopgate_target(flopgate-compare-calibrate)
target_link_libraries(flopgate-compare-calibrate PRIVATE flopgate_tools)

add_executable(flopgate-noise-bench EXCLUDE_FROM_ALL noise_bench.cpp)
flopgate_target(flopgate-noise-bench)
target_link_libraries(flopgate-noise-bench PRIVATE benchmark::benchmark)
