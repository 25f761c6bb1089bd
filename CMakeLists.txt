cmake_minimum_required(VERSION 3.25)

file(STRINGS pyproject.toml version_line REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(Tandem VERSION ${version} LANGUAGES CXX)

option(TANDEM_TESTS "Build the unit tests" OFF)
option(TANDEM_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)
option(TANDEM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${TANDEM_WARNINGS_AS_ERRORS})
add_compile_options(-Wall -Wextra -Wconversion -Wshadow=local -Wno-sign-conversion)
if(TANDEM_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(SYSTEMC REQUIRED IMPORTED_TARGET systemc)
pkg_check_modules(ELFUTILS REQUIRED IMPORTED_TARGET libelf libdw)
pkg_check_modules(RAPIDJSON REQUIRED RapidJSON)
find_package(Boost 1.74 REQUIRED)
find_package(fmt REQUIRED)

# The build tree holds the Python package in the shape in which it is installed.
set(TANDEM_PACKAGE ${PROJECT_BINARY_DIR}/python/tandem)

# A model declares itself, so a new one needs no line here.
file(GLOB_RECURSE model_sources CONFIGURE_DEPENDS models/*.cpp)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  find_path(XBYAK_INCLUDE_DIR xbyak/xbyak.h REQUIRED)
else()
  list(FILTER model_sources EXCLUDE REGEX /x86_64/)
endif()
add_library(models OBJECT ${model_sources})
set_target_properties(models PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(models PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(models PUBLIC PkgConfig::SYSTEMC PRIVATE Boost::headers fmt::fmt)
# SystemC checks at link time that it was compiled for the same standard, and Debian's is for C++17.
target_compile_definitions(models PUBLIC SC_CPLUSPLUS=201703L SC_INCLUDE_DYNAMIC_PROCESSES)
# Calls within the library need not go through its symbol table.
target_compile_options(models PRIVATE -fno-semantic-interposition -fvisibility-inlines-hidden)
# The coprocessors' built-in commands are compiled in as text.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS models/crypto/ecc/built-in.seq)
file(READ models/crypto/ecc/built-in.seq built_in_commands)
file(CONFIGURE OUTPUT generated/built-in.seq.inc CONTENT [[R"seq(@built_in_commands@)seq"]] @ONLY)
set_source_files_properties(models/crypto/ecc/built_in.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/generated)
# Their loops over samples are worth vectorising, and must round alike on every host.
file(GLOB power_sources CONFIGURE_DEPENDS models/power/*.cpp)
set_source_files_properties(${power_sources} models/base/activity.cpp
  platform/trace/moments.cpp platform/trace/units.cpp PROPERTIES
  COMPILE_OPTIONS "-O3;-ffp-contract=off;-fno-math-errno;-fno-trapping-math")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  # Tracing counts bits all the time. Every x86-64 since 2008 has the instruction.
  target_compile_options(models PRIVATE -mpopcnt)
  set_source_files_properties(models/crypto/math/pclmul.cpp PROPERTIES COMPILE_OPTIONS -mpclmul)
endif()

file(GLOB_RECURSE platform_sources CONFIGURE_DEPENDS
  platform/config/*.cpp platform/debug/*.cpp platform/firmware/*.cpp
  platform/simulation/*.cpp platform/trace/*.cpp)
add_library(tandem SHARED ${platform_sources})
set_target_properties(tandem PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${TANDEM_PACKAGE})
target_link_libraries(tandem PUBLIC models PRIVATE PkgConfig::ELFUTILS Boost::headers fmt::fmt)
set_source_files_properties(platform/config/shared_library.cpp PROPERTIES
  COMPILE_DEFINITIONS TANDEM_VERSION="${PROJECT_VERSION}")
target_link_libraries(tandem PRIVATE ${CMAKE_DL_LIBS})
target_link_options(tandem PRIVATE LINKER:-Bsymbolic-functions)
install(TARGETS tandem LIBRARY DESTINATION tandem)

add_subdirectory(platform/python)
add_subdirectory(cmake)
include(sw/firmware.cmake)
add_subdirectory(sw)
include(platform/config/schema.cmake)
if(TANDEM_TESTS)
  add_subdirectory(tests/unit EXCLUDE_FROM_ALL)
endif()
