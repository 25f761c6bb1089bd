set(point_multiply coprocessor.c coprocessor_jacobian.c curve.c number.c order.c recode.c tau.c)
list(TRANSFORM point_multiply PREPEND crypto/ec2m/)
# okada-asic and orlando-paar have the same memory map, and so the same image.
tandem_firmware(${images}/point-multiply.elf okada-fpga apps/point-multiply/main.c
  crypto/ecdsa/draw.c ${point_multiply})
