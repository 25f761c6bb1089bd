set(joye apps/joye/main.c crypto/prime/parameters.c crypto/prime/search.c)
tandem_firmware(${images}/joye.ihx joye ${joye} crypto/prime/mcs51/oracle.c
  apps/common/modular.c ${modular}/natural.c ${modular}/mcs51/natural_add.s)
foreach(config joye-arm joye-software)
  tandem_firmware(${images}/${config}.elf ${config} ${joye} crypto/prime/oracle.c ${modular_arm})
endforeach()
