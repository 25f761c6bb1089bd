#include "models/crypto/pk/grossschaedl/grossschaedl.hpp"

#include <algorithm>
#include <array>

#include "models/crypto/pk/front_end.hpp"

namespace tandem::pk::grossschaedl {
namespace {

constexpr unsigned kOperandCount = 4;
// Each has one for each lane.
constexpr Place kAccumulatorPlace = kDatapathPlace;
constexpr Place kResultPlace = kAccumulatorPlace + kLanes;

const Offer<Grossschaedl> kOffer;

}  // namespace

/// The multiplier at work for one lane.
class Grossschaedl::Half {
 public:
  Half(const Grossschaedl& chip, Run& run, unsigned lane)
      : chip_(chip),
        run_(run),
        lane_(lane),
        word_(chip.settings_.word),
        bits_(chip.bits(run.length())),
        modulus_(Latch::stored(run, kModulusPlace + lane, run.length())),
        exponent_(Latch::stored(run, kExponentPlace + lane, chip.settings_.max_length)),
        reciprocal_(
            Latch::stored(run, kReciprocalPlace + lane,
                          reciprocal_bits(run.length(), chip.shifts(run.length()).reciprocal))) {}

  /// The factors and the product are below twice the modulus.
  Number multiply(const Number& a, const Number& b) {
    const Number modulus = modulus_.get();
    return chip_.check_.guard(run_, {a, b, modulus, 0, 2}, [&] { return fast_product(a, b); });
  }

  Number power(const Number& base) {
    const auto bit = [this](unsigned index) { return bit_test(exponent_.get(), index); };
    unsigned index = run_.storage().exponent_length - 1;
    Latch result(run_, kResultPlace + lane_, run_.length() + 1, bit(index) ? base : 1);
    while (index-- > 0 && run_.may_go_on()) {
      const Number factor = result.get();
      result.set(multiply(factor, factor));
      if (bit(index)) result.set(multiply(Number(result.get()), base));
    }
    return result.get();
  }

  /// The one subtraction, at the very end. It takes its time whether it is needed or not.
  Number corrected(const Number& value) {
    run_.stream(value, word_, bits_ / word_);
    run_.tick(bits_ / word_);
    return value >= modulus_.get() ? value - modulus_.get() : value;
  }

 private:
  /// The paper's FastMM.
  Product fast_product(const Number& a, const Number& b) {
    const std::uint64_t start = run_.now();
    // Each product waits for the words of the one before to leave the pipeline.
    const unsigned waits = chip_.settings_.pipeline_cycles;
    const Number whole = accumulate(0, a, b, waits / 3);
    const Number top = low_bits(whole >> (bits_ - 3 * word_), bits_);
    const Number quotient =
        low_bits(accumulate(0, reciprocal_.get(), top, waits / 3) >> bits_, bits_);
    const Number rest = accumulate(low_bits(whole, bits_), two_to(bits_) - modulus_.get(), quotient,
                                   waits - waits / 3 * 2);
    run_.count(kProducts);
    run_.count(kProductCycles, run_.now() - start);
    return {low_bits(rest, bits_), -quotient};
  }

  /// addend + parallel * serial, with a word of `serial` in each cycle.
  Number accumulate(const Number& addend, const Number& parallel, const Number& serial,
                    unsigned wait) {
    const unsigned words = bits_ / word_;
    if (!run_.watched(words + wait)) {
      run_.tick(words + wait);
      return addend + parallel * serial;
    }
    Latch accumulator(run_, kAccumulatorPlace + lane_, bits_, addend);
    Number low;
    for (unsigned i = 0; i < words; ++i) {
      const Number sum = accumulator.get() + parallel * digit_of(serial, i, word_);
      low |= Number(digit_of(sum, 0, word_)) << i * word_;
      accumulator.set(sum >> word_);
      run_.tick();
    }
    run_.tick(wait);
    return accumulator.get() << bits_ | low;
  }

  const Grossschaedl& chip_;
  Run& run_;
  unsigned lane_;
  unsigned word_;
  unsigned bits_;
  Latch modulus_;
  Latch exponent_;
  Latch reciprocal_;
};

Kind Grossschaedl::kind() {
  return {.name = "pk.grossschaedl",
          .help =
              "Großschädl's RSA chip, which reduces by Barrett's method. A pair may have half of "
              "max_length. It has 4 operands.",
          .operations = {kMultiply, kPower, kPowerPair},
          .area =
              "Derived: a multiplier of (n + 2 w) x w bits, and four registers as long. A check "
              "adds its own.",
          .counters = {kProducts, kProductCycles, walter::kCheckCycles, kAlarms}};
}

void Grossschaedl::Settings::declare(ParameterBinder& binder) {
  binder.bind(word, {.name = "word",
                     .unit = Unit::kBits,
                     .help = "What the multiplier takes in a cycle: the paper's w.",
                     .minimum = 4,
                     .maximum = 64});
  binder.bind(pipeline_cycles,
              {.name = "pipeline_cycles",
               .unit = Unit::kCycles,
               .help = "How long a modular product waits for the pipeline in all. The default is "
                       "calibrated to the paper's 227 cycles.",
               .maximum = 1000});
  bind_max_length(binder, max_length);
  check.declare(binder);
}

Grossschaedl::Grossschaedl(const Settings& settings)
    : settings_(settings), check_(settings.check, settings.word) {}

Shape Grossschaedl::shape() const {
  const unsigned wide = bits(settings_.max_length);
  return {
      .width = settings_.max_length,
      .operands = kOperandCount,
      .moduli = kLanes,
      .exponents = kLanes,
      .reciprocals = kLanes,
      .reciprocal_bits = wide,
      .datapath_ge = multiplier_ge(wide, settings_.word) + 4 * register_ge(wide) + check_.area_ge(),
      .parts = {{"accumulator0", wide},
                {"accumulator1", wide},
                {"result0", settings_.max_length + 1},
                {"result1", settings_.max_length + 1}}};
}

void Grossschaedl::check(const Storage& storage, const Command& command) const {
  const unsigned lanes = command.is(kPowerPair) ? kLanes : 1;
  require_length(storage.length, 2, settings_.max_length / lanes);
  if (!command.is(kMultiply)) require_exponent_length(storage, settings_.max_length);
  require_operands(std::max(command.to, command.a), lanes, kOperandCount);
  for (unsigned lane = 0; lane < lanes; ++lane) {
    const Number modulus = require_modulus(storage, lane);
    // The reciprocal of a shorter one could overflow its register.
    require_full_length(modulus, storage.length);
    require_reciprocal(modulus, storage, lane, shifts(storage.length).reciprocal);
    require_below(modulus, storage, command.a + lane);
    if (command.is(kMultiply)) require_below(modulus, storage, command.b);
  }
}

void Grossschaedl::execute(Run& run, const Command& command) {
  const unsigned lanes = command.is(kPowerPair) ? kLanes : 1;
  const std::uint64_t start = run.now();
  // Both halves take up their numbers before either has run.
  std::array halves{Half(*this, run, 0), Half(*this, run, 1)};
  std::array values{run.read(command.a), run.read(command.a + lanes - 1)};
  std::uint64_t end = start;
  for (unsigned lane = 0; lane < lanes; ++lane) {
    run.move_to(start);
    Half& half = halves[lane];
    values[lane] =
        half.corrected(command.is(kMultiply) ? half.multiply(values[lane], run.read(command.b))
                                             : half.power(values[lane]));
    end = std::max(end, run.now());
  }
  run.move_to(end);
  for (unsigned lane = 0; lane < lanes; ++lane) run.write(command.to + lane, values[lane]);
  run.tick();
}

}  // namespace tandem::pk::grossschaedl
