#include "models/crypto/orlando_paar/multiplier.hpp"

#include <algorithm>

#include "models/crypto/ecc/tracer.hpp"

namespace tandem::orlando_paar {

using math::Polynomial;

void Multiplier::start(const math::BinaryField& /*field*/, const Polynomial& a, const Polynomial& b,
                       unsigned /*places*/, ecc::Tracer* tracer, std::uint64_t cycle) {
  clock_in({.a = a, .b = b}, tracer, cycle);
  digits_left_ = (field_.degree() + digit_ - 1) / digit_;
}

std::uint64_t Multiplier::step(std::uint64_t most, ecc::Tracer* tracer, std::uint64_t cycle) {
  const std::uint64_t count = std::min<std::uint64_t>(most, digits_left_);
  for (std::uint64_t done = 0; done < count; ++done, --digits_left_) {
    const auto [low, high] = field_.unreduced_product(registers_.a, registers_.b.truncated(digit_));
    Registers next{
        .b = registers_.b >> digit_, .low = registers_.low + low, .high = registers_.high + high};
    field_.multiply(next.a, registers_.a, Polynomial{{1}}, digit_);
    clock_in(next, tracer, cycle + done);
  }
  return count;
}

void Multiplier::clock_in(const Registers& next, ecc::Tracer* tracer, std::uint64_t cycle) {
  if (tracer != nullptr) {
    for (const auto each : {&Registers::a, &Registers::b, &Registers::low, &Registers::high})
      tracer->overwrite(tracer->multiplier, cycle, registers_.*each, next.*each);
  }
  registers_ = next;
}

Polynomial Multiplier::product() const {
  return registers_.low + field_.multiply(registers_.high, field_.low_terms());
}

}  // namespace tandem::orlando_paar
