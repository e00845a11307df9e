add_executable(scripted-bench scripted_bench.cpp)
flopgate_target(scripted-bench)
target_link_libraries(scripted-bench PRIVATE benchmark::benchmark)

add_executable(pipeline-bench pipeline_bench.cpp)
flopgate_target(pipeline-bench)
target_link_libraries(pipeline-bench PRIVATE flopgate::bench)

flopgate_test(judge_test SOURCES controlled_test.cpp judge_test.cpp simulation_test.cpp
  LIBRARIES flopgate_tools)
flopgate_test(gate_test
  SOURCES ab_test.cpp check_test.cpp project_test.cpp revisions_test.cpp
  LIBRARIES flopgate_tools)
add_dependencies(gate_test flopgate scripted-bench pipeline-bench)
