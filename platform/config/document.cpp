#include "platform/config/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/split.hpp>
#include <map>

#include "models/base/error.hpp"
#include "platform/config/component_config.hpp"
#include "platform/config/files.hpp"
#include "platform/config/injections.hpp"
#include "platform/config/json_reader.hpp"
#include "platform/config/quantity.hpp"
#include "platform/config/saved_result.hpp"
#include "platform/config/suggest.hpp"
#include "platform/config/top_level.hpp"

namespace tandem {
namespace {

namespace fs = std::filesystem;
using Kind = Json::Kind;

/// Of all the files in a chain. A result with the longest console fits.
constexpr std::size_t kMostFileMebibytes = 128;
constexpr std::size_t kLongestExtendsChain = 32;

/// The member of a component that notes what it kept when its type changed. No text has this key,
/// since it is no UTF-8.
constexpr std::string_view kLeftovers = "\xFF";

/// Which part of a config an object is, where that changes how it merges.
enum class Part : std::uint8_t { kRoot, kComponents, kComponent, kValues, kOther };

Part part_of(Part parent, std::string_view key) {
  if (parent == Part::kRoot && key == "components") return Part::kComponents;
  if (parent == Part::kRoot && (key == "inputs" || key == "expect")) return Part::kValues;
  return parent == Part::kComponents ? Part::kComponent : Part::kOther;
}

/// A new type keeps the old one's place on the chip and its program, as far as it has use for them.
void change_type(Json& component, const Json& patch) {
  const Json* old_type = component.find("type");
  const Json* new_type = patch.find("type");
  if (old_type == nullptr || new_type == nullptr || new_type->text == old_type->text) return;
  static constexpr std::array kKept{"base", "irq", "clock", "owner", "priority", "program"};
  std::erase_if(component.children,
                [](const Json& member) { return std::ranges::count(kKept, member.key) == 0; });
  component.set(kLeftovers, component);
  // A plug-in's type has to wait: which plug-ins there are is known only after the last merge.
  if (const auto ours = component_types().find(new_type->text); ours != component_types().end())
    component = without_leftovers(std::move(component), ours->second);
}

/// A misspelt name must not pass for the removal of a component.
void check_removal(const Json& target, const Json& absent, Part part) {
  if (part != Part::kComponents || !absent.is(Kind::kNull)) return;
  absent.refuse("there is no such component to remove; " + suggest(absent.key, target.keys()));
}

/// For each key of the patch, its index in the target. A new member is null.
std::map<std::string_view, std::size_t> make_room(Json& target, const Json& patch, Part part) {
  constexpr std::size_t kAbsent = ~std::size_t{0};
  std::map<std::string_view, std::size_t> indices;
  for (const Json& member : patch.children) indices.emplace(member.key, kAbsent);
  for (std::size_t index = 0; index < target.children.size(); ++index) {
    if (const auto found = indices.find(target.children[index].key); found != indices.end())
      found->second = index;
  }
  for (const Json& member : patch.children) {
    std::size_t& index = indices.at(member.key);
    if (index != kAbsent) continue;
    check_removal(target, member, part);
    index = target.children.size();
    target.children.push_back({.key = member.key});
  }
  return indices;
}

/// JSON Merge Patch (RFC 7396), but a variable's value is replaced whole: {"hex"} must not join
/// {"text"}.
void merge(Json& target, const Json& patch, Part part) {
  if (part == Part::kComponent) change_type(target, patch);
  const auto indices = make_room(target, patch, part);
  for (const Json& member : patch.children) {
    Json& present = target.children[indices.at(member.key)];
    if (!member.is(Kind::kObject) || part == Part::kValues) {
      // Whoever removes the main core is to blame for its absence.
      if (part == Part::kComponents && member.key == kMainCore) target.place = member.place;
      present = member;
      continue;
    }
    if (!present.is(Kind::kObject))
      present = {.kind = Kind::kObject, .key = member.key, .place = member.place};
    merge(present, member, part_of(part, member.key));
  }
  std::erase_if(target.children, [](const Json& member) { return member.is(Kind::kNull); });
  if (target.children.size() > kMostKeys) {
    patch.refuse(fmt::format(
        "with those that it inherits, an object may have at most {} keys; remove some", kMostKeys));
  }
}

class Loader {
 public:
  explicit Loader(fs::path bundled) : bundled_(std::move(bundled)) {}

  Json load(const Json& name) {
    const fs::path path = locate(name);
    if (chain_.empty() || !is_bundled(chain_.back())) last_own_ = name;
    const auto same_file = [&path](const fs::path& other) {
      std::error_code unreadable;
      return fs::equivalent(path, other, unreadable);
    };
    const bool circular = std::ranges::any_of(chain_, same_file);
    chain_.push_back(path);
    if (circular) name.refuse(fmt::format(R"(circular: {}; remove one "extends")", chain()));
    if (chain_.size() > kLongestExtendsChain) {
      last_own_.refuse(
          fmt::format("more than {} configs extend one another, bundled ones included; join some",
                      kLongestExtendsChain));
    }

    const auto origin = std::make_shared<Origin>(
        Origin{.name = path.string(), .directory = path.parent_path(), .distance = chain_.size()});
    Json own = config_in(parse(text_of(path, name), origin), *origin);
    own.expect(Kind::kObject, R"(an object, such as {"extends": "arm7tdmi"})");
    const Json* parent = own.find("extends");
    Json document = parent == nullptr || parent->is(Kind::kNull) ? Json::object() : load(*parent);
    document.place = own.place;
    own.erase("extends");
    merge(document, own, Part::kRoot);
    return document;
  }

 private:
  bool is_bundled(const fs::path& path) const { return path.parent_path() == bundled_; }

  Json parse(std::string_view text, const std::shared_ptr<Origin>& origin) {
    try {
      return read_json(text, origin, tally_);
    } catch (const Error& error) {
      // A bundled config fails only by tipping the user's own over a limit.
      if (!is_bundled(chain_.back())) throw;
      last_own_.refuse(fmt::format("with what this adds, the limit is passed at {}", error.what()));
    }
  }

  std::string text_of(const fs::path& path, const Json& name) {
    std::error_code no_size;
    if (fs::file_size(path, no_size) > kMostFileMebibytes * kMebibyte && !no_size) refuse_size();
    std::string text = read_file(path, kMostFileMebibytes, name);
    file_bytes_ += text.size();
    if (file_bytes_ > kMostFileMebibytes * kMebibyte) refuse_size();
    return text;
  }

  [[noreturn]] void refuse_size() const {
    last_own_.refuse(fmt::format(
        R"({}: over the limit of {} MiB in all; of a saved result, keep only its "config")",
        chain(), kMostFileMebibytes));
  }

  /// A bare name is a bundled config's, unless a file of just that name stands in its way.
  fs::path locate(const Json& name) const {
    name.expect(Kind::kString, "the path of a config, or the name of a bundled one");
    fs::path path = name.as_path();
    std::error_code unreadable;
    if (fs::exists(path, unreadable) && !fs::is_directory(path, unreadable)) {
      return name.place->source->directory / name.text;
    }
    if (name.text.find('/') == std::string::npos) {
      fs::path bundled = bundled_ / (name.text + ".json");
      if (fs::exists(bundled, unreadable)) return bundled;
    }
    if (name.text.find_first_of("./") != std::string::npos) return path;
    name.refuse(fmt::format("{} is neither a file nor a bundled config; {}", name.shown(),
                            suggest(name.text, bundled_configs(bundled_))));
  }

  std::string chain() const {
    std::vector<std::string> names;
    names.reserve(chain_.size());
    for (const fs::path& path : chain_) names.push_back(path.string());
    return fmt::format("{}", fmt::join(names, " extends "));
  }

  fs::path bundled_;
  std::vector<fs::path> chain_;
  Json last_own_;  ///< The last name in the chain that no bundled config has given.
  std::size_t file_bytes_ = 0;
  JsonTally tally_;
};

std::vector<std::string> override_keys(const Json& path, const Json& document) {
  std::vector<std::string> keys;
  boost::split(keys, path.text, [](char letter) { return letter == '.'; });
  if (std::ranges::count(keys, "") != 0 || keys.size() > kDeepestJson) {
    path.refuse(fmt::format("{} is no path; write one like ecc.w1 or inputs.m1", path.shown()));
  }
  if (keys.front() == "extends")
    path.refuse("what a config extends cannot be overridden; name another config");
  const bool is_namesake = keys.front() == kInject && keys.size() > 1 &&
                           document.find_nested("components.inject") != nullptr;
  if (top_level_key(keys.front()) == nullptr || is_namesake)
    keys.insert(keys.begin(), "components");
  return keys;
}

/// The fault that a path such as inject.0.cycle is of.
Json& overridden_fault(Json& document, const std::vector<std::string>& keys, Json path) {
  Json* faults = document.find(kInject);
  if (faults == nullptr || !faults->is(Kind::kArray) || faults->children.empty())
    path.refuse(R"(there is no fault to change; give a list of them for "inject" first)");
  if (keys.size() != 3) path.refuse("name a fault's place and a key, as in inject.0.cycle");
  path.text = keys[1];
  return faults->children[read_whole_number(path, 0, faults->children.size() - 1)];
}

}  // namespace

std::vector<std::string> bundled_configs(const fs::path& bundled) {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(bundled)) {
    if (entry.path().extension() == ".json") names.push_back(entry.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

Json option_text(std::string_view text, std::string_view source) {
  Json value = Json::string(text);
  value.place = std::make_shared<Place>(Place{
      .source = std::make_shared<Origin>(Origin{.name = std::string(source), .directory = {}})});
  return value;
}

Json without_leftovers(Json component, const ComponentType& type) {
  const Json* noted = component.find(kLeftovers);
  if (noted == nullptr) return component;
  const Json leftovers = *noted;
  const std::vector<Parameter> parameters = config_parameters(type);
  std::erase_if(component.children, [&](const Json& member) {
    const Json* kept = leftovers.find(member.key);
    return kept != nullptr && kept->place == member.place &&
           std::ranges::count(parameters, member.key, &Parameter::name) == 0;
  });
  component.erase(kLeftovers);
  return component;
}

void override_firmware(Json& document, Json path) {
  Json* components = document.find("components");
  Json* core = components != nullptr ? components->find(kMainCore) : nullptr;
  if (core != nullptr && core->is(Kind::kObject)) core->set("firmware", std::move(path));
}

void add_region(Json& document, Json name) {
  Json* regions = document.find("regions");
  if (regions == nullptr)
    regions = &document.set("regions", {.kind = Kind::kArray, .place = name.place});
  if (regions->is(Kind::kArray)) regions->children.push_back(std::move(name));
}

Json load_document(std::string_view name, const fs::path& bundled) {
  return Loader(bundled).load(option_text(name, "config"));
}

void apply_override(Json& document, std::string_view path, std::string_view value,
                    std::string_view source) {
  const Json named = option_text(path, source);
  const std::vector<std::string> keys = override_keys(named, document);
  if (keys.front() == kInject && keys.size() > 1) {
    Json& fault = overridden_fault(document, keys, named);
    if (fault.is(Kind::kObject)) fault.set(keys.back(), read_json_or_text(value, named.place));
    return;
  }
  Json patch{.kind = Kind::kObject, .place = named.place};
  Json* inner = &patch;
  for (const std::string& key : keys) {
    inner =
        &inner->set(key, &key == &keys.back() ? read_json_or_text(value, named.place)
                                              : Json{.kind = Kind::kObject, .place = named.place});
  }
  merge(document, patch, Part::kRoot);
}

}  // namespace tandem
