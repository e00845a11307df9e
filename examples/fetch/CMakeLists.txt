# The CPU example without an installed flopgate: it is built from a git repository.
cmake_minimum_required(VERSION 3.25)
project(my_gemm CXX)

set(FLOPGATE_URL "" CACHE STRING "A git URL of flopgate, such as file:///home/me/flopgate")
set(FLOPGATE_TAG main CACHE STRING "Its branch, tag or commit")
set(FLOPGATE_UNITY ON)
include(FetchContent)
FetchContent_Declare(flopgate GIT_REPOSITORY ${FLOPGATE_URL} GIT_TAG ${FLOPGATE_TAG})
FetchContent_MakeAvailable(flopgate)

add_executable(my-bench ../cpu/my_gemm.cpp)
target_link_libraries(my-bench PRIVATE flopgate::bench)

enable_testing()
flopgate_add_gate(my-gate my-bench)
