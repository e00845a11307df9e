flopgate_test(guest-tests SOURCES cpu_guest.cpp mistakes_test.cpp registration_test.cpp
  LIBRARIES flopgate::bench)

if(FLOPGATE_HAS_CUDA)
  flopgate_test(guest-cuda-tests SOURCES cuda_guest.cu cuda_mistakes_test.cpp mistakes_test.cpp
    LIBRARIES flopgate::bench)
endif()
