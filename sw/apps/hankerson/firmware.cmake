file(GLOB hankerson CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/crypto/ec2m
  crypto/ec2m/hankerson/*.c)
list(APPEND hankerson counters.c curve.c gf2m_add.c gf2m_reduce.c gf2m_square.c number.c
  point_add.c point_ladder.c recode.c tau.c)
list(TRANSFORM hankerson PREPEND crypto/ec2m/)
tandem_firmware(${images}/hankerson.elf hankerson apps/hankerson/main.c ${hankerson}
  FLAGS -DEC_COUNTERS)
