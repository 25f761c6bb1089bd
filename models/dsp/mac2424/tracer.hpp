#pragma once

#include <array>
#include <cstdint>

#include "models/base/activity.hpp"
#include "models/dsp/mac2424/sequencer.hpp"

namespace tandem::mac2424 {

/// Reports what switches in an operation, by looking at the datapath before and after it.
class Tracer {
 public:
  static PowerType power();

  explicit Tracer(Activity& activity);
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;

  /// Leaves the datapath as it is.
  void before(Datapath& datapath, const Operation& operation);
  /// Of one that is refused, only the word counts.
  void after(const Datapath& datapath, const Operation& operation, std::uint64_t cycle,
             bool refused);
  /// The host writes DATA.
  void put(std::uint64_t cycle, std::uint32_t old, std::uint32_t value);
  /// As Sequencer::run_to, an operation at a time.
  void run_to(Sequencer& sequencer, std::uint64_t cycle);

 private:
  struct Memory {
    Source address;
    Source data;
  };

  Femtojoules drive_arithmetic(const Operation& operation);
  Femtojoules access_memories(const Datapath& datapath, const Operation& operation);
  Femtojoules write_registers(const Registers& now, const Operation& operation) const;

  Activity& activity_;
  Source instruction_;
  std::array<Source, 2> factors_;
  std::array<Source, 2> terms_;
  Source registers_;
  Source pointers_;
  std::array<Memory, 2> memories_;
  Source memory_cells_;

  // What `before` has seen.
  Registers old_;
  std::int64_t s_ = 0;
  std::int64_t t_ = 0;
  std::uint32_t old_target_ = 0;
};

}  // namespace tandem::mac2424
