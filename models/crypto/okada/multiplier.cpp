#include "models/crypto/okada/multiplier.hpp"

#include <algorithm>

#include "models/crypto/ecc/tracer.hpp"

namespace tandem::okada {
namespace {

using ecc::Tracer;
using math::Polynomial;
using math::words_of;
using math::WordsOf;

template <class Bits>
Bits low_ones(unsigned count) {
  WordsOf<Bits> words{};
  for (unsigned i = 0; 64 * i < count; ++i)
    words[i] = ~std::uint64_t{0} >> (64 - std::min(count - 64 * i, 64U));
  return std::bit_cast<Bits>(words);
}

/// As many of the terms from x^low up as fit.
template <class Bits>
Bits terms_from(const Polynomial& value, unsigned low) {
  const auto word = [&value](unsigned i) { return i < Polynomial::kWords ? value.words[i] : 0; };
  WordsOf<Bits> words{};
  for (unsigned i = 0; i < words.size(); ++i)
    words[i] = word(low / 64 + i) >> low % 64 | word(low / 64 + i + 1) << 1 << (63 - low % 64);
  return std::bit_cast<Bits>(words);
}

template <class Bits>
void add_terms(Polynomial& value, unsigned low, const Bits& terms) {
  unsigned to = low / 64;
  for (const std::uint64_t word : words_of(terms)) {
    if (to < Polynomial::kWords) value.words[to] ^= word << low % 64;
    if (++to < Polynomial::kWords) value.words[to] ^= word >> 1 >> (63 - low % 64);
  }
}

/// A block is multiplied by so many bits of a digit in one look at a table.
constexpr unsigned kTableBits = 4;
constexpr unsigned kTableSize = 1 << kTableBits;

/// `value` if that bit of `digit` is set, and else zero. The host could not predict a branch.
template <class Digit>
Digit gated(const Digit& value, const Digit& digit, unsigned bit) {
  const std::uint64_t mask = -(words_of(digit)[bit / 64] >> bit % 64 & 1);
  auto words = words_of(value);
  for (std::uint64_t& word : words) word &= mask;
  return std::bit_cast<Digit>(words);
}

/// E, from the w2 bits that stand above x^m and the top w2 bits of F.
template <class Digit>
Digit quotient_digit(Digit excess, Digit f, unsigned w2) {
  for (unsigned bit = w2; bit-- > 1;) {
    f = f >> 1;
    excess = excess ^ gated(f, excess, bit);
  }
  return excess;
}

template <class Bits, class Digit>
Bits times_digit(const Bits* multiples, const Digit& digit, unsigned w2) {
  const auto words = words_of(digit);
  const auto multiple = [&](unsigned low) {
    return multiples[(words[low / 64] >> low % 64) % kTableSize];
  };
  if (w2 <= kTableBits) return multiples[words[0]];
  Bits sum = multiple(0);
  for (unsigned low = kTableBits; low < w2; low += kTableBits) sum = sum ^ multiple(low) << low;
  return sum;
}

struct Unheard {
  void overwrite(const auto& /*old*/, const auto& /*value*/) {}
  void end_cycle() {}
};

template <bool kPlain>
struct Heard {
  Tracer& tracer;
  std::uint64_t cycle;
  Femtojoules energy = 0;

  template <class Bits>
  void overwrite(const Bits& old, const Bits& value) {
    const auto before = words_of(old);
    const auto after = words_of(value);
    for (unsigned i = 0; i < after.size(); ++i)
      energy += tracer.multiplier.overwrite<kPlain>(before[i], after[i]);
  }
  void end_cycle() {
    tracer.activity.add(cycle++, energy);
    energy = 0;
  }
};

}  // namespace

Multiplier::Multiplier(unsigned w1, unsigned w2) : shape_{.w1 = w1, .w2 = w2} {
  if (w1 + w2 > 256) {
    datapath_.emplace<3>();
  } else if (w1 + w2 > 128) {
    datapath_.emplace<2>();
  } else if (w1 + w2 > 64) {
    datapath_.emplace<1>();
  }
}

template <class Bits>
void Multiplier::tabulate(const Polynomial& value, std::vector<Bits>& multiples) const {
  const Bits mask = low_ones<Bits>(shape_.w1);
  const unsigned count = shape_.blocks();
  const unsigned alignment = shape_.alignment();
  multiples.resize(std::size_t{count} * kTableSize);
  for (unsigned i = 0; i < count; ++i) {
    Bits* const table = &multiples[i * kTableSize];
    table[1] = mask & (i == 0 ? terms_from<Bits>(value, 0) << alignment
                              : terms_from<Bits>(value, i * shape_.w1 - alignment));
    for (unsigned by = 2; by < 1U << std::min(shape_.w2, kTableBits); by += 2) {
      table[by] = table[by / 2] << 1;
      table[by + 1] = table[by] ^ table[1];
    }
  }
}

void Multiplier::start(const math::BinaryField& field, const Polynomial& a, const Polynomial& b,
                       unsigned places, Tracer* tracer, std::uint64_t cycle) {
  shape_.degree = field.degree();
  b_ = b;
  b_places_ = places;
  digit_ = shape_.digits();
  block_ = shape_.blocks();
  std::visit(
      [&]<class Bits>(Datapath<Bits>& datapath) {
        if (tracer != nullptr) {
          Heard<false> heard{*tracer, cycle};
          for (const Bits& each : datapath.r) heard.overwrite(each, Bits{});
          heard.end_cycle();
        }
        tabulate(a, datapath.a);
        tabulate(field.low_terms(), datapath.f);
        datapath.r.assign(block_, Bits{});
      },
      datapath_);
}

template <class Bits, class Listener>
[[gnu::flatten]] void Multiplier::take_steps(Datapath<Bits>& datapath, std::uint64_t count,
                                             Listener listener) {
  using Digit = typename Datapath<Bits>::Digit;
  const unsigned w1 = shape_.w1;
  const unsigned w2 = shape_.w2;
  const auto top = static_cast<unsigned>(datapath.r.size() - 1);
  const auto digit_mask = low_ones<Digit>(w2);
  const Bits low = digit_mask;
  const Bits high = low_ones<Bits>(w1) ^ low;
  const auto top_of_f = static_cast<Digit>(datapath.f[top * kTableSize + 1] >> (w1 - w2));
  auto& [a, f, r, bi, e, uc] = datapath;

  const auto set = [&listener](Digit& digit, const Digit& value) {
    listener.overwrite(digit, value);
    digit = value;
  };
  const auto set_part = [&listener](Bits& block, const Bits& part, const Bits& value) {
    listener.overwrite(block & part, value & part);
    block = block ^ ((block ^ value) & part);
  };

  for (; count != 0; --count) {
    const unsigned i = --block_;
    if (i == top) {
      set(bi, digit_mask & (digit_ == 1 ? terms_from<Digit>(b_, 0) << b_places_
                                        : terms_from<Digit>(b_, (digit_ - 1) * w2 - b_places_)));
    }
    Bits t = r[i] << w2 ^ times_digit(&a[i * kTableSize], bi, w2);
    if (i == top) set(e, quotient_digit(static_cast<Digit>(t >> w1), top_of_f, w2));
    t = t ^ times_digit(&f[i * kTableSize], e, w2);

    // The top w2 bits complete the block above; above the top block, E x^m cancels them.
    if (i != top) set_part(r[i + 1], low, t >> w1 ^ uc);
    // The low w2 bits wait in UC for what the next block adds to them.
    if (i != 0) {
      set_part(r[i], high, t);
      set(uc, static_cast<Digit>(t) & digit_mask);
    } else {
      set_part(r[0], high ^ low, t);
      set(uc, Digit{});
      --digit_;
      block_ = top + 1;
    }
    listener.end_cycle();
  }
}

std::uint64_t Multiplier::step(std::uint64_t most, Tracer* tracer, std::uint64_t cycle) {
  const std::uint64_t left = busy() ? (digit_ - 1) * shape_.blocks() + block_ : 0;
  const std::uint64_t count = std::min(most, left);
  if (count == 0) return 0;
  std::visit(
      [&](auto& datapath) {
        if (tracer == nullptr) {
          take_steps(datapath, count, Unheard{});
        } else if (tracer->multiplier.plain()) {
          take_steps(datapath, count, Heard<true>{*tracer, cycle});
        } else {
          take_steps(datapath, count, Heard<false>{*tracer, cycle});
        }
      },
      datapath_);
  return count;
}

Polynomial Multiplier::product() const {
  const unsigned alignment = shape_.alignment();
  Polynomial value;
  std::visit(
      [&](const auto& datapath) {
        add_terms(value, 0, datapath.r[0] >> alignment);
        for (unsigned i = 1; i < datapath.r.size(); ++i)
          add_terms(value, i * shape_.w1 - alignment, datapath.r[i]);
      },
      datapath_);
  return value;
}

}  // namespace tandem::okada
