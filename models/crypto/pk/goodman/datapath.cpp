#include "models/crypto/pk/goodman/datapath.hpp"

#include "models/crypto/pk/carry_save.hpp"
#include "models/crypto/pk/design.hpp"
#include "models/crypto/pk/goodman/counters.hpp"

namespace tandem::pk::goodman {
namespace {

constexpr unsigned kAdderCycles = 4;
constexpr unsigned kPortBits = 32;
/// Twice what any division takes, unless an upset has cleared one of its numbers.
constexpr unsigned kMostDivisionCyclesABit = 10;

}  // namespace

void Datapath::set(Place to, const Number& value) {
  run_.write(to, value, bits_of(to));
  run_.tick();
}

void Datapath::clear(unsigned mask) {
  for (Place place = kR0; place <= kR7; ++place) {
    if ((mask >> place & 1) != 0) run_.write(place, 0);
  }
  run_.tick();
}

int Datapath::compare(const Number& a, const Number& b) {
  std::uint32_t& flags = run_.storage().flags;
  flags &= ~(kGreater.mask() | kEqual.mask());
  flags |= kGreater.of(a > b ? 1 : 0) | kEqual.of(a == b ? 1 : 0);
  run_.tick();
  return a.compare(b);
}

Number Datapath::added(Number sum) {
  // The caller's write is the last of its cycles.
  run_.spend(run_.now(), Number(), sum);
  run_.tick(kAdderCycles - 1);
  return sum;
}

Number Datapath::modular_sum(const Number& sum) {
  Number whole = added(sum);
  run_.tick();
  Number less = added(whole - modulus());
  return less < 0 ? whole : less;
}

Number Datapath::modular_difference(const Number& a, const Number& b) {
  Number difference = added(a - b);
  run_.tick();
  Number more = added(difference + modulus());
  return difference < 0 ? more : difference;
}

void Datapath::transfer(Place to, Place from) {
  const Number value = read(from);
  const unsigned words = digits_in(run_.length(), kPortBits);
  run_.stream(value, kPortBits, words);
  run_.tick(words - 1);
  set(to, value);
}

void Datapath::montgomery(By multiplier) {
  const unsigned length = run_.length();
  Latch a = Latch::stored(run_, kRegA, length);
  Latch b = Latch::stored(run_, kRegB, length);
  Latch modulus = Latch::stored(run_, kModulusPlace, length);
  Latch sum = Latch::stored(run_, kPs, length + 1);
  Latch carry = Latch::stored(run_, kPc, length + 1);
  for (unsigned bit = 0; bit < length; ++bit) {
    const bool fresh = bit == 0 && multiplier != By::kNothing;
    CarrySave total = fresh ? CarrySave{} : CarrySave{sum.get(), carry.get()};
    total.halve(multiplier == By::kB ? bit_test(b.get(), bit) : fresh, a.get(), modulus.get(),
                true);
    sum.set(std::move(total.sum));
    carry.set(std::move(total.carry));
    run_.tick();
  }
  sum.store();
  carry.store();
  run_.count(kProducts);
}

Number Datapath::montgomery_resolved(By multiplier) {
  const unsigned length = run_.length();
  Number total;
  if (multiplier == By::kNothing || run_.watched(length) || !is_odd(modulus())) {
    montgomery(multiplier);
    total = read(kPc) + read(kPs);
  } else {
    total =
        host_.product(read(kRegA), multiplier == By::kB ? read(kRegB) : 1, modulus(), length).value;
    run_.tick(length);
    run_.count(kProducts);
  }
  // Only a stepped product knows how its sum is split, so this is not reported as switching.
  run_.storage().set(kPc, 0, 0);
  run_.storage().set(kPs, 0, 0);
  return modular_sum(total);
}

void Datapath::gf_multiply() {
  const unsigned length = run_.length();
  const Number top = two_to(length);
  Latch a = Latch::stored(run_, kRegA, length);
  Latch b = Latch::stored(run_, kRegB, length);
  Latch low_terms = Latch::stored(run_, kModulusPlace, length);
  Latch product = Latch::stored(run_, kPc, length);
  for (unsigned bit = length; bit-- > 0;) {
    Number next = bit + 1 == length ? 0 : product.get() << 1;
    if (bit_test(next, length)) next ^= low_terms.get() | top;
    if (bit_test(b.get(), bit)) next ^= a.get();
    product.set(std::move(next));
    run_.tick();
  }
  product.store();
  run_.count(kProducts);
}

void Datapath::gf_divide() {
  const unsigned length = run_.length();
  const std::uint64_t start = run_.now();
  const Number field = polynomial();
  // The paper's W and Y, and then its X and Z. Each pair is halved and added alike.
  Latch divisor = Latch::stored(run_, kPc, length);
  Latch dividend = Latch::stored(run_, kRegB, length);
  Latch other = Latch::stored(run_, kPs, length + 1);
  Latch quotient = Latch::stored(run_, kRegA, length);
  other.set(field);
  quotient.set(0);
  run_.tick();
  const auto halve = [&field](Latch& number, Latch& follower) {
    if (is_odd(number.get())) return false;
    number.set(number.get() >> 1);
    follower.set((is_odd(follower.get()) ? follower.get() ^ field : follower.get()) >> 1);
    return true;
  };
  while (divisor.get() != 0 &&
         run_.now() - start < std::uint64_t{kMostDivisionCyclesABit} * length) {
    const bool halved = halve(divisor, dividend);
    const bool other_halved = halve(other, quotient);
    run_.tick();
    if (halved || other_halved) continue;
    const bool into_divisor = divisor.get() >= other.get();
    (into_divisor ? divisor : other).set(divisor.get() ^ other.get());
    (into_divisor ? dividend : quotient).set(dividend.get() ^ quotient.get());
    run_.tick();
  }
  divisor.store();
  dividend.store();
  other.store();
  quotient.store();
  run_.count(kDivisions);
  run_.count(kDivisionCycles, run_.now() - start);
}

}  // namespace tandem::pk::goodman
