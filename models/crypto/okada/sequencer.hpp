#pragma once

#include <array>
#include <cstdint>

#include "models/crypto/math/binary_field.hpp"
#include "models/crypto/okada/multiplier.hpp"
#include "models/crypto/okada/program.hpp"

namespace tandem::okada {

enum class Arithmetic : std::uint8_t { kHost, kStepped };

/// The hardware's shape and constants. Okada::Settings explains each.
struct Design {
  std::uint32_t w1 = 82;
  std::uint32_t w2 = 4;
  std::uint32_t multiply_overhead = 4;
  std::uint32_t add_cycles = 2;
  std::uint32_t sequencer_overhead = 0;
  Arithmetic arithmetic = Arithmetic::kHost;
};

/// What the host writes and programs work on.
struct Storage {
  std::uint32_t degree = 0;
  std::uint32_t length = 0;
  math::Polynomial polynomial;
  math::Polynomial scalar;
  std::array<math::Polynomial, kOperandCount> operands;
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
  explicit Sequencer(const Design& design) : design_(design), multiplier_(design.w1, design.w2) {}

  Storage storage;

  void start(const Program& program, std::uint64_t cycle);
  /// Runs the instructions that begin before `cycle`, but a stepped multiplication only so far.
  /// With a `tracer`, every multiplication is stepped.
  void run_to(std::uint64_t cycle, Tracer* tracer = nullptr);

  bool running() const { return control_.next < program_.size(); }
  /// Where that which has run ends.
  std::uint64_t cycle() const { return start_ + work_.cycles; }
  /// Of the latest program, so far.
  const Work& work() const { return work_; }

 private:
  /// The registers of the sequencer itself.
  struct Control {
    std::size_t next = 0;
    math::Polynomial scanned;
    unsigned bits_left = 0;
    bool bit = false;
    std::uint64_t counter = 0;
  };

  void select_field();
  math::Polynomial& operand(Operand named);
  void compute(const Microinstruction& instruction, Tracer* tracer);
  void latch(Opcode opcode, const math::Polynomial& a, const math::Polynomial& b, Tracer& tracer);
  void multiply(Operand to, const math::Polynomial& a, const math::Polynomial& b, Tracer* tracer);
  void step_multiplier(Operand to, std::uint64_t most, Tracer* tracer);
  /// Ends an instruction after `cycles` more. The result is written in its last.
  void finish(Operand to, const math::Polynomial& result, std::uint64_t cycles, Tracer* tracer);
  void steer(const Microinstruction& instruction, Tracer* tracer);

  Design design_;
  Multiplier multiplier_;
  math::BinaryField field_{1, {}};  // Kept between programs only because it takes time to make.
  /// Only a tracer looks at them.
  std::array<math::Polynomial, 2> latches_{};
  Program program_;
  Control control_;
  std::uint64_t start_ = 0;
  Work work_;
};

}  // namespace tandem::okada
