#include "platform/simulation/sites.hpp"

namespace tandem {

Site& Sites::watch(std::uint32_t address) {
  core_.watch(address);
  line_of(address).address = kNoAddress;
  return all_[address];
}

void Sites::fill(Line& line, std::uint32_t address) const {
  const auto found = all_.find(address);
  line = {.address = address, .site = found != all_.end() ? found->second : Site{}};
}

}  // namespace tandem
