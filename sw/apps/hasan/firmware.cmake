file(GLOB hasan CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ec2m}/hasan/*.c)
tandem_firmware(${images}/hasan.elf hasan apps/hasan/main.c ${hasan}
  ${ec2m_base} ${ec2m_order} ${ec2m_squaring} ${ec2m_recoding} ${ec2m}/counters.c
  ${ec2m}/gf2m_add.c ${ec2m}/gf2m_invert.c ${ec2m}/gf2m_multiply.c
  ${ec2m}/point_add.c ${ec2m}/point_check.c
  FLAGS -DEC_COUNTERS)
