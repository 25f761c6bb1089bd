#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <vector>

namespace tandem::pk::kato {

enum class Circuit : std::uint8_t { kShared, kRightToLeft, kLeftToRight };

/// One product of an exponentiation.
struct Job {
  enum class Kind : std::uint8_t { kMultiply, kSquare, kDummy };

  Kind kind;
  unsigned lane;
  unsigned position;
  unsigned multiplier = 0;
};

/// Hands out the jobs that the multipliers do side by side, a slot at a time. It reads each bit of
/// an exponent when it comes to it.
class Schedule {
 public:
  using Bit = std::function<bool(unsigned lane, unsigned position)>;

  Schedule(Circuit circuit, bool dummies, unsigned lanes, unsigned bits, Bit bit);

  /// Empty once it has ended.
  const std::vector<Job>& next_slot();

 private:
  void fill_shared();
  void fill_right_to_left();
  void fill_left_to_right();

  Circuit circuit_;
  bool dummies_;
  unsigned lanes_;
  unsigned bits_;
  Bit bit_;
  /// How many bits have been read, from whichever end.
  unsigned read_ = 0;
  /// From left to right, each lane has its own queue and count.
  std::vector<std::deque<Job>> queues_;
  std::vector<unsigned> unread_;
  std::vector<Job> slot_;
};

unsigned multipliers_of(Circuit circuit);

}  // namespace tandem::pk::kato
