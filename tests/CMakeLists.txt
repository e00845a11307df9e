include(GoogleTest)

# One folder of tests for each area.
file(GLOB areas CONFIGURE_DEPENDS */CMakeLists.txt)
if(FLOPGATE_KERNELS_ONLY)
  set(areas cpu/CMakeLists.txt)
endif()
foreach(area IN LISTS areas)
  cmake_path(GET area PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
