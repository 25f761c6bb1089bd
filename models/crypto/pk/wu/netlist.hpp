#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "models/crypto/pk/number.hpp"

namespace tandem::pk::wu {

/// Gates of two inputs that give a * b / x^k, or a * a / x^k, modulo x^m + x^k + 1.
class Netlist {
 public:
  static Netlist multiplier(unsigned m, unsigned k);
  static Netlist squarer(unsigned m, unsigned k);

  /// The level of each wire. A squarer ignores `b`.
  std::vector<std::uint8_t> evaluate(const Number& a, const Number& b) const;
  Number output(const std::vector<std::uint8_t>& levels) const;

  std::uint64_t ands() const { return ands_; }
  std::uint64_t xors() const { return gates_.size() - ands_; }
  /// The XORs on its longest path.
  unsigned depth() const;

 private:
  /// First the bits of a and b, and then each gate's output.
  using Wire = std::uint32_t;
  struct Gate {
    Wire left;
    Wire right;
    bool is_and;
  };

  explicit Netlist(unsigned m) : m_(m), depths_(2 * std::size_t{m}) {}

  Wire add_gate(Gate gate);
  /// A tree that joins the shallowest first. With `shared`, no gate is made twice.
  Wire sum(std::vector<Wire> wires, std::map<std::pair<Wire, Wire>, Wire>* shared = nullptr);

  unsigned m_;
  std::vector<Gate> gates_;
  std::vector<std::uint8_t> depths_;
  std::vector<Wire> outputs_;
  std::uint64_t ands_ = 0;
};

}  // namespace tandem::pk::wu
