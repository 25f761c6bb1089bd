#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/base/activity.hpp"

namespace tandem {

/// What an initiator's accesses pass through. It reports for the bus and the target itself, so an
/// access costs the same with DMI and without.
class Routes {
 public:
  struct Destination {
    std::uint64_t base;
    std::uint64_t size;
    /// Null for a target that the initiator owns.
    Activity* bus;
    Activity* target;
  };

  struct Route {
    Source* address;
    Source* bus_data;
    Source* target_data;
    Source* cells;
    Activity::Tab bus;
    Activity::Tab target;
    Femtojoules access;
  };

  struct Transfer {
    bool writing;
    unsigned bytes;
    std::uint32_t address;
    /// The low `bytes` of both count. `old` is what a write replaces.
    std::uint32_t value;
    std::uint32_t old;
  };

  explicit Routes(Activity& initiator);
  Routes(const Routes&) = delete;
  Routes& operator=(const Routes&) = delete;

  /// Comes once, before the simulation starts. There are at most 255.
  void connect(std::vector<Destination> destinations);
  /// An address where nothing is mapped has a route that takes no energy.
  std::uint8_t index_of(std::uint64_t address) const;
  Route& operator[](std::uint8_t index) { return routes_[index]; }
  bool plain() const;
  bool has_cells(std::uint64_t address) const {
    return routes_[index_of(address)].cells != &nothing_;
  }

  /// Gives the energy, which the initiator must add for `cycle`. With kPlain, all must be `plain`,
  /// and the initiator must not be followed.
  template <bool kPlain>
  Femtojoules drive(Route& route, std::uint64_t cycle, const Transfer& transfer) {
    const std::uint32_t mask = ~0U >> (32 - 8 * transfer.bytes);
    const std::uint32_t value = transfer.value & mask;
    const Femtojoules on_bus =
        route.address->drive<kPlain>(transfer.address) + route.bus_data->drive<kPlain>(value);
    Femtojoules in_target = route.access + route.target_data->drive<kPlain>(value);
    if (transfer.writing) in_target += route.cells->overwrite<kPlain>(transfer.old & mask, value);
    initiator_.charge<kPlain>(route.bus, cycle, on_bus);
    initiator_.charge<kPlain>(route.target, cycle, in_target);
    return on_bus + in_target;
  }
  void report(std::uint64_t cycle, const Transfer& transfer) {
    initiator_.add(cycle, drive<false>(routes_[index_of(transfer.address)], cycle, transfer));
  }

 private:
  Activity& initiator_;
  Source nothing_;
  std::vector<Destination> destinations_;
  /// One for each of those, and one for all other addresses.
  std::vector<Route> routes_;
};

}  // namespace tandem
