cmake_minimum_required(VERSION 3.25)

file(STRINGS pyproject.toml version_line REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(Tandem VERSION ${version} LANGUAGES NONE)
include(cmake/prerequisites.cmake)
include(cmake/unity.cmake)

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

# The build tree holds the Python package in the shape in which it is installed.
set(TANDEM_PACKAGE ${PROJECT_BINARY_DIR}/python/tandem)

# A model declares itself, so a new one needs no line here.
file(GLOB_RECURSE models_sources CONFIGURE_DEPENDS models/*.cpp)
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  list(FILTER models_sources EXCLUDE REGEX /x86_64/)
endif()
set(power_models_sources ${models_sources})
list(FILTER power_models_sources INCLUDE REGEX /models/power/[^/]*$)
list(REMOVE_ITEM models_sources ${power_models_sources})
foreach(library models power_models)
  add_library(${library} OBJECT ${${library}_sources})
  tandem_compile_by_folder(${library})
  set_target_properties(${library} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${library} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${library} PUBLIC PkgConfig::SYSTEMC PRIVATE Boost::headers fmt::fmt)
  # SystemC checks at link time that it was compiled for the same standard. Debian's is for C++17.
  target_compile_definitions(${library} PUBLIC SC_CPLUSPLUS=201703L SC_INCLUDE_DYNAMIC_PROCESSES)
  # Calls within the library need not go through its symbol table.
  target_compile_options(${library} PRIVATE -fno-semantic-interposition -fvisibility-inlines-hidden)
endforeach()
tandem_compile_alone(models/cpu/mcs51/mcs51.cpp models/crypto/ecc/sequencer.cpp
  models/cpu/rv32/rv32.cpp models/dsp/mac2424/mac2424.cpp)
# The coprocessors' built-in commands are compiled in as text.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS models/crypto/ecc/built-in.seq)
file(READ models/crypto/ecc/built-in.seq built_in_commands)
file(CONFIGURE OUTPUT generated/built-in.seq.inc CONTENT [[R"seq(@built_in_commands@)seq"]] @ONLY)
set_source_files_properties(models/crypto/ecc/built_in.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/generated)
# Their loops over samples are worth vectorising, and must round alike on every host.
set(vectorising -O3 -ffp-contract=off -fno-math-errno -fno-trapping-math)
target_compile_options(power_models PRIVATE ${vectorising})
set_source_files_properties(models/base/activity.cpp platform/trace/moments.cpp
  platform/trace/units.cpp PROPERTIES COMPILE_OPTIONS "${vectorising}")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  # Called only on a host that has the instruction.
  set_source_files_properties(models/crypto/math/pclmul.cpp PROPERTIES COMPILE_OPTIONS -mpclmul)
endif()

file(GLOB_RECURSE platform_sources CONFIGURE_DEPENDS
  platform/config/*.cpp platform/debug/*.cpp platform/faults/*.cpp platform/firmware/*.cpp
  platform/simulation/*.cpp platform/trace/*.cpp)
add_library(tandem SHARED ${platform_sources})
tandem_compile_by_folder(tandem)
set_target_properties(tandem PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${TANDEM_PACKAGE})
target_link_libraries(tandem PUBLIC models power_models
  PRIVATE PkgConfig::ELFUTILS Boost::headers fmt::fmt)
set_source_files_properties(platform/config/shared_library.cpp PROPERTIES
  COMPILE_DEFINITIONS TANDEM_VERSION="${PROJECT_VERSION}")
target_link_libraries(tandem PRIVATE ${CMAKE_DL_LIBS})
target_link_options(tandem PRIVATE LINKER:-Bsymbolic-functions)
if(TANDEM_SANITIZE)
  # What guides `./dev fuzz`.
  target_sources(tandem PRIVATE tests/fuzz/edges.cpp)
  target_compile_options(tandem PRIVATE -fsanitize-coverage=trace-pc)
  target_compile_options(models PRIVATE -fsanitize-coverage=trace-pc)
endif()
install(TARGETS tandem LIBRARY DESTINATION tandem)

add_subdirectory(platform/python)
add_subdirectory(cmake)
include(cmake/bundled_systemc.cmake)
include(sw/firmware.cmake)
add_subdirectory(sw)
include(platform/config/schema.cmake)
if(TANDEM_TESTS)
  add_subdirectory(tests/unit EXCLUDE_FROM_ALL)
endif()
