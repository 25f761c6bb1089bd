#pragma once

#include <cstdint>

#include "models/base/parameter.hpp"
#include "platform/config/json.hpp"

/// Each reader is exact, and refuses a value that it cannot be sure of, with an example that would
/// do.
namespace tandem {

constexpr std::uint64_t kFastestClockHertz = 10'000'000'000;

/// Refuses a number with a comma in it, which could mean decimals or thousands.
void refuse_comma(const Json& value);

/// 82, 82.0, "82" or "0x52".
std::uint64_t read_whole_number(const Json& value, std::uint64_t minimum = 0,
                                std::uint64_t maximum = ~std::uint64_t{0});
/// "32 KiB", or a plain number of bytes.
std::uint64_t read_bytes(const Json& value);
/// "12.5 MHz", from 1 Hz to 10 GHz.
std::uint64_t read_hertz(const Json& value);
/// "0.1 uF", or a plain number for Unit::kNone.
double read_real(const Json& value, Unit unit, double least, double most);
/// "100 ns", from 1 ps to a day.
std::uint64_t read_picoseconds(const Json& value);

}  // namespace tandem
