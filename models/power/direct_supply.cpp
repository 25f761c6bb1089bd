#include <algorithm>

#include "models/base/component_type.hpp"
#include "models/power/direct_supply.hpp"

namespace tandem {
namespace {

const Declaration<DirectSupply> kDirectSupply({
    .name = "supply.direct",
    .help = "An ideal source, straight on the chip. The pin shows all that the chip draws.",
    .ports = {{"pin", PortKind::kSupply, "Feeds every component."},
              {"source", PortKind::kIdealSupply,
               "Never fails, so energy is counted only on request."}},
    .counters = {{"drawn_j", "Energy taken from the source: the chip's."}},
});

}  // namespace

void DirectSupply::Settings::declare(ParameterBinder& binder) {
  binder.bind(voltage, {.name = "voltage",
                        .unit = Unit::kVolts,
                        .help = "Energy and static power go with its square.",
                        .least = 0.1,
                        .most = 100});
}

void DirectSupply::feed(std::span<const float> chip_amperes, std::span<float> pin_amperes,
                        std::span<float> core_volts) {
  std::ranges::copy(chip_amperes, pin_amperes.begin());
  std::ranges::fill(core_volts, static_cast<float>(volts_));
}

}  // namespace tandem
