flopgate_test(report_test
  SOURCES comments_api.cpp fixtures.cpp
    action_test.cpp browser_test.cpp command_test.cpp standings_test.cpp verdict_test.cpp
    words_test.cpp
  LIBRARIES flopgate_tools nlohmann_json::nlohmann_json)
add_dependencies(report_test flopgate flopgate-bench)
