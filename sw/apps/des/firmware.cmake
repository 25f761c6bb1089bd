tandem_firmware(${images}/des.elf des apps/des/main.c crypto/des.c crypto/des_sboxes.c)
