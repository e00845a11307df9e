# Adds to flopgate_bench a wrapper for each CPU library that is installed. None is linked as a
# shared library: the wrappers load them when one of their cases runs.
set(FLOPGATE_CPU_PEERS openblas blis onednn libxsmm CACHE STRING "CPU peers to build if installed")
set(peers ${PROJECT_SOURCE_DIR}/bench/peers)
target_sources(flopgate_bench PRIVATE ${peers}/cpu_peers.cpp)

# flopgate_peer(NAME HEADER LIBRARY [FOLDER...]) sets `found`, `include` and `library`.
function(flopgate_peer name header library_name)
  string(TOUPPER ${name} upper)
  set(found OFF PARENT_SCOPE)
  if(NOT name IN_LIST FLOPGATE_CPU_PEERS)
    return()
  endif()
  find_path(FLOPGATE_${upper}_INCLUDE ${header} PATH_SUFFIXES ${ARGN})
  find_library(FLOPGATE_${upper}_LIBRARY ${library_name})
  set(include ${FLOPGATE_${upper}_INCLUDE})
  set(library ${FLOPGATE_${upper}_LIBRARY})
  if(NOT EXISTS "${include}" OR NOT EXISTS "${library}")
    message(STATUS "CPU peer ${name}: not installed")
    return()
  endif()
  message(STATUS "CPU peer ${name}: ${library}")
  file(REAL_PATH ${library} path)
  file(SIZE ${path} bytes)
  target_sources(flopgate_bench PRIVATE ${peers}/${name}.cpp)
  # The folder goes to this one file: several of these libraries have a cblas.h.
  set_property(SOURCE ${peers}/${name}.cpp TARGET_DIRECTORY flopgate_bench PROPERTY
    COMPILE_DEFINITIONS FLOPGATE_PEER_PATH="${path}" FLOPGATE_PEER_BYTES=${bytes})
  if(NOT include IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
    set_property(SOURCE ${peers}/${name}.cpp TARGET_DIRECTORY flopgate_bench PROPERTY
      COMPILE_OPTIONS -isystem ${include})
  endif()
  set_property(SOURCE ${peers}/cpu_peers.cpp TARGET_DIRECTORY flopgate_bench APPEND PROPERTY
    COMPILE_DEFINITIONS FLOPGATE_HAS_${upper})
  set(found ON)
  return(PROPAGATE found include library)
endfunction()

flopgate_peer(openblas openblas_config.h libopenblas.so
  openblas-pthread openblas-openmp openblas-serial openblas)
flopgate_peer(onednn dnnl.h libdnnl.so)

flopgate_peer(blis blis.h libblis.so blis)
if(found)
  # Its header does not give the version.
  set(version "")
  if(NOT CMAKE_CROSSCOMPILING)
    try_run(status compiled SOURCE_FROM_CONTENT blis_version.cpp [[
      #include <stdio.h>
      extern "C" const char* bli_info_get_version_str();
      int main() { fputs(bli_info_get_version_str(), stdout); }
      ]] LINK_LIBRARIES ${library} RUN_OUTPUT_STDOUT_VARIABLE version NO_CACHE)
  endif()
  set_property(SOURCE ${peers}/blis.cpp TARGET_DIRECTORY flopgate_bench APPEND PROPERTY
    COMPILE_DEFINITIONS FLOPGATE_BLIS_VERSION="${version}")
endif()

flopgate_peer(libxsmm libxsmm_version.h libxsmm.a)
if(found)
  # LIBXSMM comes as a static library, with stubs that define sgemm_. What the wrapper uses becomes
  # one object with its other symbols private: then a user's bench links without LIBXSMM, and a
  # real BLAS in it never meets the stubs.
  set(object ${CMAKE_CURRENT_BINARY_DIR}/libxsmm_private.o)
  set(entries libxsmm_smmdispatch libxsmm_get_target_arch)
  list(TRANSFORM entries PREPEND --undefined= OUTPUT_VARIABLE pull)
  list(TRANSFORM entries PREPEND --keep-global-symbol= OUTPUT_VARIABLE keep)
  string(REPLACE libxsmm.a libxsmmnoblas.a stubs ${library})
  add_custom_command(OUTPUT ${object} DEPENDS ${library} VERBATIM
    COMMAND ${CMAKE_LINKER} -r --gc-sections ${pull} ${library} ${stubs} -o ${object}
    COMMAND ${CMAKE_OBJCOPY} ${keep} ${object})
  target_sources(flopgate_bench PRIVATE ${object})
endif()
