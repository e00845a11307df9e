flopgate_test(cpu-kernel-tests SOURCES auto_test.cpp schedule_test.cpp LIBRARIES flopgate::kernels)
flopgate_test(cpu-peer-tests SOURCES peers_test.cpp LIBRARIES flopgate::bench)
