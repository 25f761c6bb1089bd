#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string_view>

namespace tandem {

/// The chip's output line: low, or at the core voltage. Bytes go out as a start bit, eight bits and
/// a stop bit, and wait for their turn. It is a value.
class SerialLine {
 public:
  explicit SerialLine(double steps_per_bit) : steps_per_bit_(steps_per_bit) {}

  /// The firmware prints at a step that has not been rendered yet.
  void send(std::uint64_t step, std::string_view text);
  /// Goes on by a step for each of `core_volts`.
  void render(std::span<const float> core_volts, std::span<float> line_volts);

 private:
  struct Byte {
    std::uint64_t step;
    std::uint8_t value;
  };

  bool is_high();

  double steps_per_bit_;
  std::uint64_t step_ = 0;
  std::deque<Byte> waiting_;
  /// When the line has finished the last frame.
  double free_from_ = 0;
};

}  // namespace tandem
