#include "models/crypto/pk/knezevic/knezevic.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/base/error.hpp"
#include "models/crypto/pk/front_end.hpp"

namespace tandem::pk::knezevic {
namespace {

const Offer<Knezevic> kOffer;

}  // namespace

Kind Knezevic::kind() {
  return {.name = "pk.knezevic",
          .help =
              "Knežević's digit-serial multipliers, which reduce by Montgomery's method, by "
              "Barrett's or by both at once. It has 4 operands.",
          .operations = {kMultiply},
          .area = "Derived: each lane's digit multipliers, adders and sum. A check adds its own.",
          .counters = {kProducts, kProductCycles, walter::kCheckCycles, kAlarms}};
}

void Knezevic::Settings::declare(ParameterBinder& binder) {
  binder.bind(method, {.name = "method",
                       .unit = Unit::kChoice,
                       .help = "One lane, or two that work from both ends of B, or three by "
                               "Karatsuba's identity, which need the `single` datapath.",
                       .choices = {"montgomery", "barrett", "bipartite", "tripartite"}});
  binder.bind(datapath,
              {.name = "datapath",
               .unit = Unit::kChoice,
               .help = "A lane's multipliers: one for the product and one for the reduction, with "
                       "the quotient's in a cycle of its own, or within theirs, or left out for "
                       "special moduli. Or a single one for all three.",
               .choices = {"short-path", "few-cycles", "special", "single"}});
  binder.bind(digit, {.name = "digit",
                      .unit = Unit::kBits,
                      .help = "What a multiplier takes of each factor: the thesis's w.",
                      .minimum = 2,
                      .maximum = 64});
  binder.bind(correction, {.name = "correction",
                           .unit = Unit::kChoice,
                           .help = "Whether the closing subtractions always take their time, or "
                                   "only when they are needed, which leaks.",
                           .choices = {"always", "as-needed"}});
  bind_max_length(binder, max_length);
  check.declare(binder);
}

Knezevic::Knezevic(const Settings& settings)
    : settings_(settings), check_(settings.check, settings.digit) {
  if (settings.method == Method::kTripartite && settings.datapath != Datapath::kSingle) {
    throw ParameterError("method",
                         R"(the tripartite multiplier has one multiplier in each lane; set )"
                         R"(datapath to "single")",
                         "datapath");
  }
}

Shape Knezevic::shape() const {
  const unsigned width = settings_.max_length;
  const unsigned digit = settings_.digit;
  unsigned lanes = has_barrett() && has_montgomery() ? 2 : 1;
  if (settings_.method == Method::kTripartite) lanes = 3;
  unsigned multipliers = is_special() ? 2 : 3;
  if (settings_.datapath == Datapath::kSingle) multipliers = 1;
  const std::uint64_t lane_ge = multipliers * multiplier_ge(digit, digit) +
                                2 * adder_ge(2 * std::uint64_t{digit}) +
                                register_ge(width + 3 * digit);
  return {.width = width,
          .operands = 4,
          .reciprocals = has_barrett() && !is_special() ? 1U : 0U,
          .reciprocal_bits = digit + 5,
          .datapath_ge = lanes * lane_ge + check_.area_ge(),
          .parts = {{"sum", width + 1},
                    {"second_sum", width + 1},
                    {"quotient", digit},
                    {"second_quotient", digit},
                    {"a", width},
                    {"b", width},
                    {"m", width}},
          .wires = 8 * digit};
}

unsigned Knezevic::low_digits(unsigned length) const {
  const unsigned digits = digits_in(length, settings_.digit);
  if (settings_.method == Method::kBipartite) return digits / 2;
  if (settings_.method == Method::kTripartite) return digits_in(digits, 2);
  return has_montgomery() ? digits : 0;
}

Shifts Knezevic::shifts(unsigned length) const {
  return {
      .product = low_digits(length) * settings_.digit,
      .reciprocal = has_barrett() && !is_special() ? reciprocal_shift(length, settings_.digit) : 0};
}

void Knezevic::check(const Storage& storage, const Command& command) const {
  require_length(storage.length, 2, settings_.max_length);
  const Number modulus = require_modulus(storage);
  const Shifts needed = shifts(storage.length);
  if (has_montgomery()) require_odd(modulus);
  if (has_barrett()) require_full_length(modulus, storage.length);
  if (is_special()) require_set(modulus, storage.length);
  if (needed.reciprocal != 0) require_reciprocal(modulus, storage, 0, needed.reciprocal);
  if (needed.product != 0 && !is_special()) require_inverse(modulus, storage);
  require_below(modulus, storage, command.a);
  require_below(modulus, storage, command.b);
}

void Knezevic::require_set(const Number& modulus, unsigned length) const {
  const unsigned digit = settings_.digit;
  const Sets sets(modulus, length, digit);
  std::string wanted;
  if (settings_.method == Method::kBipartite && !(sets.below_a_power && sets.ends_in_ones))
    wanted = fmt::format("whose top {} and low {} bits are ones", digit + 3, digit);
  if (settings_.method == Method::kBarrett && !(sets.below_a_power || sets.above_a_power))
    wanted = fmt::format("whose top {} bits are ones, or a one and then zeros", digit + 4);
  if (settings_.method == Method::kMontgomery && !(sets.ends_in_one || sets.ends_in_ones))
    wanted = fmt::format("that is 1 or -1 modulo 2^{}", digit);
  if (wanted.empty()) return;
  throw Refusal{kBadModulus, fmt::format("a modulus outside the set of its special datapath; use "
                                         "another `datapath`, or a modulus {}",
                                         wanted)};
}

void Knezevic::require_inverse(const Number& modulus, const Storage& storage) const {
  if (digit_of(digit_of(modulus, 0, 64) * storage.inverse + 1, 0, settings_.digit) == 0) return;
  throw Refusal{kBadConstant, "a wrong INVERSE; write -1 / MODULUS modulo 2^64"};
}

void Knezevic::execute(Run& run, const Command& command) {
  const Number a = run.read(command.a);
  const Number b = run.read(command.b);
  const Number modulus = run.read(kModulusPlace);
  run.write(command.to, check_.guard(run, {a, b, modulus, shifts(run.length()).product},
                                     [&] { return multiply(run, a, b); }));
  run.tick();
}

Product Knezevic::multiply(Run& run, const Number& a, const Number& b) const {
  const std::uint64_t start = run.now();
  Lanes lanes(run, settings_.datapath, settings_.digit, a, b);
  run.count(kProducts);
  if (has_barrett() && has_montgomery()) return multiply_in_parts(run, lanes);
  const Lanes::Share all{0, lanes.digits(), 0, lanes.digits()};
  Product product = has_barrett() ? lanes.barrett(all) : lanes.montgomery(all);
  run.count(kProductCycles, run.now() - start);
  // Just above a power of two, the quotient may be too high, by up to 2.
  lanes.correct(product, shifts(run.length()).product, has_barrett() && is_special() ? 2 : 1,
                settings_.correction == Correction::kAlways);
  return product;
}

Product Knezevic::multiply_in_parts(Run& run, Lanes& lanes) const {
  const bool three = settings_.method == Method::kTripartite;
  const bool always = settings_.correction == Correction::kAlways;
  const unsigned digits = lanes.digits();
  const unsigned cut = low_digits(run.length());
  const unsigned shift = cut * settings_.digit;
  const auto side_by_side = [&run](const auto&... works) {
    const std::uint64_t start = run.now();
    std::uint64_t end = start;
    ((run.move_to(start), works(), end = std::max(end, run.now())), ...);
    run.move_to(end);
    return end - start;
  };

  Product high;
  Product low;
  Number middle;
  run.count(kProductCycles,
            side_by_side([&] { high = lanes.barrett({three ? cut : 0, digits, cut, digits, 0}); },
                         [&] { low = lanes.montgomery({0, three ? cut : digits, 0, cut, 1}); },
                         [&] { middle = three ? lanes.middle(cut) : 0; }));
  side_by_side([&] { lanes.correct(high, 0, 1, always); },
               [&] { lanes.correct(low, shift, 1, always); });
  Product sum{lanes.add(high.value + middle, low.value), (high.quotient << shift) + low.quotient};
  lanes.correct(sum, shift, three ? 3 : 1, always);
  return sum;
}

}  // namespace tandem::pk::knezevic
