#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "platform/config/json.hpp"

namespace tandem {

/// The top-level key.
constexpr std::string_view kInject = "inject";

enum class InjectionKind : std::uint8_t { kFlip, kStuckAtZero, kStuckAtOne, kSkip };
/// In that order.
constexpr std::array<std::string_view, 4> kInjectionKinds{"flip", "stuck_at_0", "stuck_at_1",
                                                          "skip"};

InjectionKind read_injection_kind(const Json& kind);

/// Checks the shape of one fault, and gives it with a `cycle` and a `kind` and, unless that is a
/// skip, a `target` as text and a list of `bits` in rising order. Each keeps its place.
Json read_injection(const Json& written);
Json read_injections(const Json& written);

}  // namespace tandem
