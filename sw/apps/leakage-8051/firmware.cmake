set(leakage_8051 main.c clear_datapath.s convert.s move.s whiten.s)
list(TRANSFORM leakage_8051 PREPEND apps/leakage-8051/)
tandem_firmware(${images}/leakage-8051.ihx leakage-8051 ${leakage_8051})
