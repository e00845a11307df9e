# flopgate_add_gate(NAME BENCH [BASELINES dir] [SUITE name] [FILTER regex] [THRESHOLD 5%]
#                   [SKIP_UNJUDGED] [BENCH_ARGS argument...])
#
# Adds the CTest test NAME, which gates the Google Benchmark program that the target BENCH builds,
# and the target NAME-record, which stores its baseline in BASELINES (default: baselines/ beside the
# calling CMakeLists.txt). A run that cannot be judged fails, or is skipped with SKIP_UNJUDGED.
function(flopgate_add_gate name bench)
  cmake_parse_arguments(PARSE_ARGV 2 arg
    SKIP_UNJUDGED "BASELINES;SUITE;FILTER;THRESHOLD" BENCH_ARGS)
  if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "flopgate_add_gate(${name}): cannot make sense of "
      "'${arg_UNPARSED_ARGUMENTS}${arg_KEYWORDS_MISSING_VALUES}'")
  endif()
  if(NOT CMAKE_CONFIGURATION_TYPES AND CMAKE_BUILD_TYPE MATCHES "^(Debug)?$")
    message(WARNING "${name} would time unoptimised code: pass -DCMAKE_BUILD_TYPE=Release")
  endif()

  if(NOT DEFINED arg_BASELINES)
    set(arg_BASELINES baselines)
  endif()
  cmake_path(ABSOLUTE_PATH arg_BASELINES NORMALIZE)
  set(options --bench $<TARGET_FILE:${bench}> --baselines ${arg_BASELINES})
  foreach(keyword SUITE FILTER THRESHOLD)
    string(TOLOWER ${keyword} option)
    if(DEFINED arg_${keyword})
      list(APPEND options "--${option}=${arg_${keyword}}")
    endif()
  endforeach()
  if(DEFINED arg_BENCH_ARGS)
    list(APPEND options -- ${arg_BENCH_ARGS})
  endif()

  # Both run where the project's flopgate.json would be.
  add_custom_target(${name}-record COMMAND flopgate::flopgate record ${options}
    DEPENDS ${bench} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} USES_TERMINAL VERBATIM)
  add_test(NAME ${name} COMMAND flopgate::flopgate check ${options}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES RUN_SERIAL ON LABELS flopgate)
  if(arg_SKIP_UNJUDGED)
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 3)
  endif()
endfunction()
