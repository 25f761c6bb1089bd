set(ecdsa_schemes ecdh.c multiply.c rfc6979.c validate.c verify.c)
list(TRANSFORM ecdsa_schemes PREPEND crypto/ecdsa/)
foreach(config ecdsa ecdsa-software)
  tandem_firmware(${images}/${config}.elf ${config} apps/ecdsa/main.c ${ec2m_signing} ${ecdsa_schemes}
    ${ec2m_order} ${ec2m}/order_invert.c ${ec2m}/order_multiply.c
    ${ec2m_squaring} ${ec2m}/gf2m_multiply.c ${ec2m}/point_check.c crypto/hmac.c)
endforeach()
