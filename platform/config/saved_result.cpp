#include "platform/config/saved_result.hpp"

#include <fmt/core.h>

#include "platform/config/config.hpp"
#include "platform/config/quantity.hpp"

namespace tandem {

bool is_outcome(const Json& before, std::string_view key) {
  // Each result begins with its format, and no config has that key.
  return !before.children.empty() && before.children.front().key == "format" && key != "format" &&
         key != "version" && key != "config" && key != "firmware_sha256";
}

Json config_in(Json file, Origin& origin) {
  const Json* format = file.find("format");
  if (format == nullptr || file.find("version") == nullptr) return file;
  if (read_whole_number(*format) > kResultFormat) {
    format->refuse(
        fmt::format("this Tandem reads results up to format {}; use a newer one", kResultFormat));
  }
  Json* config = file.find("config");
  if (config == nullptr)
    file.refuse(R"(this result has no "config"; name one that `tandem run --json` has saved)");
  config->expect(Json::Kind::kObject, "the config of the run, which is an object");
  if (const Json* hashes = file.find("firmware_sha256")) {
    for (const Json& hash : hashes->children) origin.sha256[hash.key] = hash.text;
  }
  return std::move(*config);
}

void find_in_package(Json& document, const std::filesystem::path& package) {
  Json* components = document.find("components");
  if (components == nullptr) return;
  for (Json& component : components->children) {
    for (Json* path : {component.find("firmware"), component.find("program")}) {
      if (path != nullptr && path->text.starts_with(kInPackage))
        path->text = package / path->text.substr(kInPackage.size());
    }
  }
}

std::vector<RecordedFile> recorded_files(const Config& config) {
  std::vector<RecordedFile> files;
  const auto note = [&files](const std::string& key, const Json* path) {
    if (path == nullptr) return;
    const Origin& origin = *path->place->source;
    if (const auto hash = origin.sha256.find(key); hash != origin.sha256.end())
      files.push_back({key, path->text, hash->second, origin.name});
  };
  for (const ComponentConfig& component : config.components) {
    note(component.name(), component.written.find("firmware"));
    for (const auto& [parameter, contents] : component.file_contents)
      note(component.name() + "." + parameter, component.written.find_nested(parameter));
  }
  if (const Json* plugins = config.resolved.find("plugins")) {
    for (int index = 0; const Json& plugin : plugins->children)
      note(fmt::format("plugins.{}", index++), &plugin);
  }
  return files;
}

}  // namespace tandem
