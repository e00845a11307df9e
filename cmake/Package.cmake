# `cpack` in the build folder makes a tarball, and a .deb where dpkg is at hand.
set(CPACK_GENERATOR TGZ)
find_program(FLOPGATE_SHLIBDEPS dpkg-shlibdeps)
if(FLOPGATE_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_PACKAGE_VENDOR "The flopgate project")
set(CPACK_PACKAGE_CONTACT "The flopgate project")
set(CPACK_PACKAGE_DESCRIPTION "Verifies GEMM kernels, times them beside the vendors' libraries, and
gates any Google Benchmark program against a baseline or another revision.")
set(CPACK_SYSTEM_NAME linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# git serves `ab` and `bisect`, the -dev packages a user's own bench. Peers are loaded if present.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "git, libbenchmark-dev, libfmt-dev, libopenblas0-pthread")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libblis4-serial, libdnnl3 | libdnnl2")

include(CPack)
