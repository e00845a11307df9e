# System packages come first; a pinned release is fetched only where the package is missing.
include(FetchContent)

macro(flopgate_dependency package minimum repository tag)
  find_package(${package} ${minimum} QUIET GLOBAL)
  if(NOT ${package}_FOUND)
    message(STATUS "${package} ${minimum} is not installed: fetching ${repository} ${tag}")
    FetchContent_Declare(${package} GIT_REPOSITORY https://github.com/${repository}.git
      GIT_TAG ${tag} GIT_SHALLOW ON SYSTEM)
    FetchContent_MakeAvailable(${package})
  endif()
endmacro()

set(BENCHMARK_ENABLE_TESTING OFF)
# An installed flopgate::bench needs these two installed with it; nothing needs GoogleTest.
set(BENCHMARK_ENABLE_INSTALL ${FLOPGATE_INSTALL})
set(FMT_INSTALL ${FLOPGATE_INSTALL} CACHE BOOL "")
set(INSTALL_GTEST OFF CACHE BOOL "")
if(NOT FLOPGATE_KERNELS_ONLY)
  flopgate_dependency(benchmark 1.7.1 google/benchmark v1.9.4)
  flopgate_dependency(fmt 9 fmtlib/fmt 11.2.0)
  flopgate_dependency(CLI11 2.1 CLIUtils/CLI11 v2.5.0)
  flopgate_dependency(nlohmann_json 3.11 nlohmann/json v3.12.0)
endif()
if(FLOPGATE_TESTS)
  flopgate_dependency(GTest 1.12 google/googletest v1.17.0)
endif()
find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX GLOBAL)

# Only Highway's headers are used, so the host's serve a cross build too.
find_path(FLOPGATE_HIGHWAY_INCLUDE hwy/highway.h CMAKE_FIND_ROOT_PATH_BOTH)
if(NOT FLOPGATE_HIGHWAY_INCLUDE)
  message(STATUS "Highway is not installed: fetching google/highway 1.3.0")
  FetchContent_Declare(highway GIT_REPOSITORY https://github.com/google/highway.git
    GIT_TAG 1.3.0 GIT_SHALLOW ON SOURCE_SUBDIR headers-only)
  FetchContent_MakeAvailable(highway)
  set(FLOPGATE_HIGHWAY_INCLUDE ${highway_SOURCE_DIR})
endif()
