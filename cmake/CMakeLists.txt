# The CMake package that plug-ins and plain SystemC programs are built with. It lies within the
# Python package and names no absolute path, so it is the same in the build tree and in a wheel.
include(CMakePackageConfigHelpers)

set(package ${TANDEM_PACKAGE}/cmake)
get_target_property(definitions models INTERFACE_COMPILE_DEFINITIONS)
get_directory_property(link_options LINK_OPTIONS)
configure_file(TandemConfig.cmake.in ${package}/TandemConfig.cmake @ONLY)
configure_file(tandem_version.cpp.in ${package}/tandem_version.cpp @ONLY)
write_basic_package_version_file(${package}/TandemConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${package}/TandemConfig.cmake ${package}/TandemConfigVersion.cmake
  ${package}/tandem_version.cpp DESTINATION tandem/cmake)
tandem_package_files(${CMAKE_CURRENT_SOURCE_DIR} cmake TandemVerilog.cmake)

# The user's system may have no SystemC, or another.
pkg_get_variable(systemc_headers systemc includedir)
tandem_package_files(${systemc_headers} include sysc systemc systemc.h tlm tlm.h tlm_core tlm_utils)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/models ${TANDEM_PACKAGE}/include/models SYMBOLIC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/models DESTINATION tandem/include FILES_MATCHING PATTERN *.hpp)
