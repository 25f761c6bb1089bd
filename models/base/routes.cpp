#include "models/base/routes.hpp"

#include <algorithm>

namespace tandem {

Routes::Routes(Activity& initiator) : initiator_(initiator) { connect({}); }

void Routes::connect(std::vector<Destination> destinations) {
  const auto lines = [this](Activity* owner, std::string_view name) {
    constexpr unsigned kWordBits = 32;
    Source* const source = owner != nullptr ? owner->shared(name, kWordBits) : nullptr;
    return source != nullptr ? source : &nothing_;
  };
  const auto route = [&](Activity* bus, Activity* target) {
    return Route{.address = lines(bus, kAddressSource),
                 .bus_data = lines(bus, kTargetData.name),
                 .target_data = lines(target, kTargetData.name),
                 .cells = lines(target, kCellsSource),
                 .bus = {.owner = bus != nullptr ? bus : &initiator_},
                 .target = {.owner = target != nullptr ? target : &initiator_},
                 .access = target != nullptr ? target->access() : 0};
  };
  destinations_ = std::move(destinations);
  routes_.clear();
  for (const Destination& each : destinations_) routes_.push_back(route(each.bus, each.target));
  routes_.push_back(route(nullptr, nullptr));
  std::vector<Activity::Tab*> tabs;
  for (Route& each : routes_) tabs.insert(tabs.end(), {&each.bus, &each.target});
  initiator_.keep_tabs(std::move(tabs));
}

std::uint8_t Routes::index_of(std::uint64_t address) const {
  const auto holds = [address](const Destination& each) { return address - each.base < each.size; };
  return static_cast<std::uint8_t>(std::ranges::find_if(destinations_, holds) -
                                   destinations_.begin());
}

bool Routes::plain() const {
  return std::ranges::all_of(routes_, [](const Route& each) {
    return each.address->plain() && each.bus_data->plain() && each.target_data->plain() &&
           each.cells->plain();
  });
}

}  // namespace tandem
