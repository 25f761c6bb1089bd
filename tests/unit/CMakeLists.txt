find_package(GTest REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
pkg_check_modules(UNICORN REQUIRED IMPORTED_TARGET unicorn)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
add_executable(unit_tests main.cpp ${sources})
tandem_compile_by_folder(unit_tests)
tandem_compile_alone(cpu/mcs51_ucsim_test.cpp support/mcs51_rig.cpp)
target_link_libraries(unit_tests PRIVATE tandem GTest::gtest OpenSSL::Crypto PkgConfig::UNICORN fmt::fmt)

# Under the sanitizers, GCC 12 warns wrongly within <regex>.
set_source_files_properties(cpu/recording_machine_test.cpp PROPERTIES COMPILE_OPTIONS -Wno-maybe-uninitialized)

set(interrupted_ladder ${CMAKE_CURRENT_BINARY_DIR}/interrupted-ladder.elf)
tandem_firmware(${interrupted_ladder} parallel-ecdsa simulation/interrupted_ladder.c)
set(crowd ${CMAKE_CURRENT_BINARY_DIR}/crowd.elf)
set(crowd_config ${CMAKE_CURRENT_SOURCE_DIR}/simulation/crowd.json)
tandem_firmware(${crowd} ${crowd_config} ../system/firmware/crowd.c)
target_compile_definitions(unit_tests PRIVATE CROWD="${crowd}" CROWD_CONFIG="${crowd_config}"
  BUNDLED_CONFIGS="${TANDEM_PACKAGE}/configs" INTERRUPTED_LADDER="${interrupted_ladder}")

add_dependencies(unit_tests interrupted-ladder crowd)
