#include "platform/config/json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "models/base/error.hpp"

namespace tandem {

std::string Place::describe() const {
  std::string path;
  for (const Place* each = this; each != nullptr; each = each->parent.get())
    path.insert(0, each->step);
  std::string where =
      line == 0 ? source->name : fmt::format("{}:{}:{}", source->name, line, column);
  return path.empty() ? where : where + ": " + path.substr(path.starts_with('.') ? 1 : 0);
}

Json Json::real(double value) {
  std::string digits = fmt::format("{}", value);
  if (digits.find_first_not_of("-0123456789") == std::string::npos) digits += ".0";
  return {.kind = Kind::kNumber, .text = digits};
}

Json Json::address(std::uint64_t value) { return string(fmt::format("{:#010x}", value)); }

const Json* Json::find(std::string_view name) const {
  const auto found = std::ranges::find(children, name, &Json::key);
  return kind != Kind::kObject || found == children.end() ? nullptr : &*found;
}

Json* Json::find(std::string_view name) {
  return const_cast<Json*>(std::as_const(*this).find(name));
}

const Json* Json::find_nested(std::string_view path) const {
  const std::size_t dot = path.find('.');
  const Json* member = find(path.substr(0, dot));
  if (member == nullptr || dot == std::string_view::npos) return member;
  return member->find_nested(path.substr(dot + 1));
}

std::vector<std::string> Json::keys() const {
  std::vector<std::string> all(children.size());
  std::ranges::transform(children, all.begin(), &Json::key);
  return all;
}

Json& Json::set(std::string_view name, Json value) {
  value.key = name;
  Json* present = find(value.key);
  return present != nullptr ? *present = std::move(value) : children.emplace_back(std::move(value));
}

void Json::erase(std::string_view name) {
  std::erase_if(children, [name](const Json& child) { return child.key == name; });
}

std::filesystem::path Json::as_path() const {
  expect(Kind::kString, "a path in quotes");
  if (text.empty() || text.find('\0') != std::string::npos) refuse("this is no path; name a file");
  std::error_code error;
  std::filesystem::path path = std::filesystem::absolute(place->source->directory / text, error);
  if (error) refuse("the working directory is gone; change to one that exists");
  return path;
}

std::string Json::shown() const {
  constexpr std::size_t kLongest = 80;
  switch (kind) {
    case Kind::kNull: return "null";
    case Kind::kArray: return "a list";
    case Kind::kObject: return "an object";
    case Kind::kString: return text.size() > kLongest ? "this text" : '"' + text + '"';
    default: return text.size() > kLongest ? "this number" : text;
  }
}

void Json::refuse(std::string_view problem) const {
  throw Error(place ? fmt::format("{}: {}", place->describe(), problem) : std::string(problem));
}

const Json& Json::expect(Kind wanted, std::string_view example) const {
  if (kind != wanted) refuse(fmt::format("{} will not do here; write {}", shown(), example));
  return *this;
}

}  // namespace tandem
