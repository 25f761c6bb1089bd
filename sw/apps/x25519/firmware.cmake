foreach(config x25519 x25519-software)
  tandem_firmware(${images}/${config}.elf ${config} apps/x25519/main.c
    crypto/x25519/core.c crypto/x25519/ladder.c ${modular_arm})
endforeach()
