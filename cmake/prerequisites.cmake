# Finds all that the build needs, and names the Debian packages of whatever is missing at once.

include(CheckLanguage)

set(missing)
set(missing_packages)
macro(need found what package)
  if(NOT ${found})
    string(APPEND missing "  ${what}\n")
    list(APPEND missing_packages ${package})
  endif()
endmacro()

function(need_cross_compiler compiler package library file library_package)
  find_program(program ${compiler} NO_CACHE)
  set(path "")
  if(program)
    # GCC gives a bare name for a file that it does not have.
    execute_process(COMMAND ${program} -print-file-name=${file} OUTPUT_VARIABLE path)
  endif()
  cmake_path(IS_ABSOLUTE path has_library)
  need(program ${compiler} ${package})
  need(has_library "${library} for ${compiler}" ${library_package})
  return(PROPAGATE missing missing_packages)
endfunction()

check_language(CXX)
need(CMAKE_CXX_COMPILER "a C++ compiler" g++)
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
else()
  unset(CMAKE_CXX_COMPILER CACHE)  # So that the next attempt looks again.
endif()

find_package(PkgConfig QUIET)
need(PKG_CONFIG_FOUND pkg-config pkgconf)
pkg_check_modules(SYSTEMC QUIET IMPORTED_TARGET systemc)
need(SYSTEMC_FOUND SystemC libsystemc-dev)
pkg_check_modules(ELFUTILS QUIET IMPORTED_TARGET libelf libdw)
need(ELFUTILS_FOUND elfutils "libdw-dev;libelf-dev")
pkg_check_modules(RAPIDJSON QUIET RapidJSON)
need(RAPIDJSON_FOUND RapidJSON rapidjson-dev)
find_package(Boost 1.74 QUIET)
need(Boost_FOUND "Boost 1.74 or later" libboost-dev)
find_package(fmt QUIET)
need(fmt_FOUND fmt libfmt-dev)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  find_path(XBYAK_INCLUDE_DIR xbyak/xbyak.h)
  need(XBYAK_INCLUDE_DIR Xbyak libxbyak-dev)
endif()
find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module)
need(Python_FOUND "Python 3.11 or later, with its headers" python3-dev)

need_cross_compiler(arm-none-eabi-gcc gcc-arm-none-eabi newlib libc.a libnewlib-arm-none-eabi)
need_cross_compiler(riscv64-unknown-elf-gcc gcc-riscv64-unknown-elf
  picolibc picolibc.specs picolibc-riscv64-unknown-elf)
find_program(sdcc sdcc NO_CACHE)
need(sdcc sdcc sdcc)

if(missing)
  list(JOIN missing_packages " " missing_packages)
  message(FATAL_ERROR "Tandem's build cannot find:\n${missing}On Debian, run:\n"
    "  sudo apt-get install ${missing_packages}\n")
endif()
