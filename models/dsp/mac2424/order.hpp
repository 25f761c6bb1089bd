#pragma once

#include <cstdint>

#include "models/cpu/engine/coprocessor.hpp"
#include "models/dsp/mac2424/instruction_set.hpp"

namespace tandem::mac2424 {

/// What a host asks of the unit, by whichever way.
struct Order {
  enum class Verb : std::uint8_t { kNotOurs, kIssue, kPut, kGet };

  Verb verb = Verb::kNotOurs;
  std::uint32_t word = 0;

  static Order issue(std::uint32_t word) { return {Verb::kIssue, word}; }
  static Order put(std::uint32_t place) { return {Verb::kPut, move_instruction(place, kData)}; }
  static Order get(std::uint32_t place) { return {Verb::kGet, move_instruction(kData, place)}; }
};

inline Order order_from_arm(std::uint32_t bits, std::uint32_t operand) {
  const std::uint32_t low = (bits & 0xF) | (bits >> 1 & 0x70);  // CRm and opcode 2.
  if ((bits & 0x0F00'0E10) == 0x0E00'0400) {                    // CDP on p4 or p5.
    return Order::issue(low | (bits >> 1 & 0x80) | (bits >> 4 & 0xF'FF00));
  }
  switch (bits & 0x0FFF'0F10) {  // MCR or MRC on p4, with opcode 1 and CRn.
    case 0x0E00'0410: return Order::put(low);
    case 0x0E10'0410: return Order::get(low);
    case 0x0E20'0410: return low == 0 ? Order::issue(operand) : Order{};
    default: return {};
  }
}

inline Order order_from_risc_v(std::uint32_t bits, std::uint32_t operand) {
  if ((bits & 0xFFF) == 0x00B) return Order::issue(bits >> 12);
  if ((bits & 0xF800'7FFF) == 0x002B) return Order::put(bits >> 20);
  if ((bits & 0xF80F'F07F) == 0x102B) return Order::get(bits >> 20);
  return (bits & 0xFFF0'7FFF) == 0x202B ? Order::issue(operand) : Order{};
}

inline Order order_from(Coprocessor::Encoding encoding, std::uint32_t bits, std::uint32_t operand) {
  return encoding == Coprocessor::Encoding::kArm ? order_from_arm(bits, operand)
                                                 : order_from_risc_v(bits, operand);
}

}  // namespace tandem::mac2424
