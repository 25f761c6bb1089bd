#include "platform/config/quantity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>

#include <charconv>
#include <map>
#include <vector>

#include "platform/config/numbers.hpp"

namespace tandem {
namespace {

struct Scale {
  std::string_view symbol;
  std::uint64_t factor;
};

struct Dimension {
  std::string_view example;
  std::vector<Scale> scales;  ///< The first is the unit of the result.
  bool needs_unit;
  std::uint64_t minimum;
  std::uint64_t maximum;
  std::string_view range;
};

constexpr std::uint64_t kThousand = 1000;
constexpr std::uint64_t kMillion = kThousand * kThousand;

/// `meant` is the value with the other of the two.
[[noreturn]] void refuse_milli_or_mega(const Json& value, std::string_view meant) {
  value.refuse(fmt::format("{} could be a slip, since m is milli and M is mega; write {}",
                           value.shown(), meant));
}

std::uint64_t factor_of(const Json& value, std::string_view symbol, const Dimension& dimension) {
  if (symbol.empty() && !dimension.needs_unit) return 1;
  const std::string_view unit = dimension.scales.empty() ? "" : dimension.scales.back().symbol;
  if (symbol == "mHz" && unit == "GHz") refuse_milli_or_mega(value, "MHz");
  if (symbol == "Ms" && unit == "s") refuse_milli_or_mega(value, "ms");
  // Case is free, but a small b is a bit, unless it follows a prefix in small letters too.
  static constexpr std::array kAllSmall{"kib", "mib", "gib"};
  const bool is_bits = symbol.ends_with('b') && std::ranges::count(kAllSmall, symbol) == 0;
  const auto scale = std::ranges::find_if(dimension.scales, [symbol](const Scale& each) {
    return boost::iequals(each.symbol, symbol);
  });
  if (scale != dimension.scales.end() && !is_bits) return scale->factor;

  for (const Scale& each : dimension.scales) {
    if (each.symbol.ends_with("iB") && boost::iequals(symbol, fmt::format("{}B", each.symbol[0]))) {
      value.refuse(
          fmt::format("{} has the wrong unit, since people mean both powers of 1000 and of 1024 by "
                      "{}; use {}, or a number of bytes",
                      value.shown(), symbol, each.symbol));
    }
  }

  std::vector<std::string_view> symbols;
  symbols.reserve(dimension.scales.size());
  for (const Scale& each : dimension.scales) symbols.push_back(each.symbol);
  value.refuse(fmt::format("{} has {} unit; use {}, as in {}", value.shown(),
                           symbol.empty() ? "no" : "the wrong", fmt::join(symbols, ", "),
                           dimension.example));
}

/// The number, and what follows it.
std::pair<std::string, std::string> split(const Json& value, std::string_view example,
                                          bool takes_unit) {
  if (!value.is(Json::Kind::kNumber)) value.expect(Json::Kind::kString, example);
  const std::string text = plainly(value.text);
  const std::size_t length = number_length(text);
  std::string symbol = boost::trim_copy(text.substr(length));
  refuse_comma(value);
  if (length != 0 && symbol.find_first_of("0123456789") == (symbol.starts_with('\'') ? 1U : 0U)) {
    value.refuse(fmt::format(
        "the digits of {} are split; write them together, or group them with _", value.shown()));
  }
  if (length == 0 || (!takes_unit && !symbol.empty()))
    value.refuse(fmt::format("{} is not a number; write {}", value.shown(), example));
  return {text.substr(0, length), std::move(symbol)};
}

/// The power of ten that stands before the unit in `symbol`.
std::optional<int> exponent_in(std::string symbol, Unit unit) {
  for (const char* ohm : {"\u03A9", "\u2126", "ohms", "Ohms"})
    boost::replace_all(symbol, ohm, "ohm");
  if (!boost::iends_with(symbol, symbol_of(unit))) return std::nullopt;
  static const std::map<std::string, int> kPrefixes{
      {"f", -15}, {"F", -15}, {"p", -12}, {"P", -12}, {"n", -9}, {"N", -9}, {"u", -6},
      {"U", -6},  {"m", -3},  {"", 0},    {"k", 3},   {"K", 3},  {"M", 6}};
  const auto found = kPrefixes.find(symbol.substr(0, symbol.size() - symbol_of(unit).size()));
  return found == kPrefixes.end() ? std::nullopt : std::optional(found->second);
}

/// What to write in place of `digits` times `factor`, which is not whole.
std::string nearest(const std::string& digits, std::uint64_t factor, const Dimension& dimension) {
  constexpr unsigned kMostDecimals = 60;
  const BigInteger fine = pow(BigInteger(10), kMostDecimals);
  const auto exact = parse_whole(digits, fine * factor);
  if (!exact || dimension.scales.empty()) return std::string(dimension.example);
  const BigInteger whole = (*exact + fine / 2) / fine;
  if (whole < dimension.minimum || whole > dimension.maximum)
    return fmt::format("one from {}", dimension.range);
  return fmt::format(R"(the nearest, "{} {}")", whole.str(), dimension.scales.front().symbol);
}

std::uint64_t read(const Json& value, const Dimension& dimension) {
  const auto [digits, symbol] = split(value, dimension.example, !dimension.scales.empty());
  const std::uint64_t factor = factor_of(value, symbol, dimension);
  const auto number = parse_whole(digits, factor);
  if (!number) {
    value.refuse(fmt::format("{} is not a whole number{}{}; write {}", value.shown(),
                             dimension.scales.empty() ? "" : " of ",
                             dimension.scales.empty() ? "" : dimension.scales.front().symbol,
                             nearest(digits, factor, dimension)));
  }
  if (*number < dimension.minimum || *number > dimension.maximum) {
    value.refuse(fmt::format("{} is out of range; use {}", value.shown(), dimension.range));
  }
  return number->convert_to<std::uint64_t>();
}

/// `digits` times a power of ten, rounded once, so that 0.1 uF and 100 nF are the same to the bit.
std::optional<double> scaled(std::string digits, int exponent) {
  std::erase(digits, '_');
  if (digits.starts_with('+') && !digits.starts_with("+-")) digits.erase(0, 1);
  if (const auto whole = has_hex_prefix(digits) ? parse_whole(digits) : std::nullopt)
    digits = whole->str();
  const auto parse = [](const std::string& text) {
    double number = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && stop == text.data() + text.size() ? std::optional(number)
                                                                     : std::nullopt;
  };
  const std::optional<double> unscaled = parse(digits);
  if (!unscaled) return std::nullopt;
  const std::string shortest = fmt::format("{}", *unscaled);
  const std::size_t e = shortest.find('e');
  if (e != std::string::npos) exponent += std::stoi(shortest.substr(e + 1));
  return parse(fmt::format("{}e{}", shortest.substr(0, e), exponent));
}

}  // namespace

void refuse_comma(const Json& value) {
  const std::string text = plainly(value.text);
  const std::size_t length = number_length(text);
  if (has_hex_prefix(text)) return;  // It has neither decimals nor thousands.
  if (length == 0 || !boost::trim_left_copy(text.substr(length)).starts_with(',')) return;
  value.refuse(fmt::format(
      "the comma in {} could be read in two ways; use a point for decimals, and nothing "
      "between thousands",
      value.shown()));
}

std::uint64_t read_whole_number(const Json& value, std::uint64_t minimum, std::uint64_t maximum) {
  return read(value, {.example = R"(one like 82 or "0x52")",
                      .scales = {},
                      .needs_unit = false,
                      .minimum = minimum,
                      .maximum = maximum,
                      .range = fmt::format("{} to {}", minimum, maximum)});
}

double read_real(const Json& value, Unit unit, double least, double most) {
  const bool takes_unit = is_real(unit);
  const auto shown = [=](double each) {
    return takes_unit ? with_unit(each, unit) : fmt::format("{}", each);
  };
  const std::string range = fmt::format("{} to {}", shown(least), shown(most));
  const auto [digits, symbol] = split(value, "a value from " + range, takes_unit);
  const std::optional<double> unscaled = scaled(digits, 0);
  if (!unscaled)
    value.refuse(fmt::format("{} is not a number; write a value from {}", value.shown(), range));
  const bool is_bare = !takes_unit || (*unscaled == 0 && symbol.empty());
  const std::optional<int> exponent = is_bare ? 0 : exponent_in(symbol, unit);
  if (!exponent) {
    value.refuse(fmt::format(
        R"({} has {} unit; use {}, after f, p, n, u, m, k or M if you like, as in "{}")",
        value.shown(), symbol.empty() ? "no" : "the wrong", symbol_of(unit), shown(most)));
  }
  const auto in_range = [least, most](std::optional<double> each) {
    return each && *each >= least && *each <= most;
  };
  const std::optional<double> number = scaled(digits, *exponent);
  if (symbol.starts_with('M') && *unscaled != 0 && in_range(scaled(digits, -3))) {
    if (!in_range(number)) refuse_milli_or_mega(value, fmt::format("m{}", symbol_of(unit)));
    // Whoever writes all in capitals has not chosen.
    if (symbol.ends_with("OHM")) refuse_milli_or_mega(value, "mohm or Mohm");
  }
  if (!number || !in_range(number))
    value.refuse(fmt::format("{} is out of range; use {}", value.shown(), range));
  return *number;
}

std::uint64_t read_bytes(const Json& value) {
  // kB and MB are left out: chip makers use them for powers of two, and others do not.
  return read(value, {.example = R"("32 KiB")",
                      .scales = {{"B", 1}, {"KiB", 1U << 10}, {"MiB", 1U << 20}, {"GiB", 1U << 30}},
                      .needs_unit = false,
                      .minimum = 1,
                      .maximum = 1U << 30,
                      .range = "1 B to 1 GiB"});
}

std::uint64_t read_hertz(const Json& value) {
  return read(
      value,
      {.example = R"("12.5 MHz")",
       .scales = {{"Hz", 1}, {"kHz", kThousand}, {"MHz", kMillion}, {"GHz", kThousand * kMillion}},
       .needs_unit = true,
       .minimum = 1,
       .maximum = kFastestClockHertz,
       .range = "1 Hz to 10 GHz"});
}

std::uint64_t read_picoseconds(const Json& value) {
  constexpr std::uint64_t kSecond = kMillion * kMillion;
  return read(value, {.example = R"("2.5 ms")",
                      .scales = {{"ps", 1},
                                 {"ns", kThousand},
                                 {"us", kMillion},
                                 {"ms", kThousand * kMillion},
                                 {"s", kSecond}},
                      .needs_unit = true,
                      .minimum = 1,
                      .maximum = 86400 * kSecond,
                      .range = "1 ps to 86400 s"});
}

}  // namespace tandem
