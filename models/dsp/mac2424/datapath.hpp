#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "models/dsp/mac2424/instruction_set.hpp"

namespace tandem::mac2424 {

/// The low `bits` of a value, as a signed number.
constexpr std::int64_t wrapped(std::int64_t value, unsigned bits) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(value) << (64 - bits)) >> (64 - bits);
}

struct Width {
  unsigned word;
  unsigned accumulator;
};
constexpr Width kWide{.word = 24, .accumulator = 52};
constexpr Width kNarrowWidth{.word = 16, .accumulator = 40};

/// Cells behind the places. They hold the fixed steps, so that every step is read alike, and for
/// each pointer a step that `run_carefully` has worked out.
enum HiddenCell : std::uint8_t { kStepOfNone = kMemories, kStepUp, kStepDown, kCarefulSteps };
constexpr unsigned kCellCount = kCarefulSteps + kPointerCount;

/// Addresses within which a pointer can move without a second look: they exist, and lie in its
/// ring. It is empty unless the pointer is among them.
struct Window {
  std::uint32_t first = 0;
  std::uint32_t size = 0;
  /// The same if the window is a whole ring, and else 0.
  std::uint32_t ring = 0;
};

class Registers {
 public:
  Registers() {
    cells[kStepUp] = 1;
    cells[kStepDown] = ~0U;
  }

  std::array<std::int64_t, 2> accumulators{};
  /// By place, from kDataRegisters on. FLAGS is read through `flags`.
  std::array<std::uint32_t, kCellCount> cells{};
  std::array<Window, kPointerCount> windows{};
  /// The word that a LOOP, JUMP or CALL has read.
  std::int32_t operand = 0;

  bool has(Mode bit) const { return (cells[kMode] & bit) != 0; }
  bool has(Flag bit) const { return (flags() & bit) != 0; }
  Width width() const { return has(kNarrow) ? kNarrowWidth : kWide; }
  std::uint32_t pointer(unsigned index) const { return cells[kPointers + index]; }
  std::uint32_t modulo(unsigned index) const { return cells[kModulos + index]; }

  /// Few results are ever asked for their flags, so that is when they are worked out.
  void set_result(std::int64_t result) { result_ = result; }
  std::uint32_t flags() const {
    if (result_ == kNoResult) return cells[kFlags];
    return (cells[kFlags] & kOverflow) | (result_ == 0 ? kZero : 0) |
           (result_ < 0 ? kNegative : 0) |
           (wrapped(result_, 2 * width().word) != result_ ? kGuard : 0);
  }
  void set_flags(std::uint32_t flags) {
    cells[kFlags] = flags;
    result_ = kNoResult;
  }

  void set_mode(std::uint32_t mode) {
    set_flags(flags());
    cells[kMode] = mode;
    for (std::int64_t& each : accumulators) each = wrapped(each, width().accumulator);
  }

 private:
  static constexpr std::int64_t kNoResult = std::numeric_limits<std::int64_t>::min();

  std::int64_t result_ = kNoResult;
};

/// All that instructions work on.
struct Datapath {
  Registers registers{};
  /// The words of X and Y at each address. It grows with its use, so a copy costs only that much.
  std::vector<std::array<std::uint32_t, 2>> memory{};
  /// The size of each memory on the chip.
  std::uint32_t words = 0;

  bool points_well(unsigned pointer) const;
  /// Where a pointer that points well goes.
  std::uint32_t moved(unsigned pointer, std::int32_t step) const;
  /// Makes the word exist that such a pointer names.
  void provide(unsigned pointer);
  /// After a change to the pointer or its modulo.
  void open_window(unsigned pointer);
};

}  // namespace tandem::mac2424
