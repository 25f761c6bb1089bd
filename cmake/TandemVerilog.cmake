# tandem_verilate(TARGET SOURCES top.sv ... [more arguments of Verilator's verilate()])
#
# Compiles a module with an APB port into the plug-in TARGET, whose own source declares it with
# tandem::rtl::Declaration. Call it once for each module.
function(tandem_verilate target)
  # Unless these are set, Verilator's package tries 18 flags on the compiler, and needs none of them.
  set(VERILATOR_CFLAGS "")
  set(VERILATOR_MT_CFLAGS -pthread)
  find_package(verilator 5 QUIET HINTS $ENV{VERILATOR_ROOT})
  if(NOT verilator_FOUND)
    message(FATAL_ERROR "tandem_verilate needs Verilator 5. Install Debian's verilator, or set VERILATOR_ROOT.")
  endif()

  # What Verilator makes is compiled as one file, and without SystemC's headers.
  set(verilated ${target}_verilated)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${verilated})
  if(NOT TARGET ${verilated})
    file(CONFIGURE OUTPUT ${folder}/hooks.cpp CONTENT [[
#include "verilated.h"
void vl_finish(const char* file, int line, const char*) { tandem::rtl::stop(file, line, "$finish"); }
void vl_stop(const char* file, int line, const char*) { tandem::rtl::stop(file, line, "$stop"); }
void vl_fatal(const char* file, int line, const char*, const char* why) { tandem::rtl::stop(file, line, why); }
]])
    # Signals that can be read by name can have their toggles counted.
    file(CONFIGURE OUTPUT ${folder}/signals.vlt CONTENT [[
`verilator_config
public_flat_rd -module "*" -var "*"
]])
    add_library(${verilated} OBJECT ${folder}/hooks.cpp)
    # Hidden, so that each plug-in keeps its own Verilator.
    set_target_properties(${verilated} PROPERTIES POSITION_INDEPENDENT_CODE ON
      CXX_VISIBILITY_PRESET hidden UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    get_target_property(headers Tandem::models INTERFACE_INCLUDE_DIRECTORIES)
    target_include_directories(${verilated} PRIVATE ${headers})
    target_compile_features(${verilated} PRIVATE cxx_std_20)
    target_compile_options(${verilated} PRIVATE -w "SHELL:-include models/rtl/verilator_hooks.hpp")
    target_compile_definitions(${verilated} PUBLIC VL_TIME_CONTEXT
      PRIVATE VL_USER_FINISH VL_USER_STOP VL_USER_FATAL VL_PRINTF=tandem::rtl::display)
    set_target_properties(${verilated} PROPERTIES SYSTEM ON)
    target_link_libraries(${target} PRIVATE ${verilated} Tandem::models)
  endif()
  verilate(${verilated} ${ARGN} VERILATOR_ARGS --savable --no-timing ${folder}/signals.vlt)
endfunction()
