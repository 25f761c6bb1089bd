# Bundled firmware lies beside its config.
set(images ${TANDEM_PACKAGE}/configs)
install(DIRECTORY ${images} DESTINATION tandem FILES_MATCHING PATTERN *.elf)

set(ecdsa
  apps/ecdsa-parallel/chip.c apps/ecdsa-parallel/main.c apps/ecdsa-parallel/sign.c
  crypto/b163.c crypto/b163_add.c crypto/b163_double.c crypto/b163_ladder.c
  crypto/gf163.c
  crypto/modn.c crypto/modn_invert.c crypto/modn_multiply.c crypto/sha1.c crypto/u192.c)
set(portable_field
  crypto/gf163_invert.c crypto/gf163_multiply.c crypto/gf163_reduce.c crypto/gf163_square.c)

set(arm_field crypto/arm7tdmi/gf163_invert.c crypto/arm7tdmi/gf163_multiply.S
  crypto/arm7tdmi/gf163_square.S crypto/arm7tdmi/gf163_square_40.S)
set(ecdsa_variants textbook_invert.c textbook_ladder.c thumb.c variants.c)
list(TRANSFORM ecdsa_variants PREPEND apps/ecdsa-parallel/variants/)
set(b163_hardened add.c field.c field_multiply.S ladder.c modn_invert.c modn_multiply.c)
list(TRANSFORM b163_hardened PREPEND crypto/b163-hardened/)
tandem_firmware(${images}/ecdsa-parallel.elf parallel-ecdsa ${ecdsa} ${arm_field}
  ${ecdsa_variants} ${b163_hardened} crypto/gf163_reduce.c FLAGS -DWITH_VARIANTS)
tandem_firmware(${images}/ecdsa-parallel-portable.elf parallel-ecdsa ${ecdsa} ${portable_field})

list(TRANSFORM ecdsa REPLACE /chip.c$ /dual/chip.c OUTPUT_VARIABLE ecdsa_dual)
tandem_firmware(${images}/ecdsa-parallel-dual.elf parallel-ecdsa-dual ${ecdsa_dual} ${arm_field})
tandem_firmware(${images}/ecdsa-parallel-dual-worker.elf parallel-ecdsa-dual CORE cpu2
  apps/ecdsa-parallel/dual/worker.c crypto/b163.c crypto/b163_ladder.c crypto/gf163.c
  crypto/u192.c ${arm_field})

list(TRANSFORM ecdsa REPLACE /chip.c$ /field-ops/chip.c OUTPUT_VARIABLE ecdsa_field_ops)
tandem_firmware(${images}/ecdsa-field-ops.elf ecdsa-field-ops ${ecdsa_field_ops}
  apps/ecdsa-parallel/field-ops/field.c ${arm_field})

tandem_firmware(${images}/smartcard.elf smartcard ${ecdsa} ${arm_field}
  apps/ecdsa-parallel/smartcard/partition.c
  crypto/mac2424/modn_invert.c crypto/mac2424/modn_multiply.c crypto/mac2424/unit.c
  FLAGS -Wl,--wrap=chip_init,--wrap=modn_invert,--wrap=modn_multiply)

tandem_firmware(${images}/ecdsa-parallel-rv32.elf parallel-ecdsa-rv32 ${ecdsa}
  crypto/gf163_invert.c crypto/rv32/gf163_clmul.S)
set(rv32imac ${CMAKE_CURRENT_BINARY_DIR}/parallel-ecdsa-rv32imac.json)
file(CONFIGURE OUTPUT ${rv32imac}
  CONTENT [[{"extends": "parallel-ecdsa-rv32", "components": {"cpu": {"isa": "rv32imac"}}}]])
tandem_firmware(${images}/ecdsa-parallel-rv32-portable.elf ${rv32imac} ${ecdsa} ${portable_field})

# An Intel HEX file has its symbols in the two files beside it.
install(DIRECTORY ${images} DESTINATION tandem
  FILES_MATCHING PATTERN *.ihx PATTERN *.map PATTERN *.cdb)

set(ecdsa_8051 ${ecdsa})
list(FILTER ecdsa_8051 EXCLUDE REGEX ^crypto/modn)
tandem_firmware(${images}/ecdsa-parallel-8051.ihx parallel-ecdsa-8051 ${ecdsa_8051}
  crypto/gf163_invert.c
  crypto/mcs51/gf163_multiply.s crypto/mcs51/gf163_reduce.s crypto/mcs51/gf163_square.s
  crypto/mcs51/modn.s crypto/mcs51/modn_invert.s crypto/mcs51/modn_multiply.s
  crypto/mcs51/workspace.s)

set(oef65371 curve.c field.c host.c invert.c point.c)
list(TRANSFORM oef65371 PREPEND crypto/oef65371/)
list(APPEND oef65371 apps/mac2424-oef/main.c crypto/u192.c)
tandem_firmware(${images}/mac2424-oef-host.elf mac2424-oef-host ${oef65371})
tandem_firmware(${images}/mac2424-oef.elf mac2424-oef ${oef65371}
  crypto/oef65371/unit_bus.c crypto/oef65371/unit_port.c crypto/oef65371/unit_stored.c)

include(apps/common/sources.cmake)
include(apps/aes/firmware.cmake)
include(apps/hankerson/firmware.cmake)
include(apps/oef-8051/firmware.cmake)
include(apps/ecdsa/firmware.cmake)
include(apps/ecdsa-8051/firmware.cmake)
include(apps/point-multiply/firmware.cmake)
include(apps/common/modular.cmake)
include(apps/pk/firmware.cmake)
include(apps/leakage-8051/firmware.cmake)
include(apps/hasan/firmware.cmake)
include(apps/montgomery/firmware.cmake)
include(apps/des/firmware.cmake)
