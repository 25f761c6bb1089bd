set(kernels kernels.c pages.s gf2m_multiply.s gf2m_reduce.s gf2m_square.s
  order_invert.s order_multiply.s order_reduce.s)
list(TRANSFORM kernels PREPEND ${ec2m}/mcs51/)
# These optimisations make temporaries, and SDCC gives each a place in internal RAM for ever.
tandem_firmware(${images}/ecdsa-8051.ihx ecdsa-8051 apps/ecdsa-8051/main.c ${ec2m_signing} ${kernels}
  FLAGS --nogcse --noinduction --noinvariant)
