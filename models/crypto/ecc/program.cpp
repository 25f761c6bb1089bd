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

bool overwrites_signs(const Program& program, std::size_t first,
                      std::optional<Operand> open_signs) {
  Operand signs = open_signs.value_or(Operand{});
  std::size_t loop_end = open_signs ? program.size() : 0;
  for (std::size_t place = first; place < program.size(); ++place) {
    const Microinstruction& each = program[place];
    if (each.opcode == Opcode::kNextSignedBit) {
      signs = each.a;
      loop_end = each.jump;
    } else if (place < loop_end && assigns(each.opcode) &&
               (each.to[0] == signs[0] || each.to[1] == signs[1])) {
      return true;
    }
  }
  return false;
}

}  // namespace tandem::ecc
