# The flopgate command. It knows only Google Benchmark's flags and JSON.
file(GLOB library_sources CONFIGURE_DEPENDS */*.cpp)
file(GLOB command_sources CONFIGURE_DEPENDS cli/*.cpp)
list(REMOVE_ITEM library_sources ${command_sources})

add_library(flopgate_tools STATIC ${library_sources})
flopgate_target(flopgate_tools)
target_link_libraries(flopgate_tools
  PUBLIC fmt::fmt Threads::Threads
  PRIVATE nlohmann_json::nlohmann_json)

add_executable(flopgate ${command_sources})
add_executable(flopgate::flopgate ALIAS flopgate)
flopgate_target(flopgate)
target_link_libraries(flopgate PRIVATE flopgate_tools CLI11::CLI11)
# Parsing a command line takes no time; optimising CLI11 does.
set_source_files_properties(cli/main.cpp PROPERTIES
  COMPILE_OPTIONS -O1 COMPILE_DEFINITIONS FLOPGATE_VERSION="${PROJECT_VERSION}")

# A folder that needs more (generated sources, another library) says so in its own list.
file(GLOB extras CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(extra IN LISTS extras)
  cmake_path(GET extra PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
