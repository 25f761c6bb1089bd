#pragma once

#include <algorithm>
#include <cstdint>

#include "models/dsp/mac2424/operation.hpp"

/// How each kind of place is read and written, at a width that the compiler knows.
namespace tandem::mac2424 {

constexpr unsigned kControlBits = 16;

/// The nearest signed number of `bits` bits.
template <class Number>
constexpr std::int64_t limited(Number value, unsigned bits) {
  const Number most = (Number{1} << (bits - 1)) - 1;
  return static_cast<std::int64_t>(std::clamp(value, -most - 1, most));
}

/// A word of `bits` bits, in line with the accumulator.
inline std::int64_t aligned(const Registers& registers, Opcode opcode, unsigned bits,
                            std::int64_t word) {
  if (opcode == Opcode::kDivide) return word << (bits - 1);
  return takes_whole_accumulators(opcode) && registers.has(kFractional) ? word << bits : word;
}

inline std::int64_t product(const Registers& registers, std::int64_t s, std::int64_t t) {
  return s * t * (registers.has(kFractional) ? 2 : 1);
}

/// Where AL, AH, AG or one of B's lies in its accumulator.
struct Part {
  std::uint8_t low_bit = 0;

  std::int32_t mask = 0;
};

/// By place.
template <Width kWidth>
constexpr auto kParts = [] {
  std::array<Part, kDataRegisters> parts{};
  for (unsigned place = kLowWords; place < parts.size(); ++place) {
    const unsigned low_bit = (place - kLowWords) / 2 * kWidth.word;
    const unsigned bits = std::min(kWidth.word, kWidth.accumulator - low_bit);
    parts.at(place) = {static_cast<std::uint8_t>(low_bit), (1 << bits) - 1};
  }
  return parts;
}();

/// One access to a place. Nothing changes until `advance`.
template <Width kWidth, Kind kKind, bool kMayBeUnsigned>
class Access {
 public:
  Access(Datapath& datapath, const Operand& operand)
      : datapath_(datapath),
        operand_(operand),
        index_(is_memory(kKind) ? pointer_of(kKind) : operand.place) {
    if constexpr (is_memory(kKind)) address_ = registers_.pointer(index_);
  }

  /// Finds where the pointer goes. If it cannot, the instruction needs `run_carefully`.
  bool plan() {
    if constexpr (!is_memory(kKind)) return true;
    const Window& window = registers_.windows[index_];
    next_ = address_ + registers_.cells[operand_.step];
    if (next_ - window.first < window.size) [[likely]]
      return true;
    next_ += static_cast<std::int32_t>(next_ - window.first) < 0 ? window.ring : -window.ring;
    return next_ - window.first < window.size;
  }

  void advance() const {
    if constexpr (is_memory(kKind)) registers_.cells[kPointers + index_] = next_;
  }

  /// For a row of accesses: the next begins where this one has planned to go.
  void move_on() { address_ = next_; }
  /// Ends such a row before the access that is under way.
  void stop() const { registers_.cells[kPointers + index_] = address_; }

  std::int64_t read() const {
    if constexpr (kKind == Kind::kAccumulator) {
      const std::int64_t exact = accumulator() >> (registers_.has(kFractional) ? kWidth.word : 0);
      const std::int64_t word = wrapped(exact, kWidth.word);
      if (word == exact || !registers_.has(kSaturate)) return word;
      registers_.cells[kFlags] |= kOverflow;
      return limited(exact, kWidth.word);
    } else if constexpr (kKind == Kind::kPart) {
      const Part& part = kParts<kWidth>[index_];
      // The guard bits have their sign above them already.
      const std::int64_t word = wrapped(accumulator() >> part.low_bit, kWidth.word);
      return kMayBeUnsigned ? word & (operand_.sign_bits | part.mask) : word;
    } else if constexpr (kKind == Kind::kControl) {
      return extended(index_ == kFlags ? registers_.flags() : cell(), kControlBits);
    } else {
      return extended(cell(), kWidth.word);
    }
  }

  void write(std::int64_t value) const {
    if constexpr (kKind == Kind::kPart) {
      const Part& part = kParts<kWidth>[index_];
      const std::int64_t mask = std::int64_t{part.mask} << part.low_bit;
      accumulator() =
          wrapped((accumulator() & ~mask) | (value << part.low_bit & mask), kWidth.accumulator);
    } else if constexpr (kKind == Kind::kControl) {
      write_control(static_cast<std::uint16_t>(value));
    } else {
      // No read looks above bit 23, except the host's, which gets the number's sign from there.
      cell() = static_cast<std::uint32_t>(value);
    }
  }

 private:
  std::int64_t extended(std::int64_t value, unsigned bits) const {
    if constexpr (!kMayBeUnsigned) return wrapped(value, bits);
    return wrapped(value, bits) & (operand_.sign_bits | ((std::int64_t{1} << bits) - 1));
  }
  std::int64_t& accumulator() const { return registers_.accumulators[index_ % 2]; }
  std::uint32_t& cell() const {
    return is_memory(kKind) ? datapath_.memory[address_][memory_of(kKind)]
                            : registers_.cells[index_];
  }

  void write_control(std::uint16_t value) const {
    constexpr std::uint32_t kModeAndFlagBits = 0xF;
    if (index_ == kMode) return registers_.set_mode(value & kModeAndFlagBits);
    if (index_ == kFlags) return registers_.set_flags(value & kModeAndFlagBits);
    if (index_ >= kSteps && index_ < kModulos) {
      cell() = static_cast<std::uint32_t>(wrapped(value, kControlBits));
    } else {
      cell() = value;
      datapath_.open_window(index_ % kPointerCount);
    }
  }

  Datapath& datapath_;
  Registers& registers_ = datapath_.registers;
  const Operand& operand_;
  /// Its pointer, or else its place.
  unsigned index_;
  std::uint32_t address_ = 0;
  std::uint32_t next_ = 0;
};

}  // namespace tandem::mac2424
