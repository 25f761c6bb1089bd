#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "models/cpu/arm7tdmi/state.hpp"
#include "models/cpu/arm7tdmi/timing.hpp"

namespace tandem::arm {

/// Rd = Rm * Rs (+ Rn), or for a long product Rd:Rn = Rm * Rs (+ Rd:Rn).
/// The architecture leaves C (and V, for a long one) meaningless; here they keep their values.
struct Multiply {
  enum class Product : std::uint8_t { kShort, kLongUnsigned, kLongSigned };

  Product product = Product::kShort;
  bool accumulate = false;
  bool set_flags = false;

  auto operator<=>(const Multiply&) const = default;

  static constexpr std::vector<Multiply> common() {
    std::vector<Multiply> all{{.set_flags = true}};
    for (const Product product : {Product::kShort, Product::kLongUnsigned, Product::kLongSigned}) {
      for (const bool accumulate : {false, true})
        all.push_back({.product = product, .accumulate = accumulate});
    }
    return all;
  }

  template <Machine M>
  void execute(M& m, const Operands& operands) const {
    using Word = typename M::Word;
    const bool is_long = product != Product::kShort;
    const Word rm = m.get(operands.rm);
    const Word rs = m.get(operands.rs);
    m.fetch(Cycle::kSequential);
    m.idle(timing::multiplier(m, rs, product != Product::kLongUnsigned) +
           m.constant((accumulate ? timing::kAccumulateInternal : 0) +
                      (is_long ? timing::kLongProductInternal : 0)));

    m.operate(Datapath::kMultiplier, rm, rs);
    const Word low = accumulate ? rm * rs + m.get(operands.rn) : rm * rs;
    Word top = low;
    if (is_long) {
      top = m.product_high(rm, rs, product == Product::kLongSigned);
      if (accumulate) top = top + m.get(operands.rd) + m.below(low, rm * rs);
      m.set(operands.rn, low);
    }
    m.set(operands.rd, top);
    if (set_flags) {
      m.set(kNegative, top);
      m.set(kNonzero, top | low);
    }
  }
};

}  // namespace tandem::arm
