#include "models/crypto/pk/walter/residue_check.hpp"

#include <fmt/core.h>

#include <bit>

#include "models/base/error.hpp"

namespace tandem::pk::walter {

void ResidueCheck::Settings::declare(ParameterBinder& binder) {
  binder.bind(divisor,
              {.name = "check",
               .help = "Checks each integer product modulo this odd number, Walter's D, and "
                       "for its range. 0 leaves the check out.",
               .maximum = 0xFFFF'FFFF});
  binder.bind(retries, {.name = "retries",
                        .help = "How often a product that fails the check is made again.",
                        .maximum = 100});
}

ResidueCheck::ResidueCheck(const Settings& settings, unsigned digit)
    : settings_(settings), digit_(digit) {
  if (settings.divisor == 1 || (settings.divisor != 0 && settings.divisor % 2 == 0)) {
    throw ParameterError("check", fmt::format("{} would miss flipped bits; use an odd number from "
                                              "3 up, such as 255, or 0 for no check",
                                              settings.divisor));
  }
}

Number ResidueCheck::guard(Run& run, const Task& task,
                           const std::function<Product()>& multiply) const {
  for (unsigned retry = 0;; ++retry) {
    Product product = multiply();
    if (settings_.divisor == 0 || passes(run, task, product)) return std::move(product.value);
    run.count(kAlarms);
    if (retry < settings_.retries && run.may_go_on()) continue;
    run.storage().flags |= kAlarm.mask();
    return std::move(product.value);
  }
}

bool ResidueCheck::passes(Run& run, const Task& task, const Product& product) const {
  const std::uint64_t start = run.now();
  const std::uint64_t divisor = settings_.divisor;
  const auto reduced = [divisor](const Number& number) {
    const auto rest = static_cast<std::uint64_t>(abs(number) % divisor);
    return number < 0 ? divisor - rest : rest;
  };
  const auto scanned = [&](const Number& number) {
    const unsigned digits = digits_in(run.length(), digit_) + 1;
    run.stream(number, digit_, digits);
    run.tick(digits);
    return reduced(number);
  };
  const auto times = [&](std::uint64_t a, std::uint64_t b) {
    run.tick();
    return a * b % divisor;
  };

  const std::uint64_t a = scanned(task.a);
  const std::uint64_t b = scanned(task.b);
  const std::uint64_t quotient = scanned(product.quotient);
  std::uint64_t left = scanned(product.value);
  // The residues of the modulus and of the power of two change only with the modulus.
  if (task.shift != 0) left = times(left, reduced(two_to(task.shift)));
  const std::uint64_t whole = times(a, b);
  const std::uint64_t right = (whole + times(quotient, reduced(task.modulus))) % divisor;
  run.tick();
  run.count(kCheckCycles, run.now() - start);
  // A wrong digit of Barrett's quotient keeps the equation, and shows only in the range.
  return left == right && product.value >= 0 && product.value < task.bound * task.modulus;
}

std::uint64_t ResidueCheck::area_ge() const {
  if (settings_.divisor == 0) return 0;
  const unsigned bits = std::bit_width(settings_.divisor);
  return register_ge(6 * std::uint64_t{bits}) + adder_ge(digit_ + bits) + multiplier_ge(bits, bits);
}

}  // namespace tandem::pk::walter
