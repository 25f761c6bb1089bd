#include "models/crypto/pk/koppermann/kummer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "models/crypto/pk/front_end.hpp"
#include "models/crypto/pk/koppermann/counters.hpp"
#include "models/crypto/pk/koppermann/pipe.hpp"
#include "models/crypto/pk/koppermann/tiling.hpp"

namespace tandem::pk::koppermann {
namespace {

constexpr unsigned kSurfaceBits = 127;
/// A wrapped point is three elements, 128 bits apart.
constexpr unsigned kElementStride = 128;
constexpr unsigned kWrappedBits = 3 * kElementStride;
constexpr unsigned kScalarBits = 251;
constexpr unsigned kSurfaceOperands = 4;
/// The second lane's ladder runs so far behind the first's: the thesis's Table 6.4.
constexpr unsigned kLaneLag = 11;

constexpr NamedValue kKummerLadder{
    "KUMMER", 41,
    "TO = the low 251 bits of EXPONENT times A. A point is x/y, x/z and x/t, from bits 0, 128 and "
    "256, each from 1 to 2^127 - 2."};
constexpr NamedValue kKummerLadderPair{
    "KUMMER_PAIR", 42,
    "KUMMER, and in the same time the same from A + 1 to TO + 1 in the second lane."};

const Offer<Kummer> kOfferOfKummer;

enum Coordinate : std::uint8_t { kX, kY, kZ, kT };
using Point = std::array<Value, 4>;
using Wrapped = std::array<Value, 3>;

constexpr std::array kIdentity{-11, 22, 19, 3};
/// In proportion to the reciprocals of the identity's coordinates, and of their Hadamard transform.
constexpr std::array kOverIdentity{114, -57, -66, -418};
constexpr std::array kOverDual{-833, 2499, 1617, 561};

Number element_of(const Storage& storage, Place operand, unsigned index) {
  return low_bits(storage.number(operand, kWrappedBits) >> index * kElementStride, kElementStride);
}

struct Ladder {
  Wrapped difference;
  Point first{};
  Point second{};
  bool swapped = false;

  /// The cycle by which all of both points is ready.
  std::uint64_t ready() const {
    return std::max(std::ranges::max(first, {}, &Value::ready).ready,
                    std::ranges::max(second, {}, &Value::ready).ready);
  }
  void hold_until(std::uint64_t cycle) {
    for (unsigned i = kX; i <= kT; ++i) first[i].ready = second[i].ready = cycle;
  }
  void follow(bool bit) {
    if (std::exchange(swapped, bit) != bit) std::swap(first, second);
  }
};

class SurfaceUnits {
 public:
  explicit SurfaceUnits(Run& run)
      : multiplier_(run, field_, kDatapathPlace, 7),
        scaler_(run, field_, kDatapathPlace + 1, 4),
        adders_{Pipe(run, field_, kDatapathPlace + 2, 2), Pipe(run, field_, kDatapathPlace + 3, 2)},
        subtractors_{Pipe(run, field_, kDatapathPlace + 4, 2),
                     Pipe(run, field_, kDatapathPlace + 5, 2)} {}

  Ladder unwrap(const Wrapped& point) {
    Ladder ladder{point};
    for (unsigned i = kX; i <= kT; ++i)
      ladder.first[i] = {field_.reduced(field_.prime() + kIdentity[i]), 0, point[0].idle};
    ladder.second[kT] = multiplier_.multiply(point[0], point[1]);
    ladder.second[kY] = multiplier_.multiply(point[1], point[2]);
    ladder.second[kZ] = multiplier_.multiply(point[0], point[2]);
    ladder.second[kX] = multiplier_.multiply(ladder.second[kT], point[2]);
    return ladder;
  }

  /// Doubles the first point, and adds it to the second. The order is that of Table 6.4.
  void step(Ladder& ladder) {
    const Point first = hadamard(ladder.first);
    const Point second = hadamard(ladder.second);
    Point doubled;
    Point sum;
    const auto scaled_product = [&](const Point& other, Coordinate i) {
      return scaler_.scale(multiplier_.multiply(first[i], other[i]), kOverDual[i]);
    };
    doubled[kY] = scaled_product(first, kY);
    for (const Coordinate i : {kY, kZ, kT, kX}) sum[i] = scaled_product(second, i);
    for (const Coordinate i : {kZ, kT, kX}) doubled[i] = scaled_product(first, i);

    sum = hadamard(sum);
    doubled = hadamard(doubled);
    for (const Coordinate i : {kY, kZ, kT}) sum[i] = multiplier_.square(sum[i]);
    for (const Coordinate i : {kY, kZ, kT, kX})
      ladder.first[i] = scaler_.scale(multiplier_.square(doubled[i]), kOverIdentity[i]);
    for (const Coordinate i : {kY, kZ, kT})
      ladder.second[i] = multiplier_.multiply(sum[i], ladder.difference[i - kY]);
    ladder.second[kX] = multiplier_.square(sum[kX]);
    // They pass through the register file.
    ladder.hold_until(ladder.ready() + 1);
  }

  Wrapped wrap(const Point& point, std::uint64_t& inversion_cycles) {
    const Value yz = multiplier_.multiply(point[kY], point[kZ]);
    const Value yzt = multiplier_.multiply(yz, point[kT]);
    const Value inverted = inverse(yzt);
    inversion_cycles = inverted.ready - yzt.ready;
    const Value x_over_yzt = multiplier_.multiply(point[kX], inverted);
    const Value x_over_yz = multiplier_.multiply(x_over_yzt, point[kT]);
    return {multiplier_.multiply(x_over_yz, point[kZ]), multiplier_.multiply(x_over_yz, point[kY]),
            multiplier_.multiply(yz, x_over_yzt)};
  }

  void report() {
    for (Pipe* pipe : {&multiplier_, &scaler_, &adders_.front(), &adders_.back(),
                       &subtractors_.front(), &subtractors_.back()})
      pipe->report();
  }

 private:
  /// Two rounds through the four adders, which begin together.
  Point hadamard(Point point) {
    const std::uint64_t ready = std::ranges::max(point, {}, &Value::ready).ready;
    for (Value& coordinate : point) coordinate.ready = ready;
    const Value xy = adders_[0].add(point[kX], point[kY]);
    const Value zt = adders_[1].add(point[kZ], point[kT]);
    const Value x_y = subtractors_[0].subtract(point[kX], point[kY]);
    const Value z_t = subtractors_[1].subtract(point[kZ], point[kT]);
    return {adders_[0].add(xy, zt), subtractors_[0].subtract(xy, zt), adders_[1].add(x_y, z_t),
            subtractors_[1].subtract(x_y, z_t)};
  }

  /// z^(2^127 - 3), in 126 squarings and 10 products. `ones_n` is z^(2^n - 1).
  Value inverse(const Value& z) {
    const auto join = [this](const Value& high, unsigned places, const Value& low) {
      return multiplier_.multiply(multiplier_.square(high, places), low);
    };
    const Value ones_2 = join(z, 1, z);
    const Value ones_5 = join(join(ones_2, 2, ones_2), 1, z);
    const Value ones_10 = join(ones_5, 5, ones_5);
    const Value ones_20 = join(ones_10, 10, ones_10);
    const Value ones_40 = join(ones_20, 20, ones_20);
    const Value ones_120 = join(join(ones_40, 40, ones_40), 40, ones_40);
    return join(join(ones_120, 5, ones_5), 2, z);
  }

  const Field field_{kSurfaceBits, 1};
  Pipe multiplier_;
  Pipe scaler_;
  std::array<Pipe, 2> adders_;
  std::array<Pipe, 2> subtractors_;
};

unsigned lanes_of(const Command& command) { return command.is(kKummerLadderPair) ? kLanes : 1; }

}  // namespace

Kind Kummer::kind() {
  return {.name = "pk.kummer",
          .help =
              "Koppermann's core for Diffie-Hellman on the Kummer surface of Gaudry and Schost's "
              "curve, with two lanes. It has 4 operands.",
          .operations = {kKummerLadder, kKummerLadderPair},
          .area =
              "Derived: a tiled multiplier, one for constants, four modular adders and sixteen "
              "registers, as standard cells.",
          .counters = {kSteps, kStepCycles, kLadderCycles, kInversionCycles}};
}

Shape Kummer::shape() const {
  constexpr std::uint64_t kBits = kSurfaceBits;
  return {.width = kWrappedBits,
          .operands = kSurfaceOperands,
          .moduli = 0,
          .exponents = kLanes,
          .datapath_ge = Tiling(kSurfaceBits, 24, 17).area_ge() + multiplier_ge(kBits, 12) +
                         adder_ge(10 * kBits) + register_ge((16 + 12) * kBits),
          .parts = {{"multiplier", kSurfaceBits},
                    {"scaler", kSurfaceBits},
                    {"adder0", kSurfaceBits},
                    {"adder1", kSurfaceBits},
                    {"subtractor0", kSurfaceBits},
                    {"subtractor1", kSurfaceBits}}};
}

void Kummer::check(const Storage& storage, const Command& command) const {
  require_operands(std::max(command.to, command.a), lanes_of(command), kSurfaceOperands);
  for (Place operand = command.a; operand < command.a + lanes_of(command); ++operand) {
    for (unsigned i = 0; i < 3; ++i) {
      const Number element = element_of(storage, operand, i);
      if (element != 0 && element < two_to(kSurfaceBits) - 1) continue;
      throw Refusal{kBadValue, fmt::format("operand {}, whose element at bit {} is not from 1 to "
                                           "2^127 - 2; give a wrapped point",
                                           operand, i * kElementStride)};
    }
  }
}

void Kummer::execute(Run& run, const Command& command) {
  const std::uint64_t start = run.now();
  const unsigned lanes = lanes_of(command);
  SurfaceUnits units(run);
  std::array<Ladder, kLanes> ladders;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    for (unsigned i = 0; i < 3; ++i) {
      ladders[lane].difference[i] =
          lane < lanes ? Value{element_of(run.storage(), command.a + lane, i), start}
                       : Value{0, start, true};
    }
  }
  for (Ladder& ladder : ladders) ladder = units.unwrap(ladder.difference);

  const std::uint64_t unwrapped = ladders.back().ready();
  ladders[0].hold_until(unwrapped);
  ladders[1].hold_until(unwrapped + kLaneLag);
  for (unsigned index = kScalarBits; index-- > 0;) {
    const std::uint64_t began = ladders[0].ready();
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      run.move_to(ladders[lane].ready());
      ladders[lane].follow(run.storage().bit(kExponentPlace + lane, index));
      units.step(ladders[lane]);
    }
    run.count(kSteps);
    run.count(kStepCycles, ladders[0].ready() - began);
  }
  std::uint64_t end = ladders[1].ready();
  run.count(kLadderCycles, end - unwrapped);

  std::array<Number, kLanes> results;
  const std::uint64_t climbed = end;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    ladders[lane].follow(false);
    ladders[lane].hold_until(climbed);
    std::uint64_t inversion_cycles = 0;
    const Wrapped wrapped = units.wrap(ladders[lane].first, inversion_cycles);
    if (lane == 0) run.count(kInversionCycles, inversion_cycles);
    for (unsigned i = 0; i < 3; ++i) {
      results[lane] |= wrapped[i].number << i * kElementStride;
      end = std::max(end, wrapped[i].ready);
    }
  }
  units.report();
  run.move_to(end - 1);
  for (unsigned lane = 0; lane < lanes; ++lane)
    run.write(command.to + lane, results[lane], kWrappedBits);
  run.tick();
}

}  // namespace tandem::pk::koppermann
