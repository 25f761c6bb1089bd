#include "models/crypto/pk/wu/wu.hpp"

#include <fmt/core.h>

#include "models/base/error.hpp"
#include "models/crypto/pk/front_end.hpp"

namespace tandem::pk::wu {
namespace {

enum : std::uint8_t { kAPlace = kDatapathPlace, kBPlace, kProductPlace };

constexpr NamedValue kGfSquare{"GF_SQUARE", 5, "TO = A * A / x^GF_SHIFT, on the squarer."};

constexpr Counter kAnds{"and_gates", "Of the multiplier's netlist, like the next two."};
constexpr Counter kXors{"xor_gates", "Those of two inputs."};
constexpr Counter kDepth{"xor_depth", "The XORs on its longest path, which also has one AND."};
constexpr Counter kSquarerXors{"squarer_xor_gates", "Of the squarer's netlist, which has no AND."};
constexpr Counter kSquarerDepth{"squarer_xor_depth", "The XORs on its longest path."};

const Offer<Wu> kOffer;

Wu::Settings valid(const Wu::Settings& settings) {
  if (settings.k < settings.m) return settings;
  throw ParameterError(
      "k", fmt::format("k is {}, and must be below m, which is {}", settings.k, settings.m), "m");
}

}  // namespace

Kind Wu::kind() {
  return {.name = "pk.wu",
          .help =
              "Wu's Montgomery multiplier and squarer for one field GF(2^m), each a netlist "
              "that takes one cycle. It has 4 operands.",
          .operations = {kGfMultiply, kGfSquare},
          .area = "Derived: the gates of both netlists.",
          .counters = {kAnds, kXors, kDepth, kSquarerXors, kSquarerDepth},
          .joules = 50e-15};
}

void Wu::Settings::declare(ParameterBinder& binder) {
  binder.bind(m, {.name = "m",
                  .unit = Unit::kBits,
                  .help = "The degree of x^m + x^k + 1.",
                  .minimum = 2,
                  .maximum = 571});
  binder.bind(k, {.name = "k", .help = "Its middle term, below m.", .minimum = 1, .maximum = 570});
}

Wu::Wu(const Settings& settings)
    : settings_(valid(settings)),
      multiplier_(Netlist::multiplier(settings.m, settings.k)),
      squarer_(Netlist::squarer(settings.m, settings.k)) {}

Shape Wu::shape() const {
  const unsigned m = settings_.m;
  return {
      .width = m,
      .operands = 4,
      .datapath_ge = Gates{.ands = multiplier_.ands(), .xors = multiplier_.xors() + squarer_.xors()}
                         .equivalents(),
      .parts = {{"a", m}, {"b", m}, {"product", m}},
      .wires = static_cast<unsigned>(multiplier_.ands() + multiplier_.xors()),
      .fixed_counts = {{kAnds.name, multiplier_.ands()},
                       {kXors.name, multiplier_.xors()},
                       {kDepth.name, multiplier_.depth()},
                       {kSquarerXors.name, squarer_.xors()},
                       {kSquarerDepth.name, squarer_.depth()}}};
}

void Wu::check(const Storage& storage, const Command& /*command*/) const {
  if (storage.length == settings_.m && storage.number(kModulusPlace) == two_to(settings_.k) + 1)
    return;
  throw Refusal{storage.length == settings_.m ? kBadModulus : kBadLength,
                fmt::format("a field other than x^{} + x^{} + 1, for which it is wired; "
                            "write that to LENGTH and MODULUS, or set its `m` and `k`",
                            settings_.m, settings_.k)};
}

void Wu::execute(Run& run, const Command& command) {
  const bool squares = command.is(kGfSquare);
  const Netlist& netlist = squares ? squarer_ : multiplier_;
  Latch a(run, kAPlace, settings_.m, run.read(command.a));
  Latch b(run, kBPlace, settings_.m, squares ? 0 : run.read(command.b));
  const std::vector<std::uint8_t> levels = netlist.evaluate(a.get(), b.get());
  // Its inputs rest at zero, and so does every gate. Glitches are not counted.
  if (run.traced(1)) {
    for (std::size_t gate = 2 * std::size_t{settings_.m}; gate < levels.size(); ++gate)
      run.spend(run.now(), std::uint64_t{0}, std::uint64_t{levels[gate]});
  }
  Latch product(run, kProductPlace, settings_.m);
  product.set_quietly(netlist.output(levels));
  run.write(command.to, product.get());
  run.tick();
}

}  // namespace tandem::pk::wu
