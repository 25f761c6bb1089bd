#include "platform/config/component_config.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/base/error.hpp"
#include "models/peripherals/interrupt_controller/interrupt_controller.hpp"
#include "platform/config/files.hpp"
#include "platform/config/power_config.hpp"
#include "platform/config/quantity.hpp"
#include "platform/config/suggest.hpp"

namespace tandem {
namespace {

WordTable read_table(const Json& table) {
  constexpr std::uint64_t kLargestWord = 0xFFFF'FFFF;
  WordTable words;
  for (const Json& entry :
       table.expect(Json::Kind::kObject, R"(words by their offsets, such as {"0x10": 1})")
           .children) {
    const Json offset{.kind = Json::Kind::kString, .text = entry.key, .place = entry.place};
    if (!words
             .emplace(read_whole_number(offset, 0, kLargestWord),
                      read_whole_number(entry, 0, kLargestWord))
             .second) {
      entry.refuse("this offset is given twice, in two spellings; keep one");
    }
  }
  return words;
}

ParameterValue read_value(const Parameter& parameter, const Json& value) {
  if (is_real(parameter.unit))
    return read_real(value, parameter.unit, parameter.least, parameter.most);
  switch (parameter.unit) {
    case Unit::kChoice:
      return value.expect(Json::Kind::kString, '"' + parameter.choices.front() + '"').text;
    case Unit::kText:
      return value
          .expect(Json::Kind::kString, '"' + std::get<std::string>(parameter.default_value) + '"')
          .text;
    case Unit::kName: return value.expect(Json::Kind::kString, "a name in quotes").text;
    case Unit::kHertz: return read_hertz(value);
    case Unit::kTable: return read_table(value);
    case Unit::kPath: return value.as_path().string();
    case Unit::kBytes: return read_bytes(value);
    case Unit::kAddress: {
      const std::uint64_t address = read_whole_number(value);
      if (address > parameter.maximum || address % parameter.alignment != 0) {
        const std::string wanted = parameter.alignment == 1
                                       ? "an address"
                                       : fmt::format("a multiple of {}", parameter.alignment);
        value.refuse(fmt::format("{:#x} will not do; use {} up to {:#x}", address, wanted,
                                 parameter.maximum));
      }
      return address;
    }
    default: return read_whole_number(value, parameter.minimum, parameter.maximum);
  }
}

/// `table` is empty, or the name of a table of parameters with its dot.
void read_members(const Json& object, const std::string& table,
                  const std::vector<Parameter>& parameters, std::string_view whose,
                  const std::vector<std::string>& ignored, ParameterValues& values) {
  std::vector<std::string> known = ignored;
  for (const Parameter& parameter : parameters) {
    if (!parameter.name.starts_with(table)) continue;
    const std::string rest = parameter.name.substr(table.size());
    const std::string key = rest.substr(0, rest.find('.'));
    if (std::ranges::count(known, key) == 0) known.push_back(key);
  }
  for (const Json& member : object.children) {
    const std::string name = table + member.key;
    if (std::ranges::count(ignored, name) != 0) continue;
    if (std::ranges::count(known, member.key) == 0) {
      member.refuse(fmt::format("unknown key for {}; {}", whose, suggest(member.key, known)));
    }
    const auto parameter = std::ranges::find(parameters, name, &Parameter::name);
    if (parameter == parameters.end()) {
      read_members(
          member.expect(Json::Kind::kObject, "an object; `tandem describe` lists its keys"),
          name + ".", parameters, whose, {}, values);
      continue;
    }
    try {
      parameter->check(values[name] = read_value(*parameter, member));
    } catch (const ParameterError& error) {
      member.refuse(error.problem);
    }
  }
}

void set_nested(Json& object, std::string_view path, Json value) {
  const std::size_t dot = path.find('.');
  if (dot == std::string_view::npos) {
    object.set(path, std::move(value));
    return;
  }
  Json* table = object.find(path.substr(0, dot));
  set_nested(table != nullptr ? *table : object.set(path.substr(0, dot), Json::object()),
             path.substr(dot + 1), std::move(value));
}

}  // namespace

std::vector<Parameter> config_parameters(const ComponentType& type) {
  std::vector<Parameter> all;
  if (type.has(PortKind::kCore)) {
    all.push_back({.name = "firmware",
                   .unit = Unit::kPath,
                   .help = "The image that it runs: ELF, Intel HEX, S-records or raw binary."});
    all.push_back({.name = "load_address",
                   .unit = Unit::kAddress,
                   .help = "Where a raw binary is loaded; by default, at the lowest memory's base.",
                   .maximum = 0xFFFF'FFFF});
    all.push_back(
        {.name = "reset_pc",
         .unit = Unit::kAddress,
         .help = "Where it starts, in place of the image's entry point. On ARM, bit 0 means Thumb.",
         .maximum = 0xFFFF'FFFF});
  }
  if (type.has(PortKind::kTarget) || type.has(PortKind::kBridge)) {
    all.push_back({.name = "base",
                   .unit = Unit::kAddress,
                   .help = "Its first address on the bus.",
                   .maximum = 0xFFFF'FFFC,
                   .alignment = 4,
                   .required = true});
  }
  if (type.has(PortKind::kTarget)) {
    all.push_back({.name = "owner",
                   .unit = Unit::kName,
                   .help = "A core that has it to itself, beside the bus."});
  }
  if (type.has(PortKind::kCore) || type.has(PortKind::kInitiator)) {
    all.push_back(
        {.name = "priority",
         .help =
             "With fixed_priority, the highest gets the bus; of equals, the first in the config.",
         .maximum = 255,
         .default_value = std::uint64_t{0}});
  }
  if (type.has(PortKind::kInterruptOutput)) {
    all.push_back({.name = "irq",
                   .help = "The interrupt controller's line that it drives.",
                   .maximum = InterruptController::kLines - 1});
  }
  all.insert(all.end(), type.parameters.begin(), type.parameters.end());
  all.push_back({.name = "clock",
                 .unit = Unit::kHertz,
                 .help = "By default that of its owner, its bridge or else the chip.",
                 .minimum = 1,
                 .maximum = kFastestClockHertz});
  return all;
}

Json to_json(const Parameter& parameter, const ParameterValue& value) {
  if (const auto* text = std::get_if<std::string>(&value))
    return parameter.unit == Unit::kPath && text->empty() ? Json{} : Json::string(*text);
  if (const auto* table = std::get_if<WordTable>(&value)) {
    Json words = Json::object();
    // Not by `set`, which would search all the earlier ones.
    for (const auto& [offset, word] : *table)
      words.children.emplace_back(Json::address(word)).key = fmt::format("{:#x}", offset);
    return words;
  }
  if (const auto* real = std::get_if<double>(&value))
    return Json::string(with_unit(*real, parameter.unit));
  const auto* number = std::get_if<std::uint64_t>(&value);
  if (number == nullptr) return {};
  return parameter.unit == Unit::kAddress ? Json::address(*number) : Json::integer(*number);
}

ComponentConfig read_component(const Json& written, const ComponentType& type) {
  ComponentConfig config{.written = written, .type = &type};
  const std::vector<Parameter> parameters = config_parameters(*config.type);
  config.values = read_parameters(written, parameters, config.type->name, {"type", "power"});
  if (const Json* power = written.find("power")) config.power = read_power(*power, *config.type);
  for (const Parameter& parameter : parameters) {
    if (parameter.required && !config.values.contains(parameter.name)) {
      written.refuse(fmt::format(R"({} needs "{}"; add it)", config.type->name, parameter.name));
    }
  }
  for (const Parameter& parameter : config.type->parameters) {
    if (parameter.unit != Unit::kPath || !config.values.contains(parameter.name)) continue;
    const Json& path = *written.find_nested(parameter.name);
    const std::string& contents = config.file_contents[parameter.name] =
        read_file(path.as_path(), 1, path);
    if (contents.empty())
      path.refuse(fmt::format("{} is empty; is it the right file?", path.as_path().string()));
  }
  return config;
}

std::optional<std::uint64_t> ComponentConfig::number(std::string_view parameter) const {
  const auto found = values.find(parameter);
  return found == values.end() ? std::nullopt
                               : std::optional(std::get<std::uint64_t>(found->second));
}

ParameterValues read_parameters(const Json& object, const std::vector<Parameter>& parameters,
                                std::string_view whose, const std::vector<std::string>& ignored) {
  ParameterValues values;
  read_members(object, "", parameters, whose, ignored, values);
  return values;
}

void resolve_parameters(const Json& written, const std::vector<Parameter>& parameters,
                        const ParameterValues& values, Json& all) {
  for (const Parameter& parameter : parameters) {
    const auto given = values.find(parameter.name);
    Json value =
        to_json(parameter, given == values.end() ? parameter.default_value : given->second);
    if ((parameter.unit == Unit::kHertz || is_real(parameter.unit)) && given != values.end())
      value = *written.find_nested(parameter.name);
    if (!value.is(Json::Kind::kNull)) set_nested(all, parameter.name, std::move(value));
  }
}

Json ComponentConfig::resolved() const {
  Json all = Json::object();
  all.set("type", Json::string(type->name));
  resolve_parameters(written, config_parameters(*type), values, all);
  if (const Json* given = written.find("power")) all.set("power", *given);
  return all;
}

std::unique_ptr<Component> ComponentConfig::create(const Environment& environment) const {
  ParameterValues given = values;
  for (const auto& [parameter, contents] : file_contents) given[parameter] = contents;
  try {
    return type->create(name().c_str(), environment, given);
  } catch (const ParameterError& error) {
    const std::string file = file_contents.contains(error.parameter)
                                 ? std::get<std::string>(values.at(error.parameter)) + ", "
                                 : "";
    refuse_parameters({{this, error.parameter}, {this, error.other}}, file + error.problem);
  }
}

void refuse_parameters(
    std::initializer_list<std::pair<const ComponentConfig*, std::string_view>> suspects,
    std::string_view problem) {
  const Json* blamed = nullptr;
  for (const auto& [component, parameter] : suspects) {
    const Json* value = component->written.find_nested(parameter);
    if (value != nullptr &&
        (blamed == nullptr || value->place->source->distance < blamed->place->source->distance)) {
      blamed = value;
    }
  }
  (blamed != nullptr ? *blamed : suspects.begin()->first->written).refuse(problem);
}

}  // namespace tandem
