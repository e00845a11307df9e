flopgate_test(bench_test SOURCES shapes_test.cpp trial_test.cpp verify_test.cpp
  LIBRARIES flopgate::bench)
