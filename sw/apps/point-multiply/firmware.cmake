# okada-asic and orlando-paar have the same memory map, and so the same image.
tandem_firmware(${images}/point-multiply.elf okada-fpga apps/point-multiply/main.c
  ${ec2m_base} ${ec2m_order} ${ec2m_recoding} ${ec2m}/coprocessor.c ${ec2m}/coprocessor_jacobian.c
  crypto/ecdsa/draw.c)
