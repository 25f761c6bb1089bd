#include "models/crypto/pk/knezevic/lanes.hpp"

#include "models/crypto/pk/design.hpp"

namespace tandem::pk::knezevic {

Sets::Sets(const Number& modulus, unsigned length, unsigned digit)
    : below_a_power((two_to(length) - modulus) * (two_to(digit + 3) + 1) <= two_to(length)),
      above_a_power(modulus > two_to(length - 1) &&
                    (modulus - two_to(length - 1)) * (two_to(digit + 4) - 1) <= two_to(length - 1)),
      ends_in_one(digit_of(modulus, 0, digit) == 1),
      ends_in_ones(digit_of(modulus + 1, 0, digit) == 0) {}

Lanes::Lanes(Run& run, Datapath datapath, unsigned digit, const Number& a, const Number& b)
    : run_(run),
      datapath_(datapath),
      digit_(digit),
      digits_(digits_in(run.length(), digit)),
      sets_(run.read(kModulusPlace), run.length(), digit),
      reciprocal_(reciprocal_of(run.storage(), 0, reciprocal_shift(run.length(), digit))),
      inverse_(run.storage().inverse),
      a_(run, kDatapathPlace + kA, run.length(), a),
      b_(run, kDatapathPlace + kB, run.length(), b),
      modulus_(run, kDatapathPlace + kM, run.length(), run.read(kModulusPlace)) {}

Number Lanes::digits_of(Latch& latch, unsigned first, unsigned end) const {
  if (first == 0 && end == digits_) return latch.get();
  return low_bits(latch.get() >> first * digit_, (end - first) * digit_) << first * digit_;
}

void Lanes::prime() {
  if (datapath_ != Datapath::kSingle) run_.tick(digits_ + 1);
}

unsigned Lanes::lead_of(const Share& share) const {
  // One multiplier makes the partial product, the quotient digit and the multiple in turn.
  return datapath_ == Datapath::kSingle ? share.a_end - share.a_first + 1 : 0;
}

Number Lanes::through_latch(const Share& share, Number digit) {
  const std::uint64_t start = run_.now();
  run_.tick(lead_of(share));
  Latch latch(run_, kDatapathPlace + kQuotient + share.lane, digit_, std::move(digit));
  run_.tick(digits_ - 1);
  Number held = latch.get();
  run_.move_to(start);
  return held;
}

void Lanes::turn(const Share& share, Latch& sum, Number value, const Number& partial,
                 const Number& multiple) {
  run_.stream(partial >> share.a_first * digit_, digit_, share.a_end - share.a_first);
  run_.tick(lead_of(share));
  run_.stream(multiple, digit_, digits_);
  sum.set_by_digits(std::move(value), digit_, digits_);
  run_.tick(digits_);
  if (datapath_ == Datapath::kSingle) return;
  // The two top digits of the sum, and a register after the quotient's multiplier.
  run_.tick(datapath_ == Datapath::kShortPath ? 3 : 2);
}

Number Lanes::barrett_digit(const Number& sum) const {
  const unsigned length = run_.length();
  if (datapath_ == Datapath::kSpecial) return sum >> (sets_.below_a_power ? length : length - 1);
  return (sum >> (length - 2)) * reciprocal_ >> (digit_ + 5);
}

Number Lanes::montgomery_digit(const Number& sum) const {
  const std::uint64_t lowest = digit_of(sum, 0, digit_);
  if (datapath_ != Datapath::kSpecial) return digit_of(lowest * inverse_, 0, digit_);
  return sets_.ends_in_ones ? lowest : digit_of(0 - lowest, 0, digit_);
}

Product Lanes::barrett(const Share& share) {
  Latch sum(run_, kDatapathPlace + kSum + share.lane, run_.length() + 1);
  Number quotient;
  prime();
  for (unsigned i = share.b_end; i-- > share.b_first;) {
    const Number partial =
        digits_of(a_, share.a_first, share.a_end) * digit_of(b_.get(), i, digit_);
    const Number value = (sum.get() << digit_) + partial;
    const Number digit = through_latch(share, barrett_digit(value));
    const Number multiple = digit * modulus_.get();
    quotient = (quotient << digit_) - digit;
    turn(share, sum, value - multiple, partial, multiple);
  }
  return {sum.get(), quotient};
}

Product Lanes::montgomery(const Share& share) {
  Latch sum(run_, kDatapathPlace + kSum + share.lane, run_.length() + 1);
  Number quotient;
  prime();
  for (unsigned i = share.b_first; i < share.b_end; ++i) {
    const Number partial =
        digits_of(a_, share.a_first, share.a_end) * digit_of(b_.get(), i, digit_);
    const Number value = sum.get() + partial;
    const Number digit = through_latch(share, montgomery_digit(value));
    const Number multiple = digit * modulus_.get();
    quotient += digit << i * digit_;
    turn(share, sum, (value + multiple) >> digit_, partial, multiple);
  }
  return {sum.get(), quotient};
}

Number Lanes::middle(unsigned cut) {
  const auto halves = [&](Latch& latch) {
    return std::pair(digits_of(latch, 0, cut), latch.get() >> cut * digit_);
  };
  const auto [a_low, a_high] = halves(a_);
  const auto [b_low, b_high] = halves(b_);
  const Number a = a_low + a_high;
  const Number b = b_low + b_high;
  // The bit by which these are longer than a half costs additions, but no product.
  for (unsigned i = 0; i < cut; ++i) {
    if (run_.traced(cut)) run_.stream(a * digit_of(b, i, digit_), digit_, cut);
    run_.tick(cut);
  }
  // The other two lanes have made these two products on their way.
  return a * b - a_low * b_low - a_high * b_high;
}

void Lanes::correct(Product& product, unsigned shift, unsigned passes, bool always) {
  for (unsigned pass = 0; pass < passes; ++pass) {
    const Number modulus = modulus_.get();
    const bool needed = product.value < 0 || product.value >= modulus;
    if (!needed && !always) return;
    const int sign = product.value < 0 ? 1 : -1;
    Number corrected = add(product.value, sign * modulus);
    if (!needed) continue;
    product.value = std::move(corrected);
    product.quotient += sign * two_to(shift);
  }
}

Number Lanes::add(const Number& a, const Number& b) {
  Number sum = a + b;
  run_.stream(sum, digit_, digits_ + 1);
  run_.tick(digits_ + 1);
  return sum;
}

}  // namespace tandem::pk::knezevic
