flopgate_test(doctor-tests SOURCES doctor_test.cpp LIBRARIES flopgate_tools)
add_dependencies(doctor-tests flopgate flopgate-bench)
