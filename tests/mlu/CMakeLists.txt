# These tests need the emulator, which a build with the SDK leaves out.
get_target_property(cncc flopgate::mlu FLOPGATE_CNCC_COMMAND)
if(cncc)
  return()
endif()

flopgate_test(mlu_emulator_test SOURCES intrinsics_test.cpp rules_test.cpp runtime_test.cpp
  LIBRARIES flopgate::mlu flopgate::kernels)
flopgate_test(mlu_kernels_test SOURCES kernels_test.cpp LIBRARIES flopgate::mlu flopgate::kernels)
