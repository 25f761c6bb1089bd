#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "platform/config/json.hpp"

namespace tandem {

/// A key at the top of a config. The loader, its suggestions and the schema all know it from here.
struct TopLevelKey {
  std::string_view name;
  /// What it takes: a parameter's unit, as `describe` names it, or a shape that the schema knows.
  std::string_view form;
  std::string_view help;
  Json by_default{};
  std::vector<std::string> choices{};
};

const std::vector<TopLevelKey>& top_level();
/// Null if there is none of that name.
const TopLevelKey* top_level_key(std::string_view name);
std::vector<std::string> top_level_names();

}  // namespace tandem
