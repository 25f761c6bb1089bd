#include "platform/config/injections.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "platform/config/quantity.hpp"
#include "platform/config/suggest.hpp"

namespace tandem {
namespace {

constexpr std::uint64_t kLast32Bits = 0xFFFF'FFFF;

Json placed_as(Json value, const Json& written) {
  value.place = written.place;
  return value;
}

const Json* member_given(const Json& fault, std::string_view key) {
  const Json* found = fault.find(key);
  return found == nullptr || found->is(Json::Kind::kNull) ? nullptr : found;
}

const Json& member_needed(const Json& fault, std::string_view key, std::string_view example) {
  const Json* found = member_given(fault, key);
  if (found == nullptr)
    fault.refuse(fmt::format(R"(this fault has no "{}"; give {})", key, example));
  return *found;
}

Json read_injection_target(const Json& target) {
  if (target.is(Json::Kind::kNumber))
    return placed_as(Json::address(read_whole_number(target, 0, kLast32Bits)), target);
  return target.expect(Json::Kind::kString, R"(a name such as "r3", or an address)");
}

Json read_injection_bits(const Json& written) {
  const std::vector<Json> given =
      written.is(Json::Kind::kArray) ? written.children : std::vector{written};
  if (given.empty()) written.refuse("this fault has no bits; give one, such as 0, or a list");
  std::map<std::uint64_t, const Json*> rising;
  for (const Json& bit : given) {
    if (!rising.emplace(read_whole_number(bit, 0, kLast32Bits), &bit).second)
      bit.refuse(fmt::format("bit {} is given twice; give it once", bit.text));
  }
  Json bits = placed_as(Json::array(), written);
  for (const auto& [number, bit] : rising)
    bits.children.push_back(placed_as(Json::integer(number), *bit));
  return bits;
}

}  // namespace

InjectionKind read_injection_kind(const Json& kind) {
  kind.expect(Json::Kind::kString, R"(a kind of fault, such as "flip")");
  const auto* const found = std::ranges::find(kInjectionKinds, kind.text);
  if (found == kInjectionKinds.end()) {
    kind.refuse(fmt::format("{} is no kind of fault; {}", kind.shown(),
                            suggest(kind.text, {kInjectionKinds.begin(), kInjectionKinds.end()})));
  }
  return static_cast<InjectionKind>(found - kInjectionKinds.begin());
}

Json read_injection(const Json& written) {
  static const std::vector<std::string> kKeys{"cycle", "target", "kind", "bits"};
  written.expect(Json::Kind::kObject, R"(a fault, such as {"cycle": 900, "kind": "skip"})");
  for (const Json& member : written.children) {
    if (std::ranges::count(kKeys, member.key) == 0)
      member.refuse("unknown key; " + suggest(member.key, kKeys));
  }
  Json fault = placed_as(Json::object(), written);
  const Json& cycle = member_needed(written, "cycle", R"(one of "cpu", counted from reset)");
  fault.set("cycle", placed_as(Json::integer(read_whole_number(cycle)), cycle));
  const Json* given = member_given(written, "kind");
  const Json kind = given != nullptr ? *given : Json::string(kInjectionKinds.front());
  if (read_injection_kind(kind) == InjectionKind::kSkip) {
    for (const std::string_view key : {"target", "bits"}) {
      if (const Json* needless = member_given(written, key))
        needless->refuse(R"(a skip is of the next instruction of "cpu"; remove this)");
    }
    fault.set("kind", kind);
    return fault;
  }
  fault.set("target", read_injection_target(member_needed(
                          written, "target", "a register, a variable, an address or a part")));
  fault.set("kind", kind);
  fault.set("bits", read_injection_bits(member_needed(written, "bits", "one, or a list")));
  return fault;
}

Json read_injections(const Json& written) {
  constexpr std::size_t kMostFaults = 4096;
  written.expect(Json::Kind::kArray,
                 R"(a list of faults, such as [{"cycle": 900, "target": "r3", "bits": 0}])");
  if (written.children.size() > kMostFaults)
    written.refuse(fmt::format("a run may have at most {} faults; remove some", kMostFaults));
  Json faults = placed_as(Json::array(), written);
  for (const Json& each : written.children) faults.children.push_back(read_injection(each));
  return faults;
}

}  // namespace tandem
