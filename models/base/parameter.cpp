#include "models/base/parameter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "models/base/error.hpp"

namespace tandem {

std::string_view symbol_of(Unit unit) {
  static constexpr std::array kSymbols{"V", "A", "ohm", "F", "s", "J", "W"};
  return kSymbols.at(static_cast<std::size_t>(unit) - static_cast<std::size_t>(Unit::kVolts));
}

std::string with_unit(double value, Unit unit, std::optional<int> digits) {
  static constexpr std::array kPrefixes{"f", "p", "n", "u", "m", "", "k", "M"};
  constexpr int kUnprefixed = 5;
  // Enough for every decimal that a config gives, and too few to show the error of the scaling.
  constexpr int kAllDigits = 15;
  const double thousands = value == 0 ? 0 : std::floor(std::log10(std::abs(value)) / 3 + 1e-9);
  const int prefix =
      std::clamp<int>(static_cast<int>(thousands) + kUnprefixed, 0, kPrefixes.size() - 1);
  return fmt::format("{:.{}g} {}{}", value * std::pow(1000.0, kUnprefixed - prefix),
                     digits.value_or(kAllDigits), kPrefixes.at(prefix), symbol_of(unit));
}

void Parameter::check(const ParameterValue& value) const {
  if (const auto* real = std::get_if<double>(&value);
      real != nullptr && (std::isnan(*real) || *real < least || *real > most)) {
    throw ParameterError(name,
                         fmt::format("{} is out of range; use {} to {}", with_unit(*real, unit),
                                     with_unit(least, unit), with_unit(most, unit)));
  }
  if (const auto* number = std::get_if<std::uint64_t>(&value);
      number != nullptr && (*number < minimum || *number > maximum)) {
    throw ParameterError(
        name, fmt::format("{} is out of range; use {} to {}", *number, minimum, maximum));
  }
  if (const auto* number = std::get_if<std::uint64_t>(&value);
      number != nullptr && *number % alignment != 0) {
    throw ParameterError(
        name, fmt::format("{:#x} will not do; use a multiple of {}", *number, alignment));
  }
  if (const auto* text = std::get_if<std::string>(&value);
      text != nullptr && unit == Unit::kChoice && std::ranges::count(choices, *text) == 0) {
    throw ParameterError(name, fmt::format(R"("{}" is not a choice; use "{}")", *text,
                                           fmt::join(choices, R"(" or ")")));
  }
}

void ParameterBinder::check() const {
  for (const Parameter& parameter : parameters_) {
    if (!given_.contains(parameter.name)) parameter.check(parameter.default_value);
  }
}

ParameterValue ParameterBinder::resolve(Parameter parameter, ParameterValue present) {
  parameter.default_value = present;
  if (const auto given = given_.find(parameter.name); given != given_.end()) {
    parameter.check(given->second);
    present = given->second;
  }
  parameters_.push_back(std::move(parameter));
  return present;
}

std::size_t ParameterBinder::choose(Parameter parameter, std::size_t present) {
  const std::vector<std::string> choices = parameter.choices;
  const auto chosen = std::get<std::string>(resolve(std::move(parameter), choices.at(present)));
  return static_cast<std::size_t>(std::ranges::find(choices, chosen) - choices.begin());
}

}  // namespace tandem
