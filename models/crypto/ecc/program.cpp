#include "models/crypto/ecc/program.hpp"

namespace tandem::ecc {

void append(Program& whole, const Program& part, std::span<const Operand> arguments) {
  const std::size_t offset = whole.size();
  for (Microinstruction instruction : part) {
    for (Operand* operand : {&instruction.to, &instruction.a, &instruction.b}) {
      for (const unsigned bit : {0, 1}) {
        std::uint16_t& number = (*operand)[bit];
        if (number >= kFirstParameter) number = arguments[number - kFirstParameter][bit];
      }
    }
    instruction.jump = static_cast<std::uint16_t>(instruction.jump + offset);
    whole.push_back(instruction);
  }
}

}  // namespace tandem::ecc
