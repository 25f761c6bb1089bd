#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "models/dsp/mac2424/operation.hpp"

namespace tandem::mac2424 {

/// Holds and runs stored programs. It is a value: a copy can run on by itself.
class Sequencer {
 public:
  Sequencer(std::uint32_t program_words, std::uint32_t data_words)
      : datapath{.words = data_words}, program_words_(program_words) {}

  Datapath datapath;

  Refusal store(std::uint32_t address, std::uint32_t word);
  /// `call` is the host's CALL, which begins at `cycle`.
  Refusal start(const Operation& call, std::uint64_t cycle);
  /// Runs the instructions that begin before `cycle`.
  void run_to(std::uint64_t cycle);
  void abort() { depth_ = 0; }

  bool running() const { return depth_ != 0; }
  /// While it is running.
  const Operation& next() const { return at(pc_); }
  /// Where the last instruction that has run ends.
  std::uint64_t cycle() const { return cycle_; }
  std::uint64_t instructions() const { return instructions_; }
  /// What ended the last program, unless it ended well.
  const std::optional<Failure>& failure() const { return failure_; }

 private:
  static constexpr std::uint32_t kNowhere = ~0U;
  /// Eight, above the host's call.
  static constexpr std::size_t kStackEntries = 9;

  /// A call has no `end`, and `resume` is where it returns to.
  struct Frame {
    std::uint32_t resume = 0;
    std::uint32_t end = kNowhere;
    std::uint32_t turns = 0;
  };

  /// Runs instructions that do not steer, up to the end of a loop at most.
  Refusal run_straight(std::uint64_t cycle);
  /// Moves `pc_` on, or refuses and changes nothing.
  Refusal steer(const Operation& operation);
  Refusal follow(const Operation& operation, std::int64_t s);
  Refusal enter(Frame frame, std::uint32_t address);
  bool holds(Condition condition) const;
  void turn_loops();
  const Operation& at(std::uint32_t address) const;

  std::uint32_t program_words_;
  /// As far as it has been written. Copies share it until one of them writes.
  std::shared_ptr<std::vector<Operation>> program_ = std::make_shared<std::vector<Operation>>();
  std::array<Frame, kStackEntries> stack_{};
  std::size_t depth_ = 0;
  std::uint32_t pc_ = 0;
  std::uint64_t cycle_ = 0;
  std::uint64_t instructions_ = 0;
  std::optional<Failure> failure_;
};

}  // namespace tandem::mac2424
