#include "models/crypto/okada/okada.hpp"

#include <fmt/core.h>

#include "models/base/error.hpp"
#include "models/base/gates.hpp"
#include "models/crypto/okada/multiplier.hpp"

namespace tandem {
namespace {

constexpr Counter kArea{kAreaCounter,
                        "Derived: Okada's 2 w1 w2 ANDs, as many XORs and 3 (w1 + w2) flip-flops, "
                        "and 18 registers of max_degree flip-flops. The sequencer is left out."};
constexpr SourceType kMultiplierSource{"multiplier", 1.5e-12,
                                       "The multiplier's registers: R, UC, E and the digit of B."};

std::uint64_t area_of(const Okada::Settings& settings) {
  const std::uint64_t w1 = settings.w1;
  const std::uint64_t w2 = settings.w2;
  // With the polynomial and the scalar.
  constexpr std::uint64_t kRegisters = ecc::kWindowOperands + 2;
  return Gates{.ands = 2 * w1 * w2,
               .xors = 2 * w1 * w2,
               .flip_flops = 3 * (w1 + w2) + kRegisters * settings.max_degree}
      .equivalents();
}

const Declaration<Okada> kOkada(Okada::declared({
    .name = "ecc.okada",
    .help =
        "A GF(2^m) and elliptic-curve coprocessor with the w1 x w2 multiplier of Okada et al., for "
        "any irreducible polynomial up to 571 bits.",
    .ports = {},
    .counters = {kArea},
    .power = unit_power({kMultiplierSource}),
}));

}  // namespace

void Okada::Settings::declare(ParameterBinder& binder) {
  binder.bind(w1, {.name = "w1",
                   .unit = Unit::kBits,
                   .help = "The block of one factor that the multiplier takes in a cycle.",
                   .minimum = 1,
                   .maximum = okada::Multiplier::kWidest});
  binder.bind(w2, {.name = "w2",
                   .unit = Unit::kBits,
                   .help = "The digit of the other factor that it takes in a cycle; at most w1.",
                   .minimum = 1,
                   .maximum = okada::Multiplier::kWidest});
  binder.bind(max_degree, {.name = "max_degree",
                           .unit = Unit::kBits,
                           .help = "The highest DEGREE, for which its registers are sized.",
                           .minimum = 2,
                           .maximum = ecc::kHighestDegree});
  binder.bind(multiply_overhead, {.name = "multiply_overhead",
                                  .unit = Unit::kCycles,
                                  .help = "A multiplication's input and output: the paper's beta.",
                                  .maximum = 10000});
  binder.bind(add_cycles, {.name = "add_cycles",
                           .unit = Unit::kCycles,
                           .help = "An addition, move or test of operands.",
                           .minimum = 1,
                           .maximum = 10000});
  binder.bind(sequencer_overhead, {.name = "sequencer_overhead",
                                   .unit = Unit::kCycles,
                                   .help = "Added to every operation on the datapath.",
                                   .maximum = 10000});
  processor.declare(binder);
}

Okada::Okada(const sc_core::sc_module_name& name, Environment environment, const Settings& settings)
    : Processor(name, std::move(environment), settings.processor, hardware_of(checked(settings))),
      settings_(settings) {}

Okada::Hardware Okada::hardware_of(const Settings& settings) {
  if (settings.w2 > settings.w1) {
    throw ParameterError("w2",
                         fmt::format("w2 is {} and exceeds w1, which is {}; use a w2 of at most w1",
                                     settings.w2, settings.w1),
                         "w1");
  }
  return {.multiplier = std::make_unique<okada::Multiplier>(settings.w1, settings.w2),
          .multiplier_source = kMultiplierSource,
          // With no overhead, R is cleared in the cycle of the first step.
          .multiplier_bits = settings.max_degree + 2 * settings.w1 + 3 * settings.w2,
          .max_degree = settings.max_degree,
          .operands = ecc::kWindowOperands,
          .area = {kArea, area_of(settings)}};
}

ecc::Timing Okada::timing(unsigned degree) const {
  const okada::Shape shape{.w1 = settings_.w1, .w2 = settings_.w2, .degree = degree};
  return {.multiplier_steps = shape.blocks() * shape.digits(),
          .multiply_overhead = settings_.multiply_overhead,
          .add_cycles = settings_.add_cycles,
          .sequencer_overhead = settings_.sequencer_overhead,
          .excess = shape.excess(),
          .halving_cycles = shape.blocks()};
}

std::optional<Okada::Refusal> Okada::check_field(const ecc::Storage& storage) const {
  if (storage.degree >= 2 && storage.degree <= settings_.max_degree) return std::nullopt;
  const bool would_fit = storage.degree >= 2 && storage.degree <= ecc::kHighestDegree;
  return Refusal{ecc::kBadDegree,
                 fmt::format("a field of degree {}; {}", storage.degree,
                             would_fit ? "raise its `max_degree` to that"
                                       : "set DEGREE to a number from 2 to 571 first")};
}

}  // namespace tandem
