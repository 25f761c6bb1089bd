set(word_serial apps/montgomery/variant.c crypto/word-serial/arm7tdmi/kernels.S
  crypto/word-serial/power.c crypto/word-serial/product.c)
tandem_firmware(${images}/montgomery-power.elf montgomery-power apps/montgomery/power.c
  ${word_serial} ${natural_arm})
tandem_firmware(${images}/rsa-timing.elf rsa-timing apps/montgomery/rsa_timing.c
  crypto/rsa/blinding.c crypto/rsa/key.c crypto/rsa/rsa.c ${word_serial} ${modular_arm}
  ${modular}/natural_invert.c FLAGS -Wl,--wrap=modular_power_pair)
