# The applications on crypto/modular. Sources are relative to sw/.
set(modular crypto/modular)
set(natural_arm apps/common/modular.c ${modular}/constants.c ${modular}/natural.c ${modular}/arm7tdmi/natural.S
  ${modular}/natural_divide.c ${modular}/natural_shift.c)
set(modular_arm ${natural_arm} apps/common/misfit.c ${modular}/modular.c ${modular}/montgomery.c ${modular}/power.c
  ${modular}/prepare.c ${modular}/unit.c)

foreach(app rsa ecdsa-p256 x25519 joye no-precomputation)
  include(apps/${app}/firmware.cmake)
endforeach()
