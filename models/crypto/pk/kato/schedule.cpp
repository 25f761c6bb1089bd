#include "models/crypto/pk/kato/schedule.hpp"

#include <algorithm>

namespace tandem::pk::kato {

unsigned multipliers_of(Circuit circuit) {
  if (circuit == Circuit::kShared) return 3;
  return circuit == Circuit::kRightToLeft ? 4 : 2;
}

Schedule::Schedule(Circuit circuit, bool dummies, unsigned lanes, unsigned bits, Bit bit)
    : circuit_(circuit),
      dummies_(dummies),
      lanes_(lanes),
      bits_(bits),
      bit_(std::move(bit)),
      queues_(lanes),
      unread_(lanes, bits - 1) {}

const std::vector<Job>& Schedule::next_slot() {
  slot_.clear();
  if (circuit_ == Circuit::kShared) fill_shared();
  if (circuit_ == Circuit::kRightToLeft) fill_right_to_left();
  if (circuit_ == Circuit::kLeftToRight) fill_left_to_right();
  return slot_;
}

void Schedule::fill_shared() {
  const unsigned multipliers = multipliers_of(circuit_);
  std::deque<Job>& queue = queues_.front();
  for (; queue.size() < multipliers && read_ < bits_; ++read_) {
    for (unsigned lane = 0; lane < lanes_; ++lane) {
      if (bit_(lane, read_)) queue.push_back({Job::Kind::kMultiply, lane, read_});
      if (read_ + 1 < bits_) queue.push_back({Job::Kind::kSquare, lane, read_});
    }
  }
  while (!queue.empty() && slot_.size() < multipliers) {
    const Job job = queue.front();
    // It would need the square that this slot is still making.
    if (std::ranges::any_of(slot_, [&job](const Job& other) {
          return other.lane == job.lane && other.position != job.position;
        }))
      break;
    slot_.push_back({job.kind, job.lane, job.position, static_cast<unsigned>(slot_.size())});
    queue.pop_front();
  }
  while (dummies_ && !slot_.empty() && slot_.size() < multipliers)
    slot_.push_back({Job::Kind::kDummy, slot_[0].lane, 0, static_cast<unsigned>(slot_.size())});
}

void Schedule::fill_right_to_left() {
  if (read_ == bits_) return;
  for (unsigned lane = 0; lane < lanes_; ++lane) {
    const bool set = bit_(lane, read_);
    if (set || dummies_)
      slot_.push_back({set ? Job::Kind::kMultiply : Job::Kind::kDummy, lane, read_, 2 * lane});
    if (read_ + 1 < bits_) slot_.push_back({Job::Kind::kSquare, lane, read_, 2 * lane + 1});
  }
  ++read_;
}

void Schedule::fill_left_to_right() {
  for (unsigned lane = 0; lane < lanes_; ++lane) {
    std::deque<Job>& queue = queues_[lane];
    if (!queue.empty()) {
      slot_.push_back(queue.front());
      queue.pop_front();
    } else if (unread_[lane] > 0) {
      // The top bit only chooses what the result begins as.
      const unsigned position = --unread_[lane];
      slot_.push_back({Job::Kind::kSquare, lane, position, lane});
      const bool set = bit_(lane, position);
      if (set || dummies_)
        queue.push_back({set ? Job::Kind::kMultiply : Job::Kind::kDummy, lane, position, lane});
    }
  }
}

}  // namespace tandem::pk::kato
