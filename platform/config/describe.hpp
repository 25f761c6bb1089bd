#pragma once

#include "models/base/component_type.hpp"
#include "platform/config/json.hpp"

namespace tandem {

/// All that a type declares, for `tandem describe`, the reference pages and the register headers.
Json describe(const ComponentType& type);
/// Its parameters, as a type's.
Json describe_probe();
/// The keys of a config, and those of a source within a component's `power`.
Json describe_keys();

}  // namespace tandem
