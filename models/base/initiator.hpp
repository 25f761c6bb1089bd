#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <tlm>
#include <vector>

#include "models/base/access_watch.hpp"
#include "models/base/component.hpp"
#include "models/base/interrupt_line.hpp"

namespace tandem {

class Routes;

/// What the bus and the other initiators want to know of a model that makes accesses.
class Initiator {
 public:
  static constexpr Counter kStallCycles{
      "stall_cycles",
      "Cycles spent waiting while another initiator had the bus, or for a coprocessor."};

  virtual ~Initiator() = default;

  /// Null unless power is modelled. Whoever wires it adds its targets.
  virtual Routes* routes() { return nullptr; }

  virtual tlm::tlm_initiator_socket<>& initiator_socket() = 0;

  /// How long it will make no access, at least, if the running process leaves it alone.
  virtual Steady quiet() = 0;

  /// It begins nothing from that time since cycle 0 on, and so cannot keep a run from its limit.
  virtual void stop_at(const sc_core::sc_time& limit) = 0;

  /// Replaces the watches. They hear of loads and stores, not of fetches.
  virtual void watch_accesses(std::vector<AccessWatch> watches) = 0;

  /// Only a write to its registers can give it work. Until then, the others need not allow for it.
  virtual bool dormant() const { return false; }
  /// A count that grows whenever it may have changed something outside itself. Nothing if it cannot
  /// tell. Being dormant will do, since it takes another's deed to wake it.
  virtual std::optional<std::uint64_t> deeds() const {
    return dormant() ? std::optional<std::uint64_t>(0) : std::nullopt;
  }
  /// It calls this when it ceases to be dormant.
  std::function<void()> on_waking = [] {};
  /// It notifies this when it has nothing more to do, so that a sleeping core can tell a halt.
  sc_core::sc_event went_idle;
};

}  // namespace tandem
