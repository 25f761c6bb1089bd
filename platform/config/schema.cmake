# The package's JSON Schema, written as users write one. It needs firmware.cmake's environment.
set(schema ${TANDEM_PACKAGE}/config.schema.json)
add_custom_command(OUTPUT ${schema}
  COMMAND ${CMAKE_COMMAND} -E env ${python_environment}
    ${Python_EXECUTABLE} -m tandem schema --json ${schema}
  DEPENDS tandem _core ${PROJECT_SOURCE_DIR}/platform/python/tandem/_schema.py
  COMMENT "Writing the JSON Schema"
  VERBATIM)
add_custom_target(schema ALL DEPENDS ${schema})
install(FILES ${schema} DESTINATION tandem)
