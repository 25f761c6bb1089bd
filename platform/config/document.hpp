#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "platform/config/json.hpp"

/// A config as JSON: found, extended and overridden, but not yet checked.
namespace tandem {

struct ComponentType;

/// The names of the configs in `bundled`.
std::vector<std::string> bundled_configs(const std::filesystem::path& bundled);

/// Reads a config or a saved result, or one of the configs in `bundled` by name, and merges it onto
/// what it extends.
Json load_document(std::string_view name, const std::filesystem::path& bundled);

/// Does what `--set path=value` does. `source` names the option in messages.
void apply_override(Json& document, std::string_view path, std::string_view value,
                    std::string_view source);

/// A component without what it kept from an earlier type, if its present one has no use for that.
Json without_leftovers(Json component, const ComponentType& type);

/// What `--firmware` and `--region` do. A document of the wrong shape is left for `read_config` to
/// refuse.
void override_firmware(Json& document, Json path);
void add_region(Json& document, Json name);

/// Text from an option, which is never read as JSON, with paths relative to the working directory.
Json option_text(std::string_view text, std::string_view source);

}  // namespace tandem
