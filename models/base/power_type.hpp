#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tandem {

/// Coefficients hold at this voltage.
constexpr double kReferenceVolts = 5;

/// Lines or a register whose switching takes energy.
struct SourceType {
  std::string_view name;
  /// For each bit.
  double joules;
  std::string_view help;
};

/// The default coefficients of a kind of component. Those of this initialiser suit a small
/// peripheral.
struct PowerType {
  double static_watts = 5e-6;
  /// For each cycle of its clock, by what it does.
  double clock_joules = 20e-12;
  std::optional<double> idle_joules{};
  std::optional<double> sleep_joules{};
  /// Those four are for each gate equivalent of its area.
  bool by_area = false;
  /// For a target: each access to it.
  double access_joules = 50e-12;
  std::vector<SourceType> sources{};
};

/// A target has this source without declaring it. It may declare it to give another default.
inline constexpr SourceType kTargetData{"data", 2e-12,
                                        "The lines by which it is read and written."};
/// The sources that initiators report to a memory and to the bus, if these declare them.
inline constexpr std::string_view kCellsSource = "cells";
inline constexpr std::string_view kAddressSource = "address";

/// For accelerators: clock and static power follow the area, and the clock is gated while it is
/// idle.
inline PowerType unit_power(std::vector<SourceType> sources) {
  return {.static_watts = 2e-9,
          .clock_joules = 40e-15,
          .idle_joules = 2e-15,
          .by_area = true,
          .sources = std::move(sources)};
}

/// What a config changes of a source.
struct SourceSettings {
  std::optional<double> joules{};
  /// It leaks its Hamming weight, as lines do that are precharged to zero, and not its distance.
  bool by_weight = false;
  /// For the bits of each 32, from the lowest. The others weigh 1.
  std::vector<double> weights{};
  /// The energy between two neighbours of which one switches, as a share of a bit's.
  double coupling = 0;
};

/// What a config changes of a component's PowerType. None of it is by area.
struct PowerSettings {
  std::optional<double> static_watts{};
  std::optional<double> clock_joules{};
  std::optional<double> idle_joules{};
  std::optional<double> sleep_joules{};
  std::optional<double> access_joules{};
  std::map<std::string, SourceSettings, std::less<>> sources{};
};

}  // namespace tandem
