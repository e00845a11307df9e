flopgate_test(cpu-kernel-tests SOURCES auto_test.cpp schedule_test.cpp LIBRARIES flopgate::kernels)
if(TARGET flopgate::bench)
  flopgate_test(cpu-bench-tests SOURCES peers_test.cpp probes_test.cpp timer_test.cpp
    LIBRARIES flopgate::bench)
endif()
