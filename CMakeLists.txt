cmake_minimum_required(VERSION 3.25)
project(flopgate VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Performance regression suite for matrix kernels")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(FLOPGATE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(FLOPGATE_INSTALL "Add the rules that install and package" ${PROJECT_IS_TOP_LEVEL})
option(FLOPGATE_KERNELS_ONLY "Build only the kernel library and the CPU kernels' tests" OFF)
option(FLOPGATE_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Dependencies.cmake)
include(cmake/Cuda.cmake)
include(cmake/Targets.cmake)
include(cmake/Gate.cmake)

add_subdirectory(kernels)
if(NOT FLOPGATE_KERNELS_ONLY)
  add_subdirectory(controls)
  add_subdirectory(bench)
  add_subdirectory(tools)
  add_subdirectory(calibration)
endif()

if(FLOPGATE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(FLOPGATE_INSTALL AND NOT FLOPGATE_KERNELS_ONLY)
  include(cmake/Install.cmake)
  include(cmake/Package.cmake)
endif()
