#pragma once

#include <string>
#include <vector>

#include "models/base/component_type.hpp"
#include "platform/config/json.hpp"

namespace tandem {

/// One energy or power that a component's `power` may set.
struct Coefficient {
  /// Its path within that: "clock" or "registers.energy".
  std::string name;
  Unit unit;
  double by_default;
  bool by_area;
  std::string_view help;
};

std::vector<Coefficient> coefficients_of(const ComponentType& type);

/// What a source's object takes beside its `energy`.
const std::vector<Parameter>& source_parameters();

/// Throws Error.
PowerSettings read_power(const Json& power, const ComponentType& type);

}  // namespace tandem
