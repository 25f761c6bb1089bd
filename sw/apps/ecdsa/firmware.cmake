set(ecdsa_curves coprocessor.c curve.c number.c order.c order_invert.c order_multiply.c
  gf2m_add.c gf2m_invert.c gf2m_multiply.c gf2m_reduce.c gf2m_square.c
  point_add.c point_check.c point_ladder.c)
list(TRANSFORM ecdsa_curves PREPEND crypto/ec2m/)
set(ecdsa_schemes digest.c draw.c ecdh.c multiply.c rfc6979.c sign.c split.c validate.c verify.c)
list(TRANSFORM ecdsa_schemes PREPEND crypto/ecdsa/)
foreach(config ecdsa ecdsa-software)
  tandem_firmware(${images}/${config}.elf ${config} apps/ecdsa/main.c ${ecdsa_schemes} ${ecdsa_curves}
    crypto/hash.c crypto/hmac.c crypto/sha1.c crypto/sha256.c)
endforeach()
