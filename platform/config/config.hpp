#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "models/cpu/engine/engine.hpp"
#include "models/power/probe.hpp"
#include "platform/config/component_config.hpp"
#include "platform/config/json.hpp"

namespace tandem {

class Catalogue;

/// A config that has been checked as far as that is possible without building the chip.
struct Config {
  std::uint64_t clock_hertz = 0;
  std::uint64_t quantum_picoseconds = 0;
  std::uint64_t limit_picoseconds = 0;
  std::uint64_t seed = 0;
  bool profile = false;
  /// It was asked for. A supply may need it anyway.
  bool energy = false;
  Probe::Settings probe;
  Translation translation = Translation::kWhenHot;
  /// It keeps the components' types alive.
  std::shared_ptr<const Catalogue> catalogue;
  std::vector<ComponentConfig> components;

  /// Whole, with every default filled in and every path absolute, so that it can be run again.
  /// It always has `inputs`, `outputs`, `expect`, `regions` and `inject`, with their places.
  Json resolved;

  const ComponentConfig& main_core() const;
  const ComponentConfig& supply() const;
};

/// Those of the key `probe`.
const std::vector<Parameter>& probe_parameters();

/// Throws Error.
Config read_config(const Json& document);

/// Checks the shape of `inputs` or `expect`, and makes its paths absolute.
Json read_inputs(const Json& inputs);

}  // namespace tandem
