#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace tandem::mac2424 {

struct Datapath;

/// What firmware reads in STATUS.CAUSE.
enum Cause : std::uint8_t { kWhileBusy = 1, kBadInstruction, kBadOperand, kBadAddress, kStackFull };

/// Why an instruction was refused, more finely than its Cause.
enum class Refusal : std::uint8_t {
  kNone,
  kBusy,
  kUnknownCode,
  kStrayBits,
  kUnknownCondition,
  kEmptyLoop,
  kOnlyStored,
  kNoSuchPlace,
  kCannotBeUnsigned,
  kMoveToAccumulator,
  kSameMemory,
  kUnsignedWideFactor,
  kNumberTooWide,
  kBadPointer,
  kOutsideProgram,
  kTooDeep
};

struct Failure {
  Refusal refusal;
  std::uint32_t word;
  /// Nothing if it came from the host.
  std::optional<std::uint32_t> address{};

  Cause cause() const;
  /// For people. `datapath` is still as the instruction found it.
  std::string explain(const Datapath& datapath) const;
};

}  // namespace tandem::mac2424
