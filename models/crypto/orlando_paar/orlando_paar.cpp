#include "models/crypto/orlando_paar/orlando_paar.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/base/gates.hpp"
#include "models/crypto/orlando_paar/multiplier.hpp"
#include "models/crypto/orlando_paar/polynomial_text.hpp"

namespace tandem {
namespace {

constexpr Counter kArea{kAreaCounter,
                        "Derived: the paper's 2 D m + 7 m gates and 3 m flip-flops for the "
                        "multiplier, its bound on the "
                        "squarer's XORs, m flip-flops each for the accumulator and the scalar, and "
                        "1.5 for a bit of the "
                        "operands' RAM. The controllers are left out."};
constexpr SourceType kMultiplierSource{
    "multiplier", 1.5e-12,
    "The multiplier's registers: A x^(D i), B as it is shifted, and the sum."};

std::uint64_t squarer_gates(const math::BinaryField& field) {
  const std::uint64_t m = field.degree();
  std::uint64_t low_terms = 0;
  std::uint64_t second = 0;
  for (unsigned power = 0; power < m; ++power) {
    if (!field.low_terms().bit(power)) continue;
    ++low_terms;
    second = power;
  }
  return low_terms == 2 ? (m + second + 1) / 2 : low_terms * (m - 1);
}

std::uint64_t area_of(const math::BinaryField& field, std::uint64_t digit, std::uint64_t operands) {
  const std::uint64_t m = field.degree();
  const Gates logic{
      .ands = digit * m, .xors = digit * m + 7 * m + squarer_gates(field), .flip_flops = 5 * m};
  return logic.equivalents() + 3 * operands * m / 2;  // A RAM's cell has six transistors.
}

const Declaration<OrlandoPaar> kOrlandoPaar(OrlandoPaar::declared({
    .name = "ecc.orlando-paar",
    .help = "The elliptic-curve processor of Orlando and Paar: a digit-serial multiplier and a "
            "one-cycle squarer, for one field. It has the commands and the driver of ecc.okada.",
    .ports = {},
    .registers = {&ecc::kBank},
    .counters = {kArea},
    .power = unit_power({kMultiplierSource}),
}));

}  // namespace

void OrlandoPaar::Settings::declare(ParameterBinder& binder) {
  binder.bind(digit, {.name = "digit",
                      .unit = Unit::kBits,
                      .help = "The paper's D: how much of one factor the multiplier takes in a "
                              "cycle. More than m is taken as m.",
                      .minimum = 1,
                      .maximum = math::Polynomial::kBits});
  binder.bind(polynomial,
              {.name = "polynomial",
               .unit = Unit::kText,
               .help = "The field that it is wired for, as a sum of powers or in hex. The default "
                       "is that of B-163 and K-163. DEGREE and POLYNOMIAL start with it, and "
                       "commands are refused while they differ."});
  binder.bind(operands, {.name = "operands",
                         .help = "The registers in its register file.",
                         .minimum = ecc::kWindowOperands,
                         .maximum = ecc::kFirstParameter});
  binder.bind(multiply_overhead,
              {.name = "multiply_overhead",
               .unit = Unit::kCycles,
               .help = "Added to a multiplication's steps, to load its factors and reduce the sum.",
               .maximum = 10000});
  processor.declare(binder);
}

OrlandoPaar::OrlandoPaar(const sc_core::sc_module_name& name, Environment environment,
                         const Settings& settings)
    : Processor(name, std::move(environment), settings.processor, hardware_of(checked(settings))),
      settings_(settings),
      field_(orlando_paar::read_polynomial(settings.polynomial)) {
  attach_bank();
  storage().degree = field_.degree();
  storage().polynomial = field_.low_terms();
}

OrlandoPaar::Hardware OrlandoPaar::hardware_of(const Settings& settings) {
  const math::BinaryField field = orlando_paar::read_polynomial(settings.polynomial);
  const unsigned digit = std::min(settings.digit, field.degree());
  return {.multiplier = std::make_unique<orlando_paar::Multiplier>(field, digit),
          .multiplier_source = kMultiplierSource,
          // With no overhead, the registers are loaded in the cycle of the first step.
          .multiplier_bits = 2 * (3 * field.degree() + digit),
          .max_degree = field.degree(),
          .operands = settings.operands,
          .area = {kArea, area_of(field, digit, settings.operands)}};
}

ecc::Timing OrlandoPaar::timing(unsigned degree) const {
  return {.multiplier_steps = (degree + settings_.digit - 1) / settings_.digit,
          .multiply_overhead = settings_.multiply_overhead,
          .add_cycles = 2,  // One brings an operand into the accumulator.
          .has_squarer = true,
          .has_accumulator = true};
}

std::optional<OrlandoPaar::Refusal> OrlandoPaar::check_field(const ecc::Storage& storage) const {
  if (storage.degree < 2 || storage.degree > ecc::kHighestDegree) {
    return Refusal{ecc::kBadDegree, fmt::format("a field of degree {}; set DEGREE to {}",
                                                storage.degree, field_.degree())};
  }
  if (storage.degree == field_.degree() && field_.element(storage.polynomial) == field_.low_terms())
    return std::nullopt;
  return Refusal{ecc::kBadField,
                 fmt::format(R"(a field that it is not wired for; set its `polynomial` to "{}")",
                             orlando_paar::as_text(storage.degree, storage.polynomial))};
}

}  // namespace tandem
