# The sources that the applications on binary curves share, relative to sw/.
set(ec2m crypto/ec2m)

# All but the 8051 also need ec2m_order, which it has in assembly.
set(ec2m_base apps/common/inputs.c ${ec2m}/curve.c ${ec2m}/number.c)
set(ec2m_order ${ec2m}/order.c)
set(ec2m_points ${ec2m}/gf2m_add.c ${ec2m}/point_add.c ${ec2m}/point_ladder.c)
set(ec2m_squaring ${ec2m}/gf2m_reduce.c ${ec2m}/gf2m_square.c)
set(ec2m_recoding ${ec2m}/recode.c ${ec2m}/tau.c)

# Without the products and squares in the field, and the arithmetic mod n.
set(ec2m_signing ${ec2m_base} ${ec2m_points} ${ec2m}/coprocessor.c ${ec2m}/gf2m_invert.c
  apps/common/signing.c
  crypto/ecdsa/digest.c crypto/ecdsa/draw.c crypto/ecdsa/sign.c crypto/ecdsa/split.c
  crypto/hash.c crypto/sha1.c crypto/sha256.c)
