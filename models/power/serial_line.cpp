#include "models/power/serial_line.hpp"

#include <algorithm>

namespace tandem {
namespace {

constexpr unsigned kFrameBits = 10;
/// Firmware may print much faster than the line sends. More than these are lost.
constexpr std::size_t kMostWaiting = 1 << 16;

}  // namespace

void SerialLine::send(std::uint64_t step, std::string_view text) {
  for (const char byte : text) {
    if (waiting_.size() == kMostWaiting) return;
    // Another core may have run further ahead.
    waiting_.insert(std::ranges::upper_bound(waiting_, step, {}, &Byte::step),
                    {step, static_cast<std::uint8_t>(byte)});
  }
}

bool SerialLine::is_high() {
  const auto now = static_cast<double>(step_);
  for (; !waiting_.empty(); waiting_.pop_front()) {
    const double start = std::max(free_from_, static_cast<double>(waiting_.front().step));
    if (now < start) break;
    const auto bit = static_cast<std::uint64_t>((now - start) / steps_per_bit_);
    const unsigned frame = 1U << (kFrameBits - 1) | static_cast<unsigned>(waiting_.front().value)
                                                        << 1;
    if (bit < kFrameBits) return (frame >> bit & 1) != 0;
    free_from_ = start + kFrameBits * steps_per_bit_;
  }
  return true;
}

void SerialLine::render(std::span<const float> core_volts, std::span<float> line_volts) {
  for (std::size_t at = 0; at < core_volts.size(); ++at, ++step_)
    line_volts[at] = is_high() ? core_volts[at] : 0;
}

}  // namespace tandem
