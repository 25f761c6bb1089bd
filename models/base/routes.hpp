#pragma once

#include <cstdint>
#include <vector>

#include "models/base/activity.hpp"

namespace tandem {

/// What an initiator's accesses pass through. It reports for the bus and the target itself, so an
/// access costs the same with DMI and without.
class Routes {
 public:
  struct Route {
    std::uint64_t base;
    std::uint64_t size;
    Source* address;
    Source* bus_data;
    Source* target_data;
    Source* cells;
    Activity::Channel* bus;
    Activity::Channel* target;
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

  /// `bus` is null for a target that the initiator owns.
  void add(std::uint64_t base, std::uint64_t size, Activity* bus, Activity& target);
  /// An address where nothing is mapped has a route that takes no energy. The route is opened.
  std::uint8_t index_of(std::uint64_t address);
  const Route& operator[](std::uint8_t index) const { return routes_[index]; }
  bool plain() const;

  bool has_cells(std::uint64_t address) {
    return routes_[index_of(address)].cells->most_joules() != 0;
  }

  /// With kPlain, all must be `plain`.
  template <bool kPlain = false>
  void report(const Route& route, std::uint64_t cycle, const Transfer& transfer) {
    const std::uint32_t mask = ~0U >> (32 - 8 * transfer.bytes);
    const std::uint32_t value = transfer.value & mask;
    const Femtojoules on_bus =
        route.address->drive<kPlain>(transfer.address) + route.bus_data->drive<kPlain>(value);
    Femtojoules in_target = route.access + route.target_data->drive<kPlain>(value);
    if (transfer.writing) in_target += route.cells->overwrite<kPlain>(transfer.old & mask, value);
    initiator_.add(*route.bus, cycle, on_bus);
    initiator_.add(*route.target, cycle, in_target);
  }
  void report(std::uint64_t cycle, const Transfer& transfer) {
    report(routes_[index_of(transfer.address)], cycle, transfer);
  }

 private:
  Activity& initiator_;
  Source nothing_;
  /// The first is for addresses that no other has.
  std::vector<Route> routes_;
};

}  // namespace tandem
