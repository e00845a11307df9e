# The programs, the libraries with their headers, the CMake package and the manual.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/flopgate)

set_target_properties(flopgate_kernels PROPERTIES EXPORT_NAME kernels)
set_target_properties(flopgate_bench PROPERTIES EXPORT_NAME bench)
install(DIRECTORY kernels/include/ bench/include/ TYPE INCLUDE)
install(TARGETS flopgate_kernels flopgate EXPORT flopgate-kernels
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS flopgate_bench flopgate_controls flopgate-bench EXPORT flopgate-bench)
install(TARGETS flopgate-workload)

# The emulator's bang.h and cnrt.h stay out of the way of a real SDK's.
set(mlu_headers ${CMAKE_INSTALL_INCLUDEDIR}/flopgate-mlu)
install(TARGETS flopgate_mlu EXPORT flopgate-kernels INCLUDES DESTINATION ${mlu_headers})
install(DIRECTORY kernels/mlu/include/ DESTINATION ${mlu_headers})
get_target_property(cncc flopgate_mlu FLOPGATE_CNCC_COMMAND)
if(NOT cncc)
  install(DIRECTORY kernels/mlu/emulator/include/ DESTINATION ${mlu_headers})
endif()

# Two sets, so that a user of the kernels alone needs neither Google Benchmark nor fmt.
install(EXPORT flopgate-kernels NAMESPACE flopgate:: DESTINATION ${package_dir})
install(EXPORT flopgate-bench NAMESPACE flopgate:: DESTINATION ${package_dir})
configure_file(cmake/flopgateConfig.cmake.in package/flopgateConfig.cmake @ONLY)
write_basic_package_version_file(package/flopgateConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/Gate.cmake cmake/MluSources.cmake
  ${PROJECT_BINARY_DIR}/package/flopgateConfig.cmake
  ${PROJECT_BINARY_DIR}/package/flopgateConfigVersion.cmake DESTINATION ${package_dir})

install(DIRECTORY docs examples TYPE DOC PATTERN build EXCLUDE)
install(FILES README.md CHANGELOG.md TYPE DOC OPTIONAL)
install(FILES third_party/chart.js/LICENSE.md TYPE DOC RENAME LICENSE.chart.js.md)
