// Core, bus, RAM and coprocessor in a plain sc_main, with nothing from platform/.
#include <array>
#include <cstdint>
#include <iostream>
#include <systemc>

#include "models/bus/bus.hpp"
#include "models/cpu/arm7tdmi/arm7tdmi.hpp"
#include "models/crypto/okada/okada.hpp"
#include "models/memory/memory.hpp"

namespace {

// Multiplies 0x57 by 0x83 in the AES field, asleep meanwhile, and exits with the product.
constexpr std::array<std::uint32_t, 23> kProgram{
    0xE3A04101,  // mov r4, #0x40000000
    0xE3A00008,  // mov r0, #8
    0xE584000C,  // str r0, [r4, #0x00C]    DEGREE
    0xE3A0001B,  // mov r0, #0x1B
    0xE5840080,  // str r0, [r4, #0x080]    POLYNOMIAL
    0xE3A00057,  // mov r0, #0x57
    0xE5840800,  // str r0, [r4, #0x800]    operand 0
    0xE3A00083,  // mov r0, #0x83
    0xE5840880,  // str r0, [r4, #0x880]    operand 1
    0xE3A00001,  // mov r0, #1
    0xE5840008,  // str r0, [r4, #0x008]    CONTROL
    0xE59F0020,  // ldr r0, command
    0xE5840000,  // str r0, [r4]            COMMAND
    0xEE070F90,  // mcr p15, 0, r0, c7, c0, 4
    0xE5940900,  // ldr r0, [r4, #0x900]    operand 2
    0xE28F1014,  // adr r1, reason
    0xE5810004,  // str r0, [r1, #4]
    0xE3A00020,  // mov r0, #0x20           SYS_EXIT_EXTENDED
    0xEF123456,  // swi 0x123456
    0x00000000, 0x00000000,
    0x02010002,  // command: MULTIPLY 2, 0, 1
    0x00020026,  // reason: the application has exited
};
constexpr std::int32_t kProduct = 0xC1;  // FIPS 197, section 4.2.

}  // namespace

int sc_main(int /*argc*/, char** /*argv*/) {
  const tandem::Environment environment{.clock = tandem::Clock(66'000'000)};
  tandem::Arm7tdmi cpu("cpu", environment, {});
  tandem::Bus bus("bus", environment, {});
  tandem::Ram ram("ram", environment, {.size = 4096});
  tandem::Okada ecc("ecc", environment, {.w1 = 2, .w2 = 1});
  sc_core::sc_signal<bool> done("done");

  cpu.socket.bind(bus.initiators);
  bus.map(ram.socket, 0, ram.size());
  bus.map(ecc.socket, 0x4000'0000, ecc.size());
  ecc.irq.bind(done);
  cpu.irq.bind(done);

  cpu.run_until(0);
  sc_core::sc_start();
  cpu.memory().poke(0, {reinterpret_cast<const std::uint8_t*>(kProgram.data()), sizeof kProgram});
  cpu.run_until(1000);
  sc_core::sc_start();

  // The command is written in cycle 20 and takes 4 * 8 + 4 cycles; its end is seen a cycle later.
  // The last five instructions take 10.
  constexpr std::uint64_t kCycles = 20 + 36 + 1 + 10;
  const tandem::CoreState& state = cpu.state();
  const bool passed = state.stop && state.stop->exit_code == kProduct && state.cycles == kCycles &&
                      sc_core::sc_time_stamp() == environment.clock.duration(kCycles);
  std::cout << "plain sc_main: " << (passed ? "passed" : "FAILED") << " after " << state.cycles
            << " cycles\n";
  return passed ? 0 : 1;
}
