#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "models/crypto/ecc/multiplier.hpp"
#include "models/crypto/ecc/program.hpp"
#include "models/crypto/math/binary_field.hpp"

namespace tandem::ecc {

/// What a processor's datapath takes, in one field. The sequencer's own instructions take a cycle.
struct Timing {
  std::uint32_t multiplier_steps = 0;
  std::uint32_t multiply_overhead = 0;
  /// Of all that is not done on the multiplier.
  std::uint32_t add_cycles = 0;
  std::uint32_t sequencer_overhead = 0;
  bool has_squarer = false;
  /// An operation on the previous result saves one of the `add_cycles`.
  bool has_accumulator = false;
  /// A product of converted operands has a factor of x to this power.
  unsigned excess = 0;
  /// A conversion divides by x that many times, in so many cycles each.
  std::uint32_t halving_cycles = 0;
};

/// What the host writes and programs work on.
struct Storage {
  std::uint32_t degree = 0;
  std::uint32_t length = 0;
  math::Polynomial polynomial{};
  math::Polynomial scalar{};
  std::vector<math::Polynomial> operands{};
};

/// What a program did.
struct Work {
  std::uint64_t cycles = 0;
  std::uint64_t multiplications = 0;
  std::uint64_t squarings = 0;
  std::uint64_t additions = 0;
  bool infinity = false;
};

/// Runs programs on the datapath. It is a value: it can be paused, and a copy can run on by itself.
class Sequencer {
 public:
  Storage storage;

  void start(const Program& program, std::span<const Operand> arguments, const Timing& timing,
             std::uint64_t cycle);
  /// Runs up to so many instructions, with the host's arithmetic.
  void run(std::uint64_t instructions);
  /// Runs the instructions that begin before `cycle`, but steps `multiplier` only so far.
  void step_to(std::uint64_t cycle, Multiplier& multiplier, Tracer* tracer);

  bool running() const { return control_.next < program_.size(); }
  /// Where that which has run ends.
  std::uint64_t cycle() const { return start_ + work_.cycles; }
  /// Of the latest program, so far.
  const Work& work() const { return work_; }

 private:
  static constexpr Operand kNoOperand = fixed(kFirstParameter);

  /// The registers of the sequencer itself.
  struct Control {
    std::size_t next = 0;
    std::array<bool, 4> flags{};
    unsigned bits_left = 0;
    unsigned exponent_bits_left = 0;
    std::vector<std::uint32_t> counters{};
    /// From a `convert` to a `restore`.
    bool converted = false;
    /// By its name, so that no time depends on the scanned bit.
    Operand accumulator = kNoOperand;
  };

  bool& flag(Flag which) { return control_.flags[static_cast<std::size_t>(which)]; }
  math::Polynomial& operand(const Operand& named) {
    return storage.operands[named[flag(Flag::kBit) ? 1 : 0]];
  }
  unsigned places() const { return control_.converted ? timing_.excess : 0; }
  bool needs_multiplier(Opcode opcode) const;
  std::uint32_t cycles_of(Opcode opcode, const Microinstruction& instruction) const;

  void compute(const Microinstruction& instruction);
  void compute_rarely(const Microinstruction& instruction);
  void steer(const Microinstruction& instruction);
  bool start_counter(std::uint32_t count);
  /// Counts an instruction that has written its result.
  void retire(Opcode opcode, Operand to);

  void start_multiplier(const Microinstruction& instruction, Multiplier& multiplier,
                        Tracer* tracer);
  void latch(const Microinstruction& instruction, Tracer& tracer);
  void trace_scan(const Microinstruction& instruction, Tracer& tracer);

  math::BinaryField field_{1, {}};  // Kept between programs only because it takes time to make.
  Timing timing_;
  /// Only a tracer looks at them.
  std::array<math::Polynomial, 2> latches_{};
  Program program_;
  Control control_;
  std::uint64_t start_ = 0;
  Work work_;
};

}  // namespace tandem::ecc
