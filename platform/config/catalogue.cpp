#include "platform/config/catalogue.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include "models/base/error.hpp"
#include "platform/config/component_config.hpp"
#include "platform/config/files.hpp"
#include "platform/config/macro_name.hpp"
#include "platform/config/shared_library.hpp"
#include "platform/config/suggest.hpp"

namespace tandem {
namespace {

constexpr std::size_t kMostPlugins = 64;
constexpr std::size_t kLargestPluginMebibytes = 256;

ScriptLoader& script_loader() {
  static ScriptLoader loader;
  return loader;
}

std::vector<ComponentType> load_script(const Plugin& plugin, const Json& entry) {
  if (!script_loader()) entry.refuse("a model in Python needs Python; use the tandem command");
  try {
    return script_loader()(plugin);
  } catch (const Error& error) {
    entry.refuse(error.what());
  }
}

/// What is wrong with a type in itself, or nothing.
std::string flaw_of(const ComponentType& type) {
  const auto letters = boost::is_from_range('a', 'z') || boost::is_from_range('A', 'Z');
  if (type.name.empty() || !letters(type.name.front()) ||
      !boost::all(type.name, letters || boost::is_any_of("0123456789_-.")))
    return "but a type starts with a letter, and has only letters, digits, _, - and .";
  if (type.name == "probe") return "which is the name of a top-level key";
  if (type.name.starts_with("supply.") != type.has(PortKind::kSupply))
    return R"(but the types of supplies, and no others, begin with "supply.")";
  const std::vector<Parameter> all = config_parameters(type);
  for (const Parameter& own : type.parameters) {
    if (own.name == "type" || own.name == "power" ||
        std::ranges::count(all, own.name, &Parameter::name) > 1)
      return fmt::format(R"(whose parameter "{}" has a name that is taken)", own.name);
  }
  return {};
}

}  // namespace

void set_script_loader(ScriptLoader loader) { script_loader() = std::move(loader); }

Catalogue::Catalogue(const Json* plugins) {
  for (const auto& [name, type] : component_types()) types_.emplace(name, &type);
  if (plugins == nullptr) return;
  plugins->expect(Json::Kind::kArray, R"(a list of files, such as ["libmine.so", "mine.py"])");
  if (plugins->children.size() > kMostPlugins)
    plugins->refuse(fmt::format("a config may have at most {} plug-ins; join some", kMostPlugins));
  for (const Json& entry : plugins->children) load(entry);
}

void Catalogue::load(const Json& entry) {
  const bool is_class = entry.is(Json::Kind::kString) && entry.text.starts_with("<class ");
  Plugin plugin{.name = is_class ? entry.text : entry.as_path().string()};
  if (!is_class) plugin.contents = read_file(plugin.name, kLargestPluginMebibytes, entry);
  const auto is_same = [&](const Plugin& other) {
    return is_class ? other.name == plugin.name
                    : !plugin.contents.empty() && other.contents == plugin.contents;
  };
  if (std::ranges::any_of(plugins_, is_same)) return;

  const bool is_script = is_class || plugin.name.ends_with(".py");
  plugin.types =
      is_script ? std::make_shared<const std::vector<ComponentType>>(load_script(plugin, entry))
                : load_shared_library(entry, plugin.contents);
  if (plugin.types->empty()) {
    entry.refuse(fmt::format("{} declares no type; give it a {}", plugin.name,
                             is_script ? "subclass of tandem.Model with a `type`"
                                       : "constant of the type tandem::Declaration<Model>"));
  }
  const Plugin& added = plugins_.emplace_back(std::move(plugin));
  for (const ComponentType& type : *added.types) add(type, added, entry);
}

void Catalogue::add(const ComponentType& type, const Plugin& plugin, const Json& entry) {
  const auto refuse = [&](std::string_view problem) {
    entry.refuse(
        fmt::format(R"({} declares "{}", {}; rename it)", plugin.name, type.name, problem));
  };
  if (const std::string flaw = flaw_of(type); !flaw.empty()) refuse(flaw);
  for (const auto& [name, other] : types_) {
    if (macro_name(name) != macro_name(type.name)) continue;
    const auto owner = std::ranges::find_if(plugins_, [taken = name](const Plugin& each) {
      return std::ranges::count(*each.types, taken, &ComponentType::name) != 0;
    });
    refuse(fmt::format(R"(and {} has "{}" already)",
                       component_types().contains(name) ? "Tandem" : owner->name, name));
  }
  types_.emplace(type.name, &type);
}

const ComponentType& Catalogue::find(const Json& name) const {
  name.expect(Json::Kind::kString, R"(a type such as "memory.ram")");
  if (const auto found = types_.find(name.text); found != types_.end()) return *found->second;
  std::vector<std::string> known;
  known.reserve(types_.size());
  for (const auto& [each, type] : types_) known.emplace_back(each);
  name.refuse(fmt::format("unknown type {}; {}", name.shown(), suggest(name.text, known)));
}

}  // namespace tandem
