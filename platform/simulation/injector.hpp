#pragma once

#include <cstdint>
#include <vector>

#include "platform/simulation/chip.hpp"
#include "platform/simulation/injection.hpp"
#include "platform/simulation/program.hpp"

namespace tandem {

/// The faults that a run has yet to suffer, and its stuck bits. It is a value, which a snapshot
/// copies. Its owner pauses the main core at `next_cycle`, and calls `strike` at each pause.
class Injector {
 public:
  /// A datapath's model is told at once, and keeps the fault in its own state.
  void add(Injection fault, const Chip& chip);

  bool is_empty() const { return pending_.empty() && stuck_.empty(); }
  /// While bits are stuck within a core, that is after each instruction.
  std::uint64_t next_cycle() const;
  /// Does what is due. The main core, whose program this is, must be parked.
  void strike(Program& main);

 private:
  /// The earliest is last.
  std::vector<Injection> pending_;
  std::vector<Injection> stuck_;
  std::uint64_t struck_at_ = 0;
};

}  // namespace tandem
