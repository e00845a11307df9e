cmake_minimum_required(VERSION 3.25)
project(multiply CXX)

find_package(flopgate REQUIRED COMPONENTS kernels)
add_executable(multiply multiply.cpp)
target_link_libraries(multiply PRIVATE flopgate::kernels)
