cmake_minimum_required(VERSION 3.25)
project(my_gemm CXX CUDA)

find_package(flopgate REQUIRED COMPONENTS bench cuda)
add_executable(my-bench my_gemm.cu)
target_link_libraries(my-bench PRIVATE flopgate::bench)

enable_testing()
flopgate_add_gate(my-gate my-bench)
