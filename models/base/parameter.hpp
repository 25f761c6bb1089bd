#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace tandem {

enum class Unit : std::uint8_t {
  kNone,
  kBits,
  kBytes,
  kCycles,
  kAddress,
  kChoice,
  kPath,  ///< A model knows no files, so it is given the contents.
  kText,
  kTable,
  kHertz,
  kName,
  // These are real numbers.
  kVolts,
  kAmperes,
  kOhms,
  kFarads,
  kSeconds,
  kJoules,
  kWatts
};

constexpr bool is_real(Unit unit) { return unit >= Unit::kVolts; }
/// Of a real unit: "V".
std::string_view symbol_of(Unit unit);
/// As a config would have it, with all its digits or else with that many: "100 nF".
std::string with_unit(double value, Unit unit, std::optional<int> digits = std::nullopt);

/// Words by their offsets.
using WordTable = std::map<std::uint32_t, std::uint32_t>;
/// Unset, a number in the parameter's unit, the text of a choice or file, or a table.
using ParameterValue = std::variant<std::monostate, std::uint64_t, std::string, WordTable, double>;
using ParameterValues = std::map<std::string, ParameterValue, std::less<>>;

struct Parameter {
  /// With a dot, it is a member of a table: "timing.load".
  std::string name;
  Unit unit = Unit::kNone;
  std::string help;
  std::uint64_t minimum = 0;
  std::uint64_t maximum = 0;
  /// The same two for a real unit.
  double least = 0;
  double most = 0;
  /// An address must be a multiple of it.
  std::uint64_t alignment = 1;
  std::vector<std::string> choices{};
  ParameterValue default_value{};
  bool required = false;

  /// Throws ParameterError unless `value` is in range or among the choices.
  void check(const ParameterValue& value) const;
};

/// A model's `Settings` struct names each member once, in `declare(ParameterBinder&)`. That one
/// function lists the parameters, fills them from a config and checks their ranges. A member's
/// initialiser is its default; one outside the range makes the parameter required.
class ParameterBinder {
 public:
  explicit ParameterBinder(ParameterValues given = {}) : given_(std::move(given)) {}

  template <std::unsigned_integral Number>
  void bind(Number& member, Parameter parameter) {
    parameter.required = member < parameter.minimum;
    member = static_cast<Number>(
        std::get<std::uint64_t>(resolve(std::move(parameter), std::uint64_t{member})));
  }

  template <std::unsigned_integral Number>
  void bind(std::optional<Number>& member, Parameter parameter) {
    const ParameterValue value = resolve(
        std::move(parameter), member ? ParameterValue{std::uint64_t{*member}} : ParameterValue{});
    if (const auto* number = std::get_if<std::uint64_t>(&value)) {
      member = static_cast<Number>(*number);
    }
  }

  void bind(std::optional<double>& member, Parameter parameter) {
    const ParameterValue value =
        resolve(std::move(parameter), member ? ParameterValue{*member} : ParameterValue{});
    if (const auto* number = std::get_if<double>(&value)) member = *number;
  }

  template <class Value>
    requires std::same_as<Value, std::string> || std::same_as<Value, WordTable> ||
             std::same_as<Value, double>
  void bind(Value& member, Parameter parameter) {
    member = std::get<Value>(resolve(std::move(parameter), member));
  }

  /// `choices` spells the enumerators in their order.
  template <class Enum>
    requires std::is_enum_v<Enum>
  void bind(Enum& member, Parameter parameter) {
    member = static_cast<Enum>(choose(std::move(parameter), static_cast<std::size_t>(member)));
  }

  const std::vector<Parameter>& parameters() const { return parameters_; }

  /// Throws ParameterError for the first member that was left outside its range.
  void check() const;

 private:
  ParameterValue resolve(Parameter parameter, ParameterValue present);
  std::size_t choose(Parameter parameter, std::size_t present);

  ParameterValues given_;
  std::vector<Parameter> parameters_;
};

template <class Settings>
std::vector<Parameter> parameters_of() {
  ParameterBinder binder;
  Settings{}.declare(binder);
  return binder.parameters();
}

template <class Settings>
Settings settings_from(const ParameterValues& values) {
  Settings settings;
  ParameterBinder binder(values);
  settings.declare(binder);
  return settings;
}

/// For constructors: settings made by hand get the same checks as a config's.
template <class Settings>
Settings checked(Settings settings) {
  ParameterBinder binder;
  settings.declare(binder);
  binder.check();
  return settings;
}

}  // namespace tandem
