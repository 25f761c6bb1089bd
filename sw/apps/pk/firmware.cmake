tandem_firmware(${images}/pk.elf pk apps/pk/main.c ${natural_arm})
