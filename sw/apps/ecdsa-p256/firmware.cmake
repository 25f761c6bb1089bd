foreach(config ecdsa-p256 ecdsa-p256-software)
  tandem_firmware(${images}/${config}.elf ${config} apps/ecdsa-p256/main.c
    crypto/p256/curve.c crypto/p256/ecdsa.c crypto/p256/multiply.c crypto/sha256.c
    ${modular_arm} ${modular}/natural_invert.c)
endforeach()
