# flopgate::mlu is what BANG C code links: CNRT where NEUWARE_HOME holds the SDK, else the emulator.
if(NOT DEFINED NEUWARE_HOME)
  set(NEUWARE_HOME "$ENV{NEUWARE_HOME}")
endif()

if(NEUWARE_HOME AND EXISTS "${NEUWARE_HOME}/bin/cncc")
  set(FLOPGATE_MLU_ARCHITECTURES mtp_592 CACHE STRING "Cards to compile for: mtp_372;mtp_592")
  list(TRANSFORM FLOPGATE_MLU_ARCHITECTURES PREPEND --bang-mlu-arch= OUTPUT_VARIABLE cards)
  message(STATUS "MLU kernels: cncc from ${NEUWARE_HOME}, for ${FLOPGATE_MLU_ARCHITECTURES}")
  find_library(cnrt cnrt PATHS "${NEUWARE_HOME}/lib64" NO_DEFAULT_PATH NO_CACHE REQUIRED)
  find_library(cndrv cndrv PATHS "${NEUWARE_HOME}/lib64" NO_DEFAULT_PATH NO_CACHE REQUIRED)

  add_library(flopgate_mlu INTERFACE)
  target_include_directories(flopgate_mlu SYSTEM INTERFACE "${NEUWARE_HOME}/include")
  target_link_libraries(flopgate_mlu INTERFACE "${cnrt}" "${cndrv}")
  set(cncc "${NEUWARE_HOME}/bin/cncc" -O3 -fPIC -std=c++17 -pthread
    "--neuware-path=${NEUWARE_HOME}" ${cards})
  set_target_properties(flopgate_mlu PROPERTIES
    FLOPGATE_CNCC_COMMAND "${cncc}" EXPORT_PROPERTIES FLOPGATE_CNCC_COMMAND)
else()
  if(NEUWARE_HOME)
    message(WARNING "NEUWARE_HOME (${NEUWARE_HOME}) has no bin/cncc: the MLU kernels are emulated")
  endif()
  add_subdirectory(emulator)
endif()

add_library(flopgate::mlu ALIAS flopgate_mlu)
set_target_properties(flopgate_mlu PROPERTIES EXPORT_NAME mlu)
target_include_directories(flopgate_mlu INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)

include(../../cmake/MluSources.cmake)
target_sources(flopgate_kernels PRIVATE kernels.cpp)
flopgate_mlu_sources(flopgate_kernels SOURCES auto.mlu classic.mlu
  HEADERS matmul.hpp rows.hpp include/flopgate/mlu/launch.hpp)
