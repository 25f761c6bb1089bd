#include "platform/config/describe.hpp"

#include <array>

#include "platform/config/config.hpp"
#include "platform/config/power_config.hpp"
#include "platform/config/top_level.hpp"

namespace tandem {
namespace {

Json named(std::string_view name, std::string_view help) {
  Json entry = Json::object();
  entry.set("name", Json::string(name));
  entry.set("help", Json::string(help));
  return entry;
}

template <class Range, class Describe>
Json each(const Range& range, Describe describe_one) {
  Json all = Json::array();
  for (const auto& element : range) all.children.push_back(describe_one(element));
  return all;
}

Json describe_unit(Unit unit) {
  static constexpr std::array kUnits{"",        "bits", "bytes",  "cycles",  "address", "choice",
                                     "path",    "text", "table",  "hertz",   "name",    "volts",
                                     "amperes", "ohms", "farads", "seconds", "joules",  "watts"};
  return unit == Unit::kNone ? Json{} : Json::string(kUnits.at(static_cast<std::size_t>(unit)));
}

Json describe_parameter(const Parameter& parameter) {
  Json entry = named(parameter.name, parameter.help);
  entry.set("unit", describe_unit(parameter.unit));
  entry.set("required", Json::boolean(parameter.required));
  entry.set("default", parameter.required ? Json{} : to_json(parameter, parameter.default_value));
  if (parameter.unit == Unit::kChoice) {
    entry.set("choices", each(parameter.choices, Json::string));
  } else if (is_real(parameter.unit)) {
    entry.set("minimum", to_json(parameter, parameter.least));
    entry.set("maximum", to_json(parameter, parameter.most));
  } else if (parameter.maximum != 0) {
    entry.set("minimum", to_json(parameter, parameter.minimum));
    entry.set("maximum", to_json(parameter, parameter.maximum));
  }
  return entry;
}

Json describe_coefficient(const Coefficient& coefficient) {
  Json entry = named("power." + coefficient.name, coefficient.help);
  entry.set("unit", describe_unit(coefficient.unit));
  entry.set("default", Json::string(with_unit(coefficient.by_default, coefficient.unit) +
                                    (coefficient.by_area ? " for each GE" : "")));
  return entry;
}

Json describe_value(const NamedValue& value) {
  Json entry = named(value.name, value.help);
  entry.set("value", Json::integer(value.value));
  return entry;
}

Json describe_field(const Field& field) {
  Json entry = named(field.name, field.help);
  entry.set("low_bit", Json::integer(field.low_bit));
  entry.set("width", Json::integer(field.width));
  entry.set("values", each(field.values, describe_value));
  return entry;
}

Json describe_mnemonic(const Mnemonic& mnemonic) {
  Json entry = named(mnemonic.name, mnemonic.help);
  entry.set("code", Json::integer(mnemonic.code));
  entry.set("arguments",
            each(mnemonic.arguments, [](const Field* field) { return describe_field(*field); }));
  return entry;
}

Json describe_instructions(const InstructionSet& set) {
  Json entry = Json::object();
  entry.set("prefix", Json::string(set.prefix));
  entry.set("mnemonics", each(set.mnemonics, describe_mnemonic));
  entry.set("constants", each(set.constants, describe_value));
  entry.set("spoiled", Json::integer(set.spoiled));
  return entry;
}

Json describe_register(const Register* declared) {
  static constexpr std::array kRights{"read", "write", "read-write"};
  Json entry = named(declared->name, declared->help);
  entry.set("offset", Json::integer(declared->offset));
  entry.set("words", Json::integer(declared->words));
  entry.set("access", Json::string(kRights.at(static_cast<std::size_t>(declared->rights))));
  entry.set("fields", each(declared->fields, describe_field));
  return entry;
}

Json describe_key(const TopLevelKey& key) {
  Json entry = named(key.name, key.help);
  entry.set("unit", Json::string(key.form));
  entry.set("default", key.by_default);
  if (!key.choices.empty()) entry.set("choices", each(key.choices, Json::string));
  return entry;
}

}  // namespace

Json describe_keys() {
  Json keys = Json::object();
  keys.set("top_level", each(top_level(), describe_key));
  keys.set("source", each(source_parameters(), describe_parameter));
  return keys;
}

Json describe_probe() { return each(probe_parameters(), describe_parameter); }

Json describe(const ComponentType& type) {
  const auto name_and_help = [](const auto& part) { return named(part.name, part.help); };
  Json entry = named(type.name, type.help);
  entry.set("parameters", each(config_parameters(type), describe_parameter));
  entry.set("ports", each(type.ports, name_and_help));
  entry.set("registers", each(type.registers, describe_register));
  if (type.instructions != nullptr)
    entry.set("instructions", describe_instructions(*type.instructions));
  entry.set("power", each(coefficients_of(type), describe_coefficient));
  entry.set("counters", each(type.counters, name_and_help));
  return entry;
}

}  // namespace tandem
