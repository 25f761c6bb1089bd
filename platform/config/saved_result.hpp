#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "platform/config/json.hpp"

/// A saved result stands for the config in it.
namespace tandem {

struct Config;

constexpr unsigned kResultFormat = 1;
/// Begins the path of a file in Tandem's package, so that a result outlives an installation.
constexpr std::string_view kInPackage = "tandem:";

/// Whether `config_in` has no use for this member of a file, of which `before` has been read.
bool is_outcome(const Json& before, std::string_view key);

/// The config in a result, whose hashes go to `origin`. Any other file is its own config.
Json config_in(Json file, Origin& origin);

/// Puts `package` in place of kInPackage in each component's `firmware` and `program`.
void find_in_package(Json& document, const std::filesystem::path& package);

/// A file that a config names because a saved result does.
struct RecordedFile {
  std::string key;  ///< In `firmware_sha256`.
  std::string path;
  std::string sha256;
  std::string result;
};

std::vector<RecordedFile> recorded_files(const Config& config);

}  // namespace tandem
