#pragma once

#include <cstdint>
#include <vector>

#include "models/crypto/pk/number.hpp"

namespace tandem::pk::koppermann {

/// A product modulo 2^p - 1 as small products, one for each DSP block. Each of their bits is wired
/// to the column of its weight modulo p, so the adder tree reduces as it adds.
class Tiling {
 public:
  Tiling(unsigned p, unsigned tile_a, unsigned tile_b);

  unsigned tiles() const { return tiles_; }
  /// The height of the tallest column.
  unsigned rows() const { return rows_; }
  /// The tiles, each level of the tree, and two additions that take in the carries.
  unsigned stages() const;
  /// The bits of its registers.
  unsigned bits() const { return tiles_ * (tile_a_ + tile_b_) + (rows_ + 2) * (p_ + stages()); }
  std::uint64_t area_ge() const;

  /// What the registers after the tiles hold, sorted into rows.
  std::vector<Number> first_stage(const Number& a, const Number& b) const;
  /// The last stage leaves one number, which is all ones for some multiples of the modulus.
  std::vector<Number> next_stage(const std::vector<Number>& rows) const;

 private:
  /// Calls `visit(i, j, bit, column)` for each bit of each tile that can be set.
  template <class Visit>
  void each_bit(Visit visit) const;

  unsigned p_;
  unsigned tile_a_;
  unsigned tile_b_;
  unsigned tiles_;
  unsigned rows_ = 0;
};

}  // namespace tandem::pk::koppermann
