file(GLOB hankerson CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ec2m}/hankerson/*.c)
tandem_firmware(${images}/hankerson.elf hankerson apps/hankerson/main.c ${hankerson}
  ${ec2m_base} ${ec2m_order} ${ec2m_points} ${ec2m_squaring} ${ec2m_recoding} ${ec2m}/counters.c
  FLAGS -DEC_COUNTERS)
