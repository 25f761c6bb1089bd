#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "models/base/register.hpp"

namespace tandem {

/// An instruction word is its `code`, with an argument in each of these fields.
struct Mnemonic {
  std::string_view name;
  std::uint32_t code;
  std::vector<const Field*> arguments;
  std::string_view help;
};

/// The instructions of a programmable unit, from which its firmware header is generated.
struct InstructionSet {
  /// Of each name in the header.
  std::string_view prefix;
  std::vector<Mnemonic> mnemonics;
  std::vector<NamedValue> constants;
  /// Bits that make any instruction a bad one, for an argument that does not fit.
  std::uint32_t spoiled;
};

}  // namespace tandem
