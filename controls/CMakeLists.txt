# The controls' flags are pinned: whatever the user, the build type or a parent project asks for
# (-O0, -march=native, sanitizers, link-time optimisation) stops at this folder.
set(CMAKE_CXX_FLAGS "")
foreach(configuration IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
  string(TOUPPER ${configuration} configuration)
  set(CMAKE_CXX_FLAGS_${configuration} "")
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_${configuration} OFF)
endforeach()
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "" COMPILE_DEFINITIONS "")

add_library(flopgate_controls STATIC controls.cpp)
flopgate_target(flopgate_controls)
set_target_properties(flopgate_controls PROPERTIES POSITION_INDEPENDENT_CODE ON)
# Aligned loops take the same time wherever the linker puts them.
target_compile_options(flopgate_controls PRIVATE
  -O2 -ffp-contract=fast -fno-tree-vectorize -falign-functions=64 -falign-loops=64)
