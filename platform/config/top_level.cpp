#include "platform/config/top_level.hpp"

#include <algorithm>

namespace tandem {

const std::vector<TopLevelKey>& top_level() {
  static const std::vector<TopLevelKey> kKeys{
      {"extends", "path", "A config or a saved result to start from, or a bundled config's name."},
      {"clock", "hertz", "The clock of every component that has none of its own.",
       Json::string("10 MHz")},
      {"components", "components", "The parts of the chip, by name."},
      {"inputs", "variables", "Values for the firmware's global variables.", Json::object()},
      {"outputs", "names", "Global variables to read at the end.", Json::array()},
      {"expect", "variables", "Global variables with the values that they must have at the end.",
       Json::object()},
      {"regions", "names", "Functions or spans to measure.", Json::array()},
      {"inject", "faults", "Faults to inject into every run.", Json::array()},
      {"limit", "time", "The simulated time after which a run is stopped.", Json::string("60 s")},
      {"quantum", "time",
       "How far a core may run ahead of the SystemC kernel. It changes speed, never results.",
       Json::string("10 ms")},
      {"seed", "number", "For the random sources, dummy cycles and the probe.", Json::integer(0)},
      {"profile", "boolean", "Whether to count cycles by function.", Json::boolean(false)},
      {"energy", "boolean", "Whether to count energy. Any supply but supply.direct does so anyway.",
       Json::boolean(false)},
      {"probe", "probe", "How power traces are sampled."},
      // In the order of Translation.
      {"engine",
       "choice",
       "Whether code is translated. It changes speed, never results.",
       Json::string("auto"),
       {"auto", "interpreter", "translator"}},
      {"plugins", "names", "Shared libraries and Python files with more types. They are run."},
      {"$schema", "text", "Where an editor finds the JSON Schema. Tandem ignores it."}};
  return kKeys;
}

const TopLevelKey* top_level_key(std::string_view name) {
  const auto found = std::ranges::find(top_level(), name, &TopLevelKey::name);
  return found == top_level().end() ? nullptr : &*found;
}

std::vector<std::string> top_level_names() {
  std::vector<std::string> names;
  for (const TopLevelKey& key : top_level()) names.emplace_back(key.name);
  return names;
}

}  // namespace tandem
