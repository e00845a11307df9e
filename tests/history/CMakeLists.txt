flopgate_test(history_test SOURCES command_test.cpp trend_test.cpp LIBRARIES flopgate_tools)
add_dependencies(history_test flopgate)
