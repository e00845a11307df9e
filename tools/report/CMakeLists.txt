# The HTML reports carry their style, scripts and chart library, so the program holds them as text.
file(GLOB assets CONFIGURE_DEPENDS web/*.js web/*.css)
list(APPEND assets ${PROJECT_SOURCE_DIR}/third_party/chart.js/chart.umd.min.js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${assets})

set(entries "")
foreach(asset IN LISTS assets)
  file(READ ${asset} text)
  cmake_path(GET asset FILENAME name)
  string(APPEND entries "{\"${name}\", R\"flopgate_asset(${text})flopgate_asset\"},\n")
endforeach()
configure_file(assets.cpp.in assets.cpp @ONLY)
target_sources(flopgate_tools PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)
