#include "platform/firmware/other_cores.hpp"

#include <algorithm>
#include <array>
#include <boost/endian/conversion.hpp>

namespace tandem {
namespace {

using ByteView = std::span<const std::uint8_t>;

std::uint32_t word_at(ByteView bytes, std::size_t offset) {
  return offset + 4 <= bytes.size() ? boost::endian::load_little_u32(&bytes[offset]) : 0;
}

bool starts_with_arm_vectors(ByteView bytes) {
  int jumps = 0;
  for (std::size_t vector = 0; vector < 8; ++vector) {
    const std::uint32_t word = word_at(bytes, 4 * vector);
    jumps += static_cast<int>(word >> 24 == 0xEA || word >> 12 == 0xE59FF);  // B, LDR PC
  }
  return jumps >= 7;
}

bool is_arm(std::uint32_t word, std::uint32_t /*next*/) {
  // BX LR, MOV PC, LR, a semihosting call and a jump to itself.
  static constexpr std::array kIdioms{0xE12F'FF1EU, 0xE1A0'F00EU, 0xEF12'3456U, 0xEAFF'FFFEU};
  return std::ranges::count(kIdioms, word) != 0;
}

bool is_risc_v(std::uint32_t word, std::uint32_t next) {
  // MRET, WFI and the start of a semihosting call.
  static constexpr std::array kIdioms{0x3020'0073U, 0x1050'0073U, 0x01F0'1013U};
  // AUIPC or LUI and then ADDI, which set sp or gp.
  const auto sets = [word, next](std::uint32_t index) {
    return (word & 0xFDF) == (index << 7 | 0x17) &&
           (next & 0xF'FFFF) == (index << 15 | index << 7 | 0x13);
  };
  // RET alone could be the number 0x8067, so it must follow an ADDI.
  const bool returns = (word & 0x707F) == 0x13 && next == 0x8067;
  return std::ranges::count(kIdioms, word) != 0 || sets(2) || sets(3) || returns;
}

}  // namespace

std::optional<std::string_view> guess_32_bit_core(std::span<const Segment> segments) {
  if (starts_with_arm_vectors(segments.front().bytes)) return "ARM";
  for (const Segment& segment : segments) {
    for (std::size_t offset = 0; offset < segment.bytes.size(); offset += 2) {
      const std::uint32_t word = word_at(segment.bytes, offset);
      const std::uint32_t next = word_at(segment.bytes, offset + 4);
      if (offset % 4 == 0 && is_arm(word, next)) return "ARM";
      if (is_risc_v(word, next)) return "RISC-V";
    }
  }
  return std::nullopt;
}

}  // namespace tandem
