cmake_minimum_required(VERSION 3.25)
project(my_gemm CXX)

find_package(flopgate REQUIRED)
add_executable(my-bench my_gemm.cpp)
target_link_libraries(my-bench PRIVATE flopgate::bench)

enable_testing()
flopgate_add_gate(my-gate my-bench)
