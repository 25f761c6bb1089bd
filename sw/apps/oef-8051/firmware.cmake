set(oef crypto/oef-8051)
set(unrolled ${CMAKE_CURRENT_BINARY_DIR}/oef-8051)
set(unrolled_files gf239_unrolled.s stored_points.s binary_fields_unrolled.s)
list(TRANSFORM unrolled_files PREPEND ${unrolled}/)
file(GLOB generator CONFIGURE_DEPENDS ${oef}/generator/*.py)
add_custom_command(OUTPUT ${unrolled_files}
  COMMAND ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/${oef}/generator/generate.py ${unrolled}
  DEPENDS ${generator} crypto/study-curves.json
  COMMENT "Generating the field arithmetic of oef-8051"
  VERBATIM)
# Two images need its output, and must not both run it.
add_custom_target(oef-8051-unrolled DEPENDS ${unrolled_files})

tandem_firmware(${images}/oef-8051.ihx oef-8051 apps/oef-8051/main.c
  ${oef}/curve.c ${oef}/de_rooij.c ${oef}/double_and_add.c ${oef}/gf239.c
  ${unrolled}/gf239_unrolled.s ${unrolled}/stored_points.s FLAGS --model-small)
tandem_firmware(${images}/oef-8051-binary-fields.ihx oef-8051 apps/oef-8051/binary_fields.c
  ${unrolled}/binary_fields_unrolled.s FLAGS --model-small)
add_dependencies(oef-8051 oef-8051-unrolled)
add_dependencies(oef-8051-binary-fields oef-8051-unrolled)
