foreach(config rsa rsa-software)
  tandem_firmware(${images}/${config}.elf ${config} apps/rsa/main.c crypto/rsa/key.c crypto/rsa/rsa.c
    ${modular_arm} ${modular}/natural_invert.c)
endforeach()
