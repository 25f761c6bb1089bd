#pragma once

#include "models/power/meter.hpp"
#include "platform/config/config.hpp"
#include "platform/simulation/chip.hpp"

namespace tandem {

/// The sample rate, the nominal voltage, and every coefficient by its path in the config.
Json describe_power(const Meter& meter, const Chip& chip, const Config& config);

/// Adds a component's energy, and a supply's measures, to its counts.
void report_power(const Meter& meter, const Component& component, Json& counts);

/// Adds what is particular to a brown-out to its fault.
void report_brown_out(const Meter& meter, Json& fault);

}  // namespace tandem
