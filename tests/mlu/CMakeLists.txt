# These tests need the emulator, which a build with the SDK leaves out.
get_target_property(cncc flopgate::mlu FLOPGATE_CNCC_COMMAND)
if(cncc)
  return()
endif()

flopgate_test(mlu_emulator_test SOURCES intrinsics_test.cpp rules_test.cpp runtime_test.cpp
  LIBRARIES flopgate::mlu flopgate::kernels)
flopgate_test(mlu_kernels_test SOURCES kernels_test.cpp LIBRARIES flopgate::mlu flopgate::kernels)
flopgate_test(mlu_bench_test SOURCES bench_test.cpp LIBRARIES flopgate::mlu flopgate::bench)

add_executable(mlu_extra_copy_bench ${PROJECT_SOURCE_DIR}/bench/main.cpp)
flopgate_target(mlu_extra_copy_bench)
flopgate_mlu_sources(mlu_extra_copy_bench SOURCES extra_copy.mlu)
target_link_libraries(mlu_extra_copy_bench PRIVATE flopgate::bench)

flopgate_test(mlu_gate_test SOURCES gate_test.cpp)
add_dependencies(mlu_gate_test flopgate flopgate-bench mlu_extra_copy_bench)

if(NOT CMAKE_CROSSCOMPILING)
  add_test(NAME MluSdk.TheCnccPathBuildsAndRunsWithAStandIn
    COMMAND ${CMAKE_CTEST_COMMAND}
      --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/sdk ${CMAKE_CURRENT_BINARY_DIR}/sdk
      --build-generator ${CMAKE_GENERATOR}
      --build-options -DEMULATOR=$<TARGET_FILE:flopgate_mlu>
        -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}"
      --test-command multiply)
endif()
