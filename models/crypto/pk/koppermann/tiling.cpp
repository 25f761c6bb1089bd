#include "models/crypto/pk/koppermann/tiling.hpp"

#include <algorithm>

#include "models/crypto/pk/design.hpp"

namespace tandem::pk::koppermann {

template <class Visit>
void Tiling::each_bit(Visit visit) const {
  for (unsigned j = 0; j < digits_in(p_, tile_b_); ++j) {
    for (unsigned i = 0; i < digits_in(p_, tile_a_); ++i) {
      const unsigned lowest = i * tile_a_ + j * tile_b_;
      for (unsigned bit = 0; bit < tile_a_ + tile_b_ && lowest + bit < 2 * p_; ++bit)
        visit(i, j, bit, (lowest + bit) % p_);
    }
  }
}

Tiling::Tiling(unsigned p, unsigned tile_a, unsigned tile_b)
    : p_(p), tile_a_(tile_a), tile_b_(tile_b), tiles_(digits_in(p, tile_a) * digits_in(p, tile_b)) {
  std::vector<unsigned> heights(p);
  each_bit([&](unsigned, unsigned, unsigned, unsigned column) { ++heights[column]; });
  rows_ = std::ranges::max(heights);
}

unsigned Tiling::stages() const {
  unsigned levels = 0;
  for (unsigned rows = rows_; rows > 1; rows = digits_in(rows, 2)) ++levels;
  return 1 + levels + 2;
}

std::uint64_t Tiling::area_ge() const {
  return tiles_ * multiplier_ge(tile_a_, tile_b_) + adder_ge(std::uint64_t{rows_ + 1} * p_) +
         register_ge(bits());
}

std::vector<Number> Tiling::first_stage(const Number& a, const Number& b) const {
  std::vector<Number> rows(rows_);
  std::vector<unsigned> heights(p_);
  each_bit([&](unsigned i, unsigned j, unsigned bit, unsigned column) {
    const unsigned row = heights[column]++;
    if ((digit_of(a, i, tile_a_) * digit_of(b, j, tile_b_) >> bit & 1) != 0)
      bit_set(rows[row], column);
  });
  return rows;
}

std::vector<Number> Tiling::next_stage(const std::vector<Number>& rows) const {
  if (rows.size() == 1) return {low_bits(rows[0], p_) + (rows[0] >> p_)};
  std::vector<Number> sums((rows.size() + 1) / 2);
  for (std::size_t i = 0; i < rows.size(); ++i) sums[i / 2] += rows[i];
  return sums;
}

}  // namespace tandem::pk::koppermann
