tandem_firmware(${images}/no-precomputation.elf no-precomputation apps/no-precomputation/main.c
  crypto/no-precomputation/binary.c crypto/no-precomputation/special.c ${natural_arm})
