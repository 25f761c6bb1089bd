#include "platform/config/config.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/locale/encoding_utf.hpp>

#include "models/base/error.hpp"
#include "models/cpu/engine/dummy_cycles.hpp"
#include "platform/config/catalogue.hpp"
#include "platform/config/document.hpp"
#include "platform/config/injections.hpp"
#include "platform/config/macro_name.hpp"
#include "platform/config/numbers.hpp"
#include "platform/config/quantity.hpp"
#include "platform/config/suggest.hpp"
#include "platform/config/top_level.hpp"

namespace tandem {
namespace {

using Kind = Json::Kind;

constexpr std::size_t kMostComponents = 256;
constexpr std::size_t kLongestName = 64;

void check_top_level_keys(const Json& document) {
  for (const Json& member : document.children) {
    if (top_level_key(member.key) != nullptr) continue;
    if (member.find("type") != nullptr)
      member.refuse(R"(unknown key; a component belongs under "components")");
    member.refuse("unknown key; " + suggest(member.key, top_level_names()));
  }
}

/// A name becomes part of a C macro and of the paths in `--set`.
void check_name(const Json& component, const Json& all) {
  const std::string& name = component.key;
  const auto letters = boost::is_from_range('a', 'z') || boost::is_from_range('A', 'Z');
  if (name.empty() || name.size() > kLongestName || !letters(name.front()) ||
      !boost::all(name, letters || boost::is_any_of("0123456789_-"))) {
    component.refuse(fmt::format(
        "a name starts with a letter, and has at most {} letters, digits, _ and -; rename it",
        kLongestName));
  }
  const auto as_macro = [](const Json& each) { return macro_name(each.key); };
  const auto twin = std::ranges::find(all.children, as_macro(component), as_macro);
  if (&*twin != &component && component.find("type") != nullptr) {
    component.refuse(fmt::format(R"(this name and "{}" would both be {} in C; rename one)",
                                 twin->key, as_macro(component)));
  }
  // That key is newer than configs which may have such a component.
  if (top_level_key(name) != nullptr && name != kInject && component.find("type") != nullptr) {
    component.refuse("a component may not be named like a top-level key; rename it");
  }
  if (component.find("type") != nullptr) return;

  // Most often this is a misspelt name in an override.
  std::vector<std::string> known = top_level_names();
  for (const Json& other : all.children) {
    if (other.find("type") != nullptr) known.push_back(other.key);
  }
  component.refuse(
      fmt::format(R"(no component has this name, and a new one is an object with a "type"; {})",
                  suggest(name, known)));
}

bool is_supply(const ComponentConfig& component) { return component.type->has(PortKind::kSupply); }

void add_if_missing(std::vector<ComponentConfig>& components, const Json& written, PortKind kind,
                    const std::string& name, std::string_view type) {
  if (std::ranges::any_of(components, [kind](const auto& each) { return each.type->has(kind); }))
    return;
  if (const Json* other = written.find(name))
    other->refuse(fmt::format("this name is needed for the {}; rename it", name));
  Json added{.kind = Kind::kObject, .key = name, .place = written.place};
  added.set("type", Json::string(type));
  components.push_back(read_component(added, component_types().at(type)));
}

Translation read_engine(const Json& engine) {
  const std::vector<std::string>& choices = top_level_key("engine")->choices;
  const auto found = std::ranges::find(choices, engine.expect(Kind::kString, R"("auto")").text);
  if (found == choices.end())
    engine.refuse(
        fmt::format("there is no engine {}; {}", engine.shown(), suggest(engine.text, choices)));
  return static_cast<Translation>(found - choices.begin());
}

void refuse_dummy_cycles(const Json& engine, const std::vector<ComponentConfig>& components) {
  for (const ComponentConfig& each : components) {
    if (!each.type->has(PortKind::kCore) || each.number(DummyCycles::kParameter).value_or(0) == 0)
      continue;
    engine.refuse(fmt::format(
        R"(only the interpreter makes the dummy cycles of "{0}"; use "auto", or set {0}.{1} to 0)",
        each.name(), DummyCycles::kParameter));
  }
}

/// Adds it to `resolved` if it is given.
Probe::Settings read_probe(const Json& document, Json& resolved) {
  Probe::Settings settings;
  const Json* probe = document.find("probe");
  if (probe == nullptr) return settings;
  probe->expect(Kind::kObject, R"(an object, such as {"noise": "50 uA"})");
  const ParameterValues values = read_parameters(*probe, probe_parameters(), "the probe");
  resolve_parameters(*probe, probe_parameters(), values, resolved.set("probe", Json::object()));
  try {
    settings = settings_from<Probe::Settings>(values);
  } catch (const ParameterError& error) {
    const Json* blamed = probe->find(error.parameter);
    (blamed != nullptr ? blamed : probe)->refuse(error.problem);
  }
  return settings;
}

std::vector<ComponentConfig> read_components(const Json& document, const Catalogue& catalogue) {
  const Json* written = document.find("components");
  if (written == nullptr)
    document.refuse(R"(there are no "components"; list them, or add "extends": "arm7tdmi")");
  written->expect(Kind::kObject, "an object with a member for each component");
  if (written->children.size() > kMostComponents) {
    // The object's own place is that of the first config to have it, often a bundled one.
    written->children[kMostComponents].refuse(
        fmt::format("a chip may have at most {} components; remove some", kMostComponents));
  }
  std::vector<ComponentConfig> components;
  for (const Json& component : written->children) {
    if (const Json* inputs = document.find("inputs"); inputs != nullptr &&
                                                      !component.is(Kind::kObject) &&
                                                      inputs->find(component.key) != nullptr) {
      component.refuse(
          fmt::format(R"(this is no component; did you mean "inputs.{}"?)", component.key));
    }
    check_name(component, *written);
    const ComponentType& type = catalogue.find(*component.find("type"));
    components.push_back(read_component(without_leftovers(component, type), type));
  }

  const auto core = std::ranges::find(components, kMainCore, &ComponentConfig::name);
  if (core == components.end() || !core->type->has(PortKind::kCore)) {
    const Json* type = core == components.end() ? nullptr : core->written.find("type");
    (type != nullptr ? type : written)
        ->refuse(R"(a chip needs a core named "cpu"; add "cpu": {"type": "cpu.arm7tdmi"})");
  }
  add_if_missing(components, *written, PortKind::kInterconnect, "bus", "bus.simple");
  add_if_missing(components, *written, PortKind::kSupply, "supply", "supply.direct");
  const auto first = std::ranges::find_if(components, is_supply);
  if (const auto second = std::find_if(first + 1, components.end(), is_supply);
      second != components.end())
    second->written.refuse(
        fmt::format(R"(a chip has one supply, and "{}" is one already; change that one's "type")",
                    first->name()));
  return components;
}

/// Each name once, in the order first given.
Json read_names(const Json& names, std::string_view example) {
  names.expect(Kind::kArray, example);
  constexpr std::size_t kMostNames = 4096;
  if (names.children.size() > kMostNames)
    names.refuse(fmt::format("the list may have at most {} names", kMostNames));
  Json unique{.kind = Kind::kArray, .place = names.place};
  for (const Json& name : names.children) {
    name.expect(Kind::kString, "a name in quotes");
    if (std::ranges::count(unique.children, name.text, &Json::text) == 0)
      unique.children.push_back(name);
  }
  return unique;
}

void require_utf8(const Json& text) {
  try {
    boost::locale::conv::utf_to_utf<char>(text.text, boost::locale::conv::stop);
  } catch (const boost::locale::conv::conversion_error&) {
    text.refuse(R"(this text is not UTF-8; write its bytes as {"hex": ...})");
  }
}

/// Makes an input mean the same once it has been saved in a result.
void pin_down(Json& input) {
  constexpr std::size_t kDigitsOfADouble = 15;
  if (Json* file = input.find("file")) {
    file->text = file->as_path().string();
    return;
  }
  if (input.is(Kind::kString)) require_utf8(input);
  if (input.is(Kind::kNumber) && input.text.size() > kDigitsOfADouble &&
      input.text.find_first_of(".eE") != std::string::npos) {
    if (const auto whole = parse_whole(input.text); whole && *whole != 0) input.text = whole->str();
  }
  for (Json& element : input.children) pin_down(element);
}

}  // namespace

const ComponentConfig& Config::main_core() const {
  return *std::ranges::find(components, kMainCore, &ComponentConfig::name);
}

const ComponentConfig& Config::supply() const {
  return *std::ranges::find_if(components, is_supply);
}

const std::vector<Parameter>& probe_parameters() {
  static const std::vector<Parameter> kAll = parameters_of<Probe::Settings>();
  return kAll;
}

Json read_inputs(const Json& inputs) {
  Json checked = inputs.expect(Kind::kObject, R"(an object, such as {"m1": 34})");
  for (Json& input : checked.children) pin_down(input);
  return checked;
}

Config read_config(const Json& document) {
  check_top_level_keys(document);
  Config config;
  config.resolved = Json::object();
  const auto given_or_default = [&](std::string_view key) -> Json& {
    const Json* given = document.find(key);
    return config.resolved.set(key, given != nullptr ? *given : top_level_key(key)->by_default);
  };

  config.clock_hertz = read_hertz(given_or_default("clock"));
  config.catalogue = std::make_shared<const Catalogue>(document.find("plugins"));
  if (!config.catalogue->plugins().empty()) {
    Json& names = config.resolved.set("plugins", Json::array());
    for (const Plugin& plugin : config.catalogue->plugins()) {
      names.children.push_back(
          {.kind = Kind::kString, .text = plugin.name, .place = document.find("plugins")->place});
    }
  }
  config.components = read_components(document, *config.catalogue);
  Json components = Json::object();
  for (const ComponentConfig& component : config.components)
    components.set(component.name(), component.resolved());
  config.resolved.set("components", std::move(components));

  config.resolved.set("inputs", read_inputs(given_or_default("inputs")));
  config.resolved.set("outputs", read_names(given_or_default("outputs"),
                                            R"(a list of variables, such as ["r", "s"])"));
  config.resolved.set("expect", read_inputs(given_or_default("expect")));
  config.resolved.set("regions", read_names(given_or_default("regions"),
                                            R"(a list of functions, such as ["sign"])"));
  config.resolved.set(kInject, read_injections(given_or_default(kInject)));
  config.limit_picoseconds = read_picoseconds(given_or_default("limit"));
  config.quantum_picoseconds = read_picoseconds(given_or_default("quantum"));
  config.seed = read_whole_number(given_or_default("seed"));
  const auto is_on = [&](std::string_view key) {
    return given_or_default(key).expect(Kind::kBoolean, "true or false").text == "true";
  };
  config.profile = is_on("profile");
  config.energy = is_on("energy");
  config.probe = read_probe(document, config.resolved);
  const Json& engine = given_or_default("engine");
  config.translation = read_engine(engine);
  if (config.translation == Translation::kAlways) refuse_dummy_cycles(engine, config.components);
  return config;
}

}  // namespace tandem
