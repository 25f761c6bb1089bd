#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "models/base/gates.hpp"
#include "models/base/parameter.hpp"
#include "models/crypto/pk/run.hpp"

namespace tandem::pk {

constexpr Counter kProducts{"products", "Modular products."};
constexpr Counter kProductCycles{
    "product_cycles",
    "Their cycles as the paper counts them: without loading, closing additions or checks."};

struct Command {
  std::uint32_t operation;
  Place to;
  Place a;
  Place b;
  unsigned c;

  bool is(const NamedValue& named) const { return operation == named.value; }
};

struct Refusal {
  Mistake mistake;
  /// It follows "refused".
  std::string explanation;
};

/// What is declared about a design, beside its parameters.
struct Kind {
  std::string_view name;
  std::string_view help;
  std::vector<NamedValue> operations;
  /// The help of its `datapath_ge`, which gives the basis.
  std::string_view area;
  std::vector<Counter> counters;
  /// For each bit that switches in its datapath.
  double joules = 1.5e-12;
  /// It calls Run::work.
  bool reports_work = false;
};

/// What its parameters make of it.
struct Shape {
  /// The highest LENGTH, and the bits of each stored number but a reciprocal.
  unsigned width;
  unsigned operands;
  /// How many of each it stores: 0, or one for each lane.
  unsigned moduli = 1;
  unsigned exponents = 0;
  unsigned reciprocals = 0;
  unsigned reciprocal_bits = 0;
  std::uint64_t datapath_ge;
  /// From kDatapathPlace on, and at most kMostParts.
  std::vector<Upsettable::Part> parts;
  /// Lines that can switch in a cycle beside those.
  unsigned wires = 0;
  Tally fixed_counts{};
};

struct Shifts {
  unsigned product = 0;
  unsigned binary = 0;
  unsigned reciprocal = 0;
};

/// Somebody's datapath behind a FrontEnd's registers. It keeps no state from command to command.
/// Each also has `Settings`, a constructor that takes them, and `static Kind kind()`.
class Design {
 public:
  virtual ~Design() = default;

  virtual Shape shape() const = 0;
  virtual Shifts shifts(unsigned /*length*/) const { return {}; }
  /// Throws Refusal, for lengths and operands before any for what a number holds. The operation is
  /// one of its own, and TO, A and B exist.
  virtual void check(const Storage& storage, const Command& command) const = 0;
  /// Upsets may have made nonsense of what was checked. It must end all the same.
  virtual void execute(Run& run, const Command& command) = 0;
};

void bind_max_length(ParameterBinder& binder, std::uint32_t& member);

// Each throws Refusal.
void require_length(unsigned length, unsigned least, unsigned most);
void require_exponent_length(const Storage& storage, unsigned most);
/// That so many operands from `first` on exist.
void require_operands(Place first, unsigned span, unsigned existing);
/// Returns it. It is at least 2.
Number require_modulus(const Storage& storage, unsigned lane = 0);
void require_odd(const Number& modulus);
void require_full_length(const Number& modulus, unsigned length);
void require_below(const Number& modulus, const Storage& storage, Place operand);
void require_reciprocal(const Number& modulus, const Storage& storage, unsigned lane,
                        unsigned shift);

constexpr unsigned reciprocal_bits(unsigned length, unsigned shift) { return shift - length + 2; }
Number reciprocal_of(const Storage& storage, unsigned lane, unsigned shift);

// Areas, in gate equivalents.
inline std::uint64_t register_ge(std::uint64_t bits) {
  return Gates{.flip_flops = bits}.equivalents();
}
inline std::uint64_t adder_ge(std::uint64_t bits) {
  return Gates{.ands = 3 * bits, .xors = 2 * bits}.equivalents();
}
inline std::uint64_t multiplier_ge(std::uint64_t bits, std::uint64_t by) {
  return Gates{.ands = bits * by}.equivalents() + adder_ge(bits * by);
}

}  // namespace tandem::pk
