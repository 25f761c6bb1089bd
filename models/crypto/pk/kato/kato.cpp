#include "models/crypto/pk/kato/kato.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "models/crypto/pk/front_end.hpp"
#include "models/crypto/pk/host.hpp"

namespace tandem::pk::kato {
namespace {

constexpr unsigned kOperandCount = 4;
constexpr unsigned kDigit = 16;
constexpr unsigned kPublishedLength = 1024;
// One for each lane, and then one for each multiplier.
constexpr Place kResultPlace = kDatapathPlace;
constexpr Place kBasePlace = kResultPlace + kLanes;
constexpr Place kAccumulatorPlace = kBasePlace + kLanes;

constexpr Counter kSlots{"slots", "Turns in which its multipliers worked side by side."};

const Offer<Kato> kOffer;

}  // namespace

Kind Kato::kind() {
  return {.name = "pk.kato",
          .help =
              "Two exponentiations at once, on the three shared multipliers of Kato et al. or on "
              "two classical circuits. It takes any modulus, and has 4 operands.",
          .operations = {kMultiply, kPower, kPowerPair},
          .area =
              "Derived: for each multiplier, two of 16 x 16 bits and an accumulator. A lane "
              "works in two of the operands.",
          .counters = {kProducts, kProductCycles, kSlots},
          .reports_work = true};
}

void Kato::Settings::declare(ParameterBinder& binder) {
  binder.bind(circuit, {.name = "circuit",
                        .unit = Unit::kChoice,
                        .help = "Three multipliers behind one queue, or for each lane two that go "
                                "from the lowest bit up, or one that goes from the top down.",
                        .choices = {"shared", "right-to-left", "left-to-right"}});
  binder.bind(idle, {.name = "idle",
                     .unit = Unit::kChoice,
                     .help = "What a multiplier does in place of a product that is not needed.",
                     .choices = {"rest", "dummy"}});
  binder.bind(product_cycles,
              {.name = "product_cycles",
               .unit = Unit::kCycles,
               .help = "A product of 1,024 bits; other lengths take their share of it. The default "
                       "is calibrated to the paper's Table 2.",
               .minimum = 64,
               .maximum = 100'000});
  binder.bind(start_cycles, {.name = "start_cycles",
                             .unit = Unit::kCycles,
                             .help = "Added to each exponentiation.",
                             .maximum = 100'000});
  bind_max_length(binder, max_length);
}

Shape Kato::shape() const {
  const unsigned width = settings_.max_length;
  const unsigned multipliers = multipliers_of(settings_.circuit);
  std::vector<Upsettable::Part> parts{
      {"result0", width}, {"result1", width}, {"base0", width}, {"base1", width}};
  for (unsigned i = 0; i < multipliers; ++i)
    parts.push_back({fmt::format("accumulator{}", i), width});
  return {.width = width,
          .operands = kOperandCount,
          .moduli = kLanes,
          .exponents = kLanes,
          .datapath_ge = multipliers * (2 * multiplier_ge(kDigit, kDigit) + register_ge(width)),
          .parts = std::move(parts),
          .wires = multipliers * kDigit};
}

void Kato::check(const Storage& storage, const Command& command) const {
  const unsigned lanes = command.is(kPowerPair) ? kLanes : 1;
  require_length(storage.length, 2, settings_.max_length);
  if (!command.is(kMultiply)) require_exponent_length(storage, settings_.max_length);
  require_operands(std::max(command.to, command.a), lanes, kOperandCount);
  for (unsigned lane = 0; lane < lanes; ++lane) {
    const Number modulus = require_modulus(storage, lane);
    require_below(modulus, storage, command.a + lane);
    if (command.is(kMultiply)) require_below(modulus, storage, command.b);
  }
}

void Kato::execute(Run& run, const Command& command) {
  std::vector values{run.read(command.a)};
  if (command.is(kPowerPair)) values.push_back(run.read(command.a + 1));
  if (command.is(kMultiply)) {
    values[0] = multiply(run, 0, values[0], run.read(command.b), run.read(kModulusPlace));
    run.count(kSlots);
  } else {
    run.tick(settings_.start_cycles);
    if (!raise_unwatched(run, values)) raise(run, values);
  }
  for (unsigned lane = 0; lane < values.size(); ++lane) run.write(command.to + lane, values[lane]);
  run.tick();
}

unsigned Kato::slot_cycles(unsigned length) const {
  return std::max(digits_in(settings_.product_cycles * length, kPublishedLength),
                  digits_in(length, kDigit));
}

Schedule Kato::schedule(Run& run, unsigned lanes) const {
  return {settings_.circuit, settings_.idle == Idle::kDummy, lanes, run.storage().exponent_length,
          [&run](unsigned lane, unsigned position) {
            return run.storage().bit(kExponentPlace + lane, position);
          }};
}

Number Kato::multiply(Run& run, unsigned multiplier, const Number& a, const Number& b,
                      const Number& modulus) const {
  const std::uint64_t start = run.now();
  const unsigned cycles = slot_cycles(run.length());
  run.count(kProducts);
  run.count(kProductCycles, cycles);
  const auto reduced = [&modulus](const Number& number) {
    return modulus == 0 ? modulus : number % modulus;  // Only an upset makes it 0.
  };
  if (!run.watched(cycles)) {
    run.tick(cycles);
    return reduced(a * b);
  }
  run.work(kDigit, cycles);
  // The paper says only that it reduces after each partial product. These share the slot evenly.
  const unsigned digits = digits_in(run.length(), kDigit);
  const unsigned each = std::min(cycles / digits, digits);
  Latch accumulator(run, kAccumulatorPlace + multiplier, run.length());
  for (unsigned done = 1; done <= digits; ++done) {
    Number sum = reduced((accumulator.get() << kDigit) + a * digit_of(b, digits - done, kDigit));
    if (each == digits) {
      accumulator.set_by_digits(std::move(sum), kDigit, digits);
    } else {
      accumulator.set(std::move(sum));
    }
    run.move_to(start + std::uint64_t{cycles} * done / digits);
  }
  return accumulator.get();
}

bool Kato::raise_unwatched(Run& run, std::span<Number> values) const {
  const auto lanes = static_cast<unsigned>(values.size());
  std::uint64_t slots = 0;
  std::uint64_t products = 0;
  Schedule dry = schedule(run, lanes);
  while (const std::size_t jobs = dry.next_slot().size()) {
    ++slots;
    products += jobs;
  }
  const std::uint64_t cycles = slot_cycles(run.length());
  if (run.watched(slots * cycles) || run.storage().is_spoiled) return false;
  for (unsigned lane = 0; lane < lanes; ++lane) {
    const Storage& storage = run.storage();
    values[lane] =
        host_power(values[lane], storage.number(kExponentPlace + lane, storage.exponent_length),
                   storage.number(kModulusPlace + lane));
  }
  run.tick(slots * cycles);
  run.count(kSlots, slots);
  run.count(kProducts, products);
  run.count(kProductCycles, products * cycles);
  return true;
}

void Kato::raise(Run& run, std::span<Number> values) const {
  const auto lanes = static_cast<unsigned>(values.size());
  const bool from_the_top = settings_.circuit == Circuit::kLeftToRight;
  std::vector<Latch> results;
  std::vector<Latch> bases;
  for (unsigned lane = 0; lane < lanes; ++lane) {
    const Storage& storage = run.storage();
    const bool begins =
        from_the_top && storage.bit(kExponentPlace + lane, storage.exponent_length - 1);
    results.emplace_back(run, kResultPlace + lane, run.length(), begins ? values[lane] : 1);
    bases.emplace_back(run, kBasePlace + lane, run.length(), values[lane]);
  }
  std::vector<Latch>& squared = from_the_top ? results : bases;
  const auto factor_of = [&squared](const Job& job, std::vector<Latch>& otherwise) -> Latch& {
    return (job.kind == Job::Kind::kSquare ? squared : otherwise)[job.lane];
  };

  Schedule slots = schedule(run, lanes);
  for (auto jobs = slots.next_slot(); !jobs.empty() && run.may_go_on(); jobs = slots.next_slot()) {
    const std::uint64_t start = run.now();
    std::vector<Number> products;
    for (const Job& job : jobs) {
      run.move_to(start);
      const Number a = factor_of(job, results).get();
      const Number b = factor_of(job, bases).get();
      products.push_back(multiply(run, job.multiplier, a, b, run.read(kModulusPlace + job.lane)));
    }
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      Latch& target = factor_of(jobs[i], results);
      if (jobs[i].kind == Job::Kind::kDummy) {
        // It is written to a register that nobody reads.
        run.spend(run.now(), target.get(), products[i]);
      } else {
        target.set(products[i]);
      }
    }
    run.count(kSlots);
  }
  for (unsigned lane = 0; lane < lanes; ++lane) values[lane] = results[lane].get();
}

}  // namespace tandem::pk::kato
