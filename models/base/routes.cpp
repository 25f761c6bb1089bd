#include "models/base/routes.hpp"

#include <algorithm>

namespace tandem {

constexpr unsigned kWordBits = 32;

Routes::Routes(Activity& initiator)
    : initiator_(initiator),
      routes_{{.base = 0, .size = 0, .address = &nothing_, .bus_data = &nothing_, .target_data = &nothing_,
               .cells = &nothing_, .bus = &initiator.own(), .target = &initiator.own(), .access = 0}} {}

void Routes::add(std::uint64_t base, std::uint64_t size, Activity* bus, Activity& target) {
  routes_.push_back({.base = base,
                     .size = size,
                     .address = bus != nullptr ? &bus->shared(kAddressSource, kWordBits) : &nothing_,
                     .bus_data = bus != nullptr ? &bus->shared(kTargetData.name, kWordBits) : &nothing_,
                     .target_data = &target.shared(kTargetData.name, kWordBits),
                     .cells = &target.shared(kCellsSource, kWordBits),
                     .bus = bus != nullptr ? &initiator_.channel_for(*bus) : &initiator_.own(),
                     .target = &initiator_.channel_for(target),
                     .access = target.access()});
}

std::uint8_t Routes::index_of(std::uint64_t address) {
  auto found = std::ranges::find_if(routes_, [address](const Route& each) { return address - each.base < each.size; });
  if (found == routes_.end()) found = routes_.begin();
  initiator_.open(*found->bus);
  initiator_.open(*found->target);
  return static_cast<std::uint8_t>(found - routes_.begin());
}

bool Routes::plain() const {
  return std::ranges::all_of(routes_, [](const Route& each) {
    return each.address->plain() && each.bus_data->plain() && each.target_data->plain() && each.cells->plain();
  });
}

}  // namespace tandem
