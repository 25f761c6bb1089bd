execute_process(COMMAND ${Python_EXECUTABLE} -m pybind11 --cmakedir
  OUTPUT_VARIABLE pybind11_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(pybind11 3 CONFIG REQUIRED)

pybind11_add_module(_core NO_EXTRAS
  bindings/catalogue.cpp bindings/convert.cpp bindings/debugging.cpp bindings/faults.cpp
  bindings/models.cpp bindings/module.cpp bindings/simulation.cpp bindings/traces.cpp bindings/replay.cpp)
tandem_compile_by_folder(_core)
target_link_libraries(_core PRIVATE tandem)
target_compile_definitions(_core PRIVATE TANDEM_VERSION="${PROJECT_VERSION}")
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${TANDEM_PACKAGE})
install(TARGETS _core LIBRARY DESTINATION tandem)

# The build tree links to the rest of the package, so that an edit needs no build.
function(tandem_package_files from to)
  file(GLOB present ${TANDEM_PACKAGE}/${to}/*)
  foreach(file IN LISTS present)
    if(IS_SYMLINK ${file})
      file(REMOVE ${file})
    endif()
  endforeach()
  file(MAKE_DIRECTORY ${TANDEM_PACKAGE}/${to})
  list(TRANSFORM ARGN PREPEND ${from}/ OUTPUT_VARIABLE patterns)
  file(GLOB names CONFIGURE_DEPENDS RELATIVE ${from} ${patterns})
  foreach(name IN LISTS names)
    file(CREATE_LINK ${from}/${name} ${TANDEM_PACKAGE}/${to}/${name} SYMBOLIC)
    if(IS_DIRECTORY ${from}/${name})
      install(DIRECTORY ${from}/${name} DESTINATION tandem/${to} PATTERN __pycache__ EXCLUDE)
    else()
      install(FILES ${from}/${name} DESTINATION tandem/${to})
    endif()
  endforeach()
endfunction()

tandem_package_files(${CMAKE_CURRENT_SOURCE_DIR}/tandem . *.py *.pyi py.typed
  _attack _calling _capture _cli _faults _fit _gdb _leak _models _power _replay _report _sdcc
  _studies _sweep _traces)
tandem_package_files(${PROJECT_SOURCE_DIR}/configs configs *.json)
tandem_package_files(${PROJECT_SOURCE_DIR}/models/crypto/ecc sequencer *.seq)
tandem_package_files(${PROJECT_SOURCE_DIR}/sw sw apps bsp crypto drivers)

# pytest finds its plug-ins in the records of installed packages, so the build tree has one too.
install(FILES pytest_tandem.py DESTINATION .)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/pytest_tandem.py ${TANDEM_PACKAGE}/../pytest_tandem.py SYMBOLIC)
set(record ${TANDEM_PACKAGE}/../tandem_vp.dist-info)
file(WRITE ${record}/METADATA "Metadata-Version: 2.1\nName: tandem-vp\nVersion: ${PROJECT_VERSION}\n")
file(WRITE ${record}/entry_points.txt "[pytest11]\ntandem = pytest_tandem\n")
