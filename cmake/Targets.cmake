# flopgate_target(NAME): the settings that every target of this project shares. Private headers
# are included by their path from the repository root.
function(flopgate_target target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(${target} PRIVATE FLOPGATE_HAS_CUDA=$<BOOL:${FLOPGATE_HAS_CUDA}>)
  set(warnings -Wall -Wextra -Wno-missing-field-initializers)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${warnings}>"
    "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-Xcompiler=-Wall>")
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${FLOPGATE_WERROR})
endfunction()

# flopgate_unity(TARGET...): compiles the host files of each folder as one. Most of a short file's
# time goes to the standard library's templates, which a folder then instantiates once. CMake keeps
# apart any file with flags of its own; the CUDA backend and the peers reuse private names.
function(flopgate_unity)
  foreach(target IN LISTS ARGN)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_target_property(base ${target} SOURCE_DIR)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${base})
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(GET folder FILENAME group)
      if(source MATCHES "\\.cpp$" AND NOT group MATCHES "^(cuda|peers)$")
        set_source_files_properties(${source} TARGET_DIRECTORY ${target}
          PROPERTIES UNITY_GROUP ${group})
      endif()
    endforeach()
  endforeach()
endfunction()

# flopgate_test(NAME SOURCES ... LIBRARIES ...): a GoogleTest program, each test known to CTest.
function(flopgate_test name)
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  flopgate_target(${name})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  target_compile_definitions(${name} PRIVATE
    FLOPGATE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" FLOPGATE_BIN_DIR="${PROJECT_BINARY_DIR}/bin")
  # Test bodies gain nothing from optimisation, and compile several times faster without it.
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    PROPERTIES LABELS ${name})
endfunction()
