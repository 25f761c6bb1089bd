#pragma once

#include <boost/container/static_vector.hpp>
#include <cstdint>
#include <optional>
#include <vector>

#include "models/cpu/translator/trace.hpp"

namespace tandem::translator {

/// How the host tests a comparison: `a` against `b`, or `a & b` against zero.
struct Test {
  Value a;
  Value b;
  std::uint8_t holds;
  bool is_mask;
};
Test test_of(const Values& values, Value comparison);

/// If `value` is the carry of a comparison, or its opposite, which the host can add as it is.
std::optional<Test> carry_of(const Values& values, Value value);

/// What one path computes, in order. A value is computed on the main path only if that path needs
/// it. The others, such as most flags, are computed on each side path that writes them back.
struct Schedule {
  struct Item {
    /// Null for a value that is computed, and for one that is written back to `cell`.
    const Action* action = nullptr;
    Value value = kNone;
    std::optional<Cell> cell{};
    /// Without constants.
    boost::container::static_vector<Value, 4> inputs{};
    /// Among `sides`.
    std::optional<std::size_t> side{};
  };

  /// The last stands for the exit.
  std::vector<Item> items;
  const Exit* exit = nullptr;
  std::vector<Schedule> sides;
  /// What it takes over from the path that it leaves.
  std::vector<Value> inherited;
};

Schedule schedule(const Trace& trace);

}  // namespace tandem::translator
