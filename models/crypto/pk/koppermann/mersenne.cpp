#include "models/crypto/pk/koppermann/mersenne.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/crypto/pk/front_end.hpp"

namespace tandem::pk::koppermann {
namespace {

constexpr NamedValue kMultiplyMany{
    "MULTIPLY_MANY", 6, "MULTIPLY on C operands from each of A, B and TO on, one in each cycle."};

constexpr Counter kTiles{"dsp_blocks", "Its small multipliers."};
constexpr Counter kRows{"rows", "What its adder tree begins with."};

const Offer<Mersenne> kOfferOfMersenne;

unsigned products_of(const Command& command) { return command.is(kMultiplyMany) ? command.c : 1; }

}  // namespace

Kind Mersenne::kind() {
  return {.name = "pk.mersenne",
          .help = "Koppermann's pipelined multiplier modulo 2^p - 1. It has 16 operands.",
          .operations = {kMultiply, kMultiplyMany},
          .area = "Derived: its tiles, adders and pipeline registers, as standard cells.",
          .counters = {kProducts, kTiles, kRows}};
}

void Mersenne::Settings::declare(ParameterBinder& binder) {
  binder.bind(p, {.name = "p",
                  .unit = Unit::kBits,
                  .help = "It works modulo 2^p - 1.",
                  .minimum = 13,
                  .maximum = 1279});
  binder.bind(tile_a, {.name = "tile_a",
                       .unit = Unit::kBits,
                       .help = "What a DSP block takes of A.",
                       .minimum = 8,
                       .maximum = 32});
  binder.bind(tile_b, {.name = "tile_b",
                       .unit = Unit::kBits,
                       .help = "What it takes of B.",
                       .minimum = 8,
                       .maximum = 32});
}

Shape Mersenne::shape() const {
  return {.width = p_,
          .operands = kMostOperands,
          .datapath_ge = tiling_.area_ge(),
          .parts = {{"product", p_}},
          .wires = tiling_.bits(),
          .fixed_counts = {{kTiles.name, tiling_.tiles()}, {kRows.name, tiling_.rows()}}};
}

void Mersenne::check(const Storage& storage, const Command& command) const {
  const unsigned count = products_of(command);
  if (count == 0) throw Refusal{kBadOperand, "a command for no product; put their number in C"};
  require_operands(std::max({command.to, command.a, command.b}), count, kMostOperands);
  if (storage.length == p_ && storage.number(kModulusPlace) == two_to(p_) - 1) return;
  throw Refusal{storage.length == p_ ? kBadModulus : kBadLength,
                fmt::format("a modulus other than 2^{} - 1, for which it is wired; write that to "
                            "LENGTH and MODULUS, or set its `p`",
                            p_)};
}

void Mersenne::execute(Run& run, const Command& command) {
  const std::uint64_t start = run.now();
  const unsigned count = products_of(command);
  const Number modulus = two_to(p_) - 1;
  const bool watched = run.watched(count + tiling_.stages());
  std::vector<std::vector<Number>> stages(tiling_.stages());
  std::vector<Number> products;
  for (unsigned i = 0; i < count; ++i) {
    run.move_to(start + i);
    const Number a = run.read(command.a + i);
    const Number b = run.read(command.b + i);
    // All ones is a second way to write zero.
    products.push_back((watched ? step(run, a, b, stages) : a * b) % modulus);
  }
  for (unsigned i = 0; i < count; ++i) {
    run.move_to(start + i + tiling_.stages() - 1);
    run.suffer(kDatapathPlace, p_, run.now(), products[i]);
    run.write(command.to + i, products[i]);
  }
  run.tick();
  run.count(kProducts, count);
}

Number Mersenne::step(Run& run, const Number& a, const Number& b,
                      std::vector<std::vector<Number>>& stages) const {
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    std::vector<Number> rows =
        stage == 0 ? tiling_.first_stage(a, b) : tiling_.next_stage(stages[stage - 1]);
    stages[stage].resize(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i)
      run.spend(run.now() + stage, stages[stage][i], rows[i]);
    stages[stage] = std::move(rows);
  }
  return low_bits(stages.back().front(), p_);
}

}  // namespace tandem::pk::koppermann
