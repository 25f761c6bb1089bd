set(curves_8051 coprocessor.c curve.c number.c gf2m_add.c gf2m_invert.c point_add.c point_ladder.c
  mcs51/kernels.c mcs51/pages.s mcs51/gf2m_multiply.s mcs51/gf2m_reduce.s mcs51/gf2m_square.s
  mcs51/order_invert.s mcs51/order_multiply.s mcs51/order_reduce.s)
list(TRANSFORM curves_8051 PREPEND crypto/ec2m/)
# These optimisations make temporaries, and SDCC gives each a place in internal RAM for ever.
tandem_firmware(${images}/ecdsa-8051.ihx ecdsa-8051 apps/ecdsa-8051/main.c ${curves_8051}
  crypto/ecdsa/digest.c crypto/ecdsa/draw.c crypto/ecdsa/sign.c crypto/ecdsa/split.c
  crypto/hash.c crypto/sha1.c crypto/sha256.c FLAGS --nogcse --noinduction --noinvariant)
