#include "models/crypto/pk/koppermann/x25519.hpp"

#include <algorithm>

#include "models/crypto/pk/front_end.hpp"
#include "models/crypto/pk/koppermann/counters.hpp"
#include "models/crypto/pk/koppermann/pipe.hpp"
#include "models/crypto/pk/koppermann/tiling.hpp"

namespace tandem::pk::koppermann {
namespace {

constexpr unsigned kCurveBits = 255;

constexpr NamedValue kX25519Ladder{"X25519", 40,
                                   "TO = X25519(EXPONENT, A) as in RFC 7748, which clamps the one "
                                   "and masks the other. B randomises "
                                   "the coordinates, and must not be 0 modulo 2^255 - 19."};

const Offer<X25519> kOfferOfX25519;

struct Projective {
  Value x;
  Value z;
};

class CurveUnits {
 public:
  explicit CurveUnits(Run& run)
      : multiplier(run, field, kDatapathPlace, 8),
        scaler(run, field, kDatapathPlace + 1, 3),
        adder(run, field, kDatapathPlace + 2, 2),
        subtractor(run, field, kDatapathPlace + 3, 2) {}

  /// Doubles `first`, and adds it to `second`. The order is that of the thesis's Table 4.1.
  void step(Projective& first, Projective& second, const Projective& difference) {
    const Value sum = adder.add(first.x, first.z);
    const Value gap = subtractor.subtract(first.x, first.z);
    const Value second_sum = adder.add(second.x, second.z);
    const Value second_gap = subtractor.subtract(second.x, second.z);
    const Value sum_squared = multiplier.square(sum);
    const Value crossed = multiplier.multiply(second_gap, sum);
    const Value other_crossed = multiplier.multiply(second_sum, gap);
    const Value gap_squared = multiplier.square(gap);
    const Value plus = adder.add(crossed, other_crossed);
    const Value minus = subtractor.subtract(crossed, other_crossed);
    const Value four_xz = subtractor.subtract(sum_squared, gap_squared);
    first.x = multiplier.multiply(sum_squared, gap_squared);
    const Value minus_squared = multiplier.square(minus);
    const Value plus_squared = multiplier.square(plus);
    first.z = multiplier.multiply(four_xz, adder.add(gap_squared, scaler.scale(four_xz, 121666)));
    second.z = multiplier.multiply(difference.x, minus_squared);
    second.x = multiplier.multiply(difference.z, plus_squared);
  }

  /// z^(2^255 - 21), in 254 squarings and 11 products. `ones_n` is z^(2^n - 1).
  Value inverse(const Value& z) {
    const auto join = [this](const Value& high, unsigned places, const Value& low) {
      return multiplier.multiply(multiplier.square(high, places), low);
    };
    const Value second = multiplier.square(z);
    const Value ninth = join(second, 2, z);
    const Value eleventh = multiplier.multiply(ninth, second);
    const Value ones_5 = join(eleventh, 1, ninth);
    const Value ones_10 = join(ones_5, 5, ones_5);
    const Value ones_20 = join(ones_10, 10, ones_10);
    const Value ones_50 = join(join(ones_20, 20, ones_20), 10, ones_10);
    const Value ones_100 = join(ones_50, 50, ones_50);
    const Value ones_250 = join(join(ones_100, 100, ones_100), 50, ones_50);
    return join(ones_250, 5, eleventh);
  }

  const Field field{kCurveBits, 19};
  Pipe multiplier;
  Pipe scaler;
  Pipe adder;
  Pipe subtractor;
};

}  // namespace

Kind X25519::kind() {
  return {.name = "pk.x25519",
          .help = "Koppermann's X25519 core, with randomised coordinates. It has 4 operands.",
          .operations = {kX25519Ladder},
          .area =
              "Derived: a tiled multiplier, one for the constant, two modular adders and twelve "
              "registers, as standard cells.",
          .counters = {kSteps, kStepCycles, kLadderCycles, kInversionCycles}};
}

void X25519::Settings::declare(ParameterBinder& binder) {
  binder.bind(ladder_overhead, {.name = "ladder_overhead",
                                .unit = Unit::kCycles,
                                .help = "Added to the ladder. The default is calibrated to the "
                                        "thesis's Table 4.2, like the next.",
                                .maximum = 10000});
  binder.bind(inversion_overhead, {.name = "inversion_overhead",
                                   .unit = Unit::kCycles,
                                   .help = "Added to the inversion.",
                                   .maximum = 10000});
}

Shape X25519::shape() const {
  constexpr std::uint64_t kBits = kCurveBits;
  return {.width = kCurveBits,
          .operands = 4,
          .moduli = 0,
          .exponents = 1,
          .datapath_ge = Tiling(kCurveBits, 24, 17).area_ge() + multiplier_ge(kBits, 17) +
                         adder_ge(6 * kBits) + register_ge((12 + 7) * kBits),
          .parts = {{"multiplier", kCurveBits},
                    {"scaler", kCurveBits},
                    {"adder", kCurveBits},
                    {"subtractor", kCurveBits}}};
}

void X25519::check(const Storage& storage, const Command& command) const {
  if (Field(kCurveBits, 19).reduced(storage.number(command.b, kCurveBits)) != 0) return;
  throw Refusal{kBadValue, "a B of 0 modulo 2^255 - 19, which would give 0; draw it at random"};
}

void X25519::execute(Run& run, const Command& command) {
  const std::uint64_t start = run.now();
  CurveUnits units(run);
  const std::uint64_t loaded = start + settings_.ladder_overhead;
  const Value u{run.storage().number(command.a, kCurveBits), loaded};
  const Value lambda{run.storage().number(command.b, kCurveBits), loaded};
  const Projective point{units.multiplier.multiply(lambda, u), lambda};
  Projective first{lambda, {0, loaded}};
  Projective second = point;

  // A swap takes no time, but its multiplexers wait for all four.
  const auto swap_if = [&](const auto& wanted) {
    const std::uint64_t now =
        std::max({first.x.ready, first.z.ready, second.x.ready, second.z.ready});
    first.x.ready = first.z.ready = second.x.ready = second.z.ready = now;
    run.move_to(now);
    if (wanted()) std::swap(first, second);
    return now;
  };
  bool swapped = false;
  for (unsigned index = kCurveBits; index-- > 0;) {
    const std::uint64_t began = swap_if([&] {
      const bool bit =
          index == kCurveBits - 1 || (index >= 3 && run.storage().bit(kExponentPlace, index));
      return std::exchange(swapped, bit) != bit;
    });
    units.step(first, second, point);
    run.count(kSteps);
    run.count(kStepCycles, second.x.ready - began);
  }
  const std::uint64_t climbed = swap_if([&] { return swapped; });
  run.count(kLadderCycles, climbed - start);

  first.z.ready += settings_.inversion_overhead;
  const Value result = units.multiplier.multiply(first.x, units.inverse(first.z));
  run.count(kInversionCycles, result.ready - climbed);
  for (Pipe* pipe : {&units.multiplier, &units.scaler, &units.adder, &units.subtractor})
    pipe->report();
  run.move_to(result.ready - 1);
  run.write(command.to, result.number, kCurveBits);
  run.tick();
}

}  // namespace tandem::pk::koppermann
