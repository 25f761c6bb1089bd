#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace tandem {

/// A file or a command-line option.
struct Origin {
  std::string name;
  /// What the paths in it are relative to.
  std::filesystem::path directory;
  /// How many `extends` away it is: 0 for an option, 1 for the config that was named.
  std::size_t distance = 0;
  /// Of a saved result: its `firmware_sha256`.
  std::map<std::string, std::string> sha256{};
};

/// Where a value was written.
struct Place {
  std::shared_ptr<const Origin> source;
  std::size_t line = 0;  ///< 0 outside a file.
  std::size_t column = 0;
  std::shared_ptr<const Place> parent{};
  std::string step{};  ///< From the parent: ".key" or "[index]".

  /// "chip.json:3:9: components.ecc.w1"
  std::string describe() const;
};

/// A JSON value that keeps its order, its numbers' digits and, through every merge, its place.
struct Json {
  enum class Kind : std::uint8_t { kNull, kBoolean, kNumber, kString, kArray, kObject };

  Kind kind = Kind::kNull;
  std::string text{};  ///< A string, or a number or boolean as written.
  std::string key{};   ///< In the parent, if that is an object.
  std::vector<Json> children{};
  std::shared_ptr<const Place> place{};

  static Json boolean(bool value) {
    return {.kind = Kind::kBoolean, .text = value ? "true" : "false"};
  }
  static Json integer(std::integral auto value) {
    return {.kind = Kind::kNumber, .text = std::to_string(value)};
  }
  static Json real(double value);
  static Json string(std::string_view value) {
    return {.kind = Kind::kString, .text = std::string(value)};
  }
  static Json address(std::uint64_t value);
  static Json array() { return {.kind = Kind::kArray}; }
  static Json object() { return {.kind = Kind::kObject}; }

  bool is(Kind wanted) const { return kind == wanted; }

  const Json* find(std::string_view name) const;
  Json* find(std::string_view name);
  /// By a path with dots, as a parameter in a table is named.
  const Json* find_nested(std::string_view path) const;
  std::vector<std::string> keys() const;
  /// Adds or replaces a member.
  Json& set(std::string_view name, Json value);
  void erase(std::string_view name);

  /// A path written in this string, made absolute.
  std::filesystem::path as_path() const;
  /// The value for a message: itself if it is short, else its kind.
  std::string shown() const;

  /// Throws Error with this value's place in front of `problem`.
  [[noreturn]] void refuse(std::string_view problem) const;
  /// Refuses a value of another kind. `example` shows what would do.
  const Json& expect(Kind wanted, std::string_view example) const;
};

}  // namespace tandem
