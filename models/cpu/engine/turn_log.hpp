#pragma once

#include <cstdint>
#include <optional>
#include <systemc>
#include <vector>

#include "models/cpu/engine/store_log.hpp"

namespace tandem {

/// What one turn of a loop has done beyond the core's registers.
struct TurnLog {
  /// It has done or met something that the next turn need not repeat exactly.
  bool spoilt = false;
  StoreLog stores;
  /// If it has read over the bus: the first of the targets' promises to end.
  std::optional<sc_core::sc_time> steady_until;
  /// The counts of those targets that count, once for each read.
  std::vector<std::uint64_t*> reads;
};

}  // namespace tandem
