#pragma once

#include <xbyak/xbyak.h>

#include <array>
#include <cstdint>
#include <functional>

#include "models/cpu/translator/x86_64/arena.hpp"

/// What all translated code agrees on.
namespace tandem::translator::x86_64 {

// These registers keep their roles, and rax is anybody's within one operation.
inline constexpr Xbyak::Reg64 kState{Xbyak::Operand::RBX};
inline constexpr Xbyak::Reg64 kTime{Xbyak::Operand::RBP};
inline constexpr Xbyak::Reg64 kPages{Xbyak::Operand::R15};
/// Only if energy is counted.
inline constexpr Xbyak::Reg64 kRing{Xbyak::Operand::R14};

/// On the stack, of 8 bytes each.
constexpr unsigned kSpills = 96;

/// Code that traces share, and how they find each other.
struct Runtime {
  Data* data = nullptr;
  /// By Backend::Ending: it returns from Backend::run.
  std::array<Code, 4> endings{};
  /// Calls the Function in rax with Data::arguments, and changes no register but rax.
  Code call = nullptr;
  /// The entry of Data::links for a location.
  std::function<Code*(std::uint32_t)> link_to;

  Code ending(Backend::Ending which) const { return endings.at(static_cast<std::size_t>(which)); }
};

}  // namespace tandem::translator::x86_64
