#include "models/crypto/pk/savas/savas.hpp"

#include <algorithm>

#include "models/crypto/pk/carry_save.hpp"
#include "models/crypto/pk/front_end.hpp"

namespace tandem::pk::savas {
namespace {

enum : std::uint8_t { kSumPlace = kDatapathPlace, kCarryPlace, kAPlace, kBPlace, kMPlace };

const Offer<Savas> kOffer;

}  // namespace

Kind Savas::kind() {
  return {
      .name = "pk.savas",
      .help =
          "The scalable Montgomery multiplier of Savaş, Tenca and Koç, for any odd modulus "
          "and for GF(2^m). It has 4 operands.",
      .operations = {kMultiply, kGfMultiply},
      .area = "Cited: the paper's 56.82 k w - 8.32 w, with a NAND at 0.94. A check adds its own.",
      .counters = {kProducts, kProductCycles, walter::kCheckCycles, kAlarms}};
}

void Savas::Settings::declare(ParameterBinder& binder) {
  binder.bind(word, {.name = "word",
                     .unit = Unit::kBits,
                     .help = "What a stage takes of B in a cycle: the paper's w.",
                     .minimum = 1,
                     .maximum = 64});
  binder.bind(stages, {.name = "stages",
                       .help = "The units of the pipeline: the paper's k.",
                       .minimum = 1,
                       .maximum = 1024});
  bind_max_length(binder, max_length);
  check.declare(binder);
}

Shape Savas::shape() const {
  const unsigned width = settings_.max_length;
  const std::uint64_t hundredths = settings_.word * (5682 * std::uint64_t{settings_.stages} - 832);
  return {
      .width = width,
      .operands = 4,
      .datapath_ge = hundredths / 94 + check_.area_ge(),
      .parts = {{"sum", width + 1}, {"carry", width + 1}, {"a", width}, {"b", width}, {"m", width}},
      .wires = 4 * (width + settings_.word)};
}

void Savas::check(const Storage& storage, const Command& command) const {
  require_length(storage.length, 2, settings_.max_length);
  if (command.is(kGfMultiply)) return require_odd(storage.number(kModulusPlace));
  const Number modulus = require_modulus(storage);
  require_odd(modulus);
  require_below(modulus, storage, command.a);
  require_below(modulus, storage, command.b);
}

void Savas::execute(Run& run, const Command& command) {
  Job job{run.read(command.a), run.read(command.b), run.read(kModulusPlace), command.is(kMultiply)};
  if (!job.carries) bit_set(job.modulus, run.length());
  const auto product = [&] { return multiply(run, job); };
  const Number result = job.carries
                            ? check_.guard(run, {job.a, job.b, job.modulus, run.length()}, product)
                            : product().value;
  run.write(command.to, result);
  run.tick();
}

std::vector<unsigned> Savas::schedule(unsigned length) const {
  const unsigned stages = settings_.stages;
  // A stage needs one more cycle, to shift out its last word.
  const unsigned busy = words(length) + 1;
  // The sum passes through every stage of the last round, though some have no bit left.
  std::vector<unsigned> starts(std::size_t{digits_in(length + 1, stages)} * stages);
  for (std::size_t bit = 1; bit < starts.size(); ++bit) {
    // Its lowest word is whole once the stage before has shifted in a bit of the second.
    starts[bit] = starts[bit - 1] + 2;
    if (bit >= stages) starts[bit] = std::max(starts[bit], starts[bit - stages] + busy);
  }
  const unsigned end = starts.back() + busy;
  starts.resize(length);
  starts.push_back(end);
  return starts;
}

Product Savas::multiply(Run& run, const Job& job) {
  const unsigned length = run.length();
  const std::vector<unsigned> starts = schedule(length);
  const std::uint64_t end = run.now() + starts.back();
  Product product = job.carries && is_odd(job.modulus) && !run.watched(starts.back())
                        ? host_.product(job.a, job.b, job.modulus, length)
                        : step(run, job, starts);
  run.move_to(end);
  run.count(kProducts);
  run.count(kProductCycles, starts.back());
  if (!job.carries) return product;

  // One adder resolves the carries, a word at a time, and a second subtracts the modulus from that.
  run.stream(product.value, settings_.word, words(length));
  run.tick(words(length));
  if (product.value >= job.modulus) {
    product.value -= job.modulus;
    product.quotient -= two_to(length);
  }
  return product;
}

Product Savas::step(Run& run, const Job& job, const std::vector<unsigned>& starts) const {
  const std::uint64_t start = run.now();
  const unsigned length = run.length();
  Latch a(run, kAPlace, length, job.a);
  Latch b(run, kBPlace, length, job.b);
  Latch modulus(run, kMPlace, length, job.modulus);
  Latch sum(run, kSumPlace, length + 1);
  Latch carry(run, kCarryPlace, length + 1);
  Number quotient;
  for (unsigned bit = 0; bit < length; ++bit) {
    CarrySave total{sum.get(), carry.get()};
    if (total.halve(bit_test(a.get(), bit), b.get(), modulus.get(), job.carries))
      bit_set(quotient, bit);
    // All four pass through the stage's registers.
    for (const Number* passing :
         {&std::as_const(total).sum, &std::as_const(total).carry, &b.get(), &modulus.get()})
      run.stream(*passing, settings_.word, words(length));
    sum.set_quietly(std::move(total.sum));
    carry.set_quietly(std::move(total.carry));
    run.move_to(start + starts[bit + 1]);
  }
  return {job.carries ? sum.get() + carry.get() : sum.get() ^ carry.get(), quotient};
}

}  // namespace tandem::pk::savas
