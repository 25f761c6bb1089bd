#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "models/crypto/ecc/program.hpp"
#include "models/crypto/ecc/words.hpp"

namespace tandem::ecc {

/// What the names of operands stand for at some place in a program's text, which must outlive it.
class Names {
 public:
  explicit Names(unsigned operands) : operands_(operands) {}

  /// What is defined from here is forgotten by `leave`, and hides what was defined before.
  void enter() { scopes_.emplace_back(); }
  void leave() { scopes_.pop_back(); }

  /// Takes a name that is still free.
  std::string_view take_new(Words& words) const;
  void define(std::string_view name, Operand operand) { scopes_.back()[name] = operand; }
  /// Takes a register, or a name for one.
  Operand take(Words& words) const;

 private:
  unsigned operands_;
  std::vector<std::map<std::string_view, Operand>> scopes_{1};
};

}  // namespace tandem::ecc
