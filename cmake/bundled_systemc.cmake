# An installed Tandem loads the SystemC that it was built against, from its own folder. Unlike a
# RUNPATH, an RPATH goes before LD_LIBRARY_PATH, on which SystemC's users often have another.
file(REAL_PATH ${pkgcfg_lib_SYSTEMC_systemc} systemc_library)
execute_process(COMMAND ${CMAKE_OBJDUMP} --private-headers ${systemc_library}
  OUTPUT_VARIABLE systemc_elf_headers COMMAND_ERROR_IS_FATAL ANY)
if(NOT systemc_elf_headers MATCHES "SONAME +([^\n]+)")
  message(FATAL_ERROR "${systemc_library} is not a shared library. Debian's libsystemc-dev has one.")
endif()
install(FILES ${systemc_library} DESTINATION tandem RENAME ${CMAKE_MATCH_1})
set_target_properties(tandem _core PROPERTIES
  INSTALL_RPATH $ORIGIN LINK_FLAGS -Wl,--disable-new-dtags)
