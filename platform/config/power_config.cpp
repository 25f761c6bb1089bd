#include "platform/config/power_config.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "platform/config/quantity.hpp"
#include "platform/config/suggest.hpp"

namespace tandem {
namespace {

using Kind = Json::Kind;

constexpr double kMostJoules = 100e-9;
constexpr double kMostJoulesForABit = 1e-9;
constexpr double kMostWatts = 100;
constexpr double kHeaviest = 100;
constexpr std::size_t kWeights = 32;

void refuse_unknown(const Json& object, const std::vector<std::string>& known,
                    std::string_view where) {
  for (const Json& member : object.children) {
    if (std::ranges::count(known, member.key) == 0)
      member.refuse(fmt::format("unknown key for {}; {}", where, suggest(member.key, known)));
  }
}

SourceSettings read_source(const Json& source) {
  source.expect(Kind::kObject, R"(an object, such as {"energy": "5 pJ", "model": "weight"})");
  std::vector<std::string> known{"energy"};
  for (const Parameter& parameter : source_parameters()) known.push_back(parameter.name);
  refuse_unknown(source, known, "a source");
  SourceSettings settings;
  if (const Json* energy = source.find("energy"))
    settings.joules = read_real(*energy, Unit::kJoules, 0, kMostJoulesForABit);
  if (const Json* coupling = source.find("coupling"))
    settings.coupling = read_real(*coupling, Unit::kNone, 0, kHeaviest);
  if (const Json* model = source.find("model")) {
    settings.by_weight = model->expect(Kind::kString, R"("weight")").text == "weight";
    if (!settings.by_weight && model->text != "distance")
      model->refuse(
          fmt::format(R"({} is not a choice; use "distance" or "weight")", model->shown()));
  }
  if (const Json* weights = source.find("weights")) {
    if (weights->expect(Kind::kArray, "a list from the lowest bit up, such as [1, 1.2]")
            .children.size() > kWeights)
      weights->refuse(fmt::format(
          "give at most {} weights; they hold for each group of that many lines", kWeights));
    for (const Json& weight : weights->children)
      settings.weights.push_back(read_real(weight, Unit::kNone, 0, kHeaviest));
  }
  return settings;
}

}  // namespace

const std::vector<Parameter>& source_parameters() {
  static const std::vector<Parameter> kAll{
      {.name = "model",
       .unit = Unit::kChoice,
       .help = "Whether the bits that change cost energy, or those that are set.",
       .choices = {"distance", "weight"}},
      {.name = "weights", .help = "A factor for each line, from the lowest bit up."},
      {.name = "coupling",
       .help = "The share of a bit's energy that each pair of neighbouring lines adds."}};
  return kAll;
}

std::vector<Coefficient> coefficients_of(const ComponentType& type) {
  if (type.has(PortKind::kSupply)) return {};
  const PowerType& power = type.power;
  std::vector<Coefficient> all{
      {"static", Unit::kWatts, power.static_watts, power.by_area, "Whatever it does."},
      {"clock", Unit::kJoules, power.clock_joules, power.by_area,
       power.idle_joules ? "Each cycle in which it works." : "Each cycle."}};
  if (power.idle_joules) {
    all.push_back(
        {"idle", Unit::kJoules, *power.idle_joules, power.by_area,
         power.sleep_joules ? "Each cycle in which it is stalled." : "Each other cycle."});
  }
  if (power.sleep_joules)
    all.push_back({"sleep", Unit::kJoules, *power.sleep_joules, power.by_area,
                   "Each cycle in which it sleeps or has ended."});
  if (type.has(PortKind::kTarget))
    all.push_back({"access", Unit::kJoules, power.access_joules, false,
                   "Each access, and each instruction fetched from it."});
  for (const SourceType& source : power.sources)
    all.push_back(
        {fmt::format("{}.energy", source.name), Unit::kJoules, source.joules, false, source.help});
  return all;
}

PowerSettings read_power(const Json& power, const ComponentType& type) {
  power.expect(Kind::kObject, R"(an object, such as {"clock": "4 nJ"})");
  std::vector<std::string> known;
  for (const Coefficient& each : coefficients_of(type))
    known.push_back(each.name.substr(0, each.name.find('.')));
  if (known.empty())
    power.refuse("a supply has no coefficients; set those of the components that it feeds");
  refuse_unknown(power, known, fmt::format("the power of {}", type.name));

  const auto joules = [&power](std::string_view key) {
    const Json* given = power.find(key);
    return given != nullptr ? std::optional(read_real(*given, Unit::kJoules, 0, kMostJoules))
                            : std::nullopt;
  };
  PowerSettings settings{.clock_joules = joules("clock"),
                         .idle_joules = joules("idle"),
                         .sleep_joules = joules("sleep"),
                         .access_joules = joules("access")};
  if (const Json* watts = power.find("static"))
    settings.static_watts = read_real(*watts, Unit::kWatts, 0, kMostWatts);
  for (const SourceType& source : type.power.sources) {
    if (const Json* given = power.find(source.name))
      settings.sources.emplace(source.name, read_source(*given));
  }
  return settings;
}

}  // namespace tandem
