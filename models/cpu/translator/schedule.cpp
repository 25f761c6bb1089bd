#include "models/cpu/translator/schedule.hpp"

#include <algorithm>
#include <array>

namespace tandem::translator {
namespace {

using enum Op;
using Kind = Action::Kind;
using Inputs = decltype(Schedule::Item::inputs);
using Cells = std::array<Value, kCells>;

class Scheduler {
 public:
  explicit Scheduler(const Trace& trace)
      : trace_(trace), needed_(values_.size()), depth_of_(values_.size()) {}

  Schedule run() {
    const Path& main = trace_.paths.front();
    Cells last{};
    for (const Action& action : main.actions) {
      if (action.kind == Kind::kAssign) last[action.cell] = action.a;
      for (const Value input : inputs_of(action)) need(input);
    }
    for (const Value value : last) need(value);
    need(main.exit.target);
    return lay_out(main, {}, 1);
  }

 private:
  Inputs among(std::initializer_list<Value> all) const {
    Inputs inputs;
    for (const Value value : all) {
      if (value != kNone && !values_.is_constant(value)) inputs.push_back(value);
    }
    return inputs;
  }

  Inputs inputs_of(Value value) const {
    const Node& node = values_[value];
    if (node.op == kCompare || node.op == kSelect) {
      const Test test = test_of(values_, node.op == kSelect ? node.c : value);
      return node.op == kSelect ? among({test.a, test.b, node.a, node.b}) : among({test.a, test.b});
    }
    if (node.op == kAdd) {
      if (const auto carry = carry_of(values_, node.b)) return among({node.a, carry->a, carry->b});
      if (const auto carry = carry_of(values_, node.a)) return among({node.b, carry->a, carry->b});
    }
    return among({node.a, node.b});
  }

  Inputs inputs_of(const Action& action) const {
    switch (action.kind) {
      case Kind::kAssign: return {};
      case Kind::kDefine:
      case Kind::kFork: return inputs_of(action.a);
      case Kind::kSpend:
        return carry_of(values_, action.a) ? inputs_of(action.a) : among({action.a});
      default: return among({action.a, action.b});
    }
  }

  void need(Value value) {
    if (value == kNone || needed_[value] != 0) return;
    needed_[value] = 1;
    for (const Value input : inputs_of(value)) need(input);
  }

  struct Laying {
    Schedule schedule;
    std::uint8_t depth;
  };

  void compute(Laying& path, Value value) {
    if (values_.is_constant(value)) return;
    if (values_[value].op == kCell || depth_of_[value] != 0) return inherit(path, value);
    add(path, {.value = value, .inputs = inputs_of(value)});
    depth_of_[value] = path.depth;
  }

  void inherit(Laying& path, Value value) const {
    if (path.depth > 1 && depth_of_[value] < path.depth) path.schedule.inherited.push_back(value);
  }

  void add(Laying& path, const Schedule::Item& item) {
    for (const Value input : item.inputs) compute(path, input);
    path.schedule.items.push_back(item);
  }

  void add(Laying& path, const Action& action, const Cells& cells) {
    const bool defines = action.kind == Kind::kDefine;
    add(path,
        {.action = &action, .value = defines ? action.a : kNone, .inputs = inputs_of(action)});
    if (action.side != 0) {
      path.schedule.items.back().side = path.schedule.sides.size();
      path.schedule.sides.push_back(lay_out(trace_.paths[action.side], cells, path.depth + 1));
      for (const Value value : path.schedule.sides.back().inherited) inherit(path, value);
    }
    if (defines) depth_of_[action.a] = path.depth;
  }

  Schedule lay_out(const Path& from, Cells cells, std::uint8_t depth) {
    Laying path{.schedule = {}, .depth = depth};
    for (const Action& action : from.actions) {
      if (action.kind == Kind::kAssign) {
        // Now, or its operands would have to be kept until then.
        if (depth == 1 && needed_[action.a] != 0) compute(path, action.a);
        cells[action.cell] = action.a;
      }
      add(path, action, cells);
    }
    for (unsigned cell = 0; cell < kCells; ++cell) {
      const Value value = cells[cell];
      if (value != kNone) add(path, {.value = value, .cell = cell, .inputs = among({value})});
    }
    add(path, {.inputs = among({from.exit.target})});
    path.schedule.exit = &from.exit;

    for (const Schedule::Item& item : path.schedule.items) {
      if (!item.cell) depth_of_[item.value] = 0;
    }
    return std::move(path.schedule);
  }

  const Trace& trace_;
  const Values& values_ = trace_.values;
  std::vector<std::uint8_t> needed_;
  /// Of the path that has computed it, from 1 for the main one. 0 if none has.
  std::vector<std::uint8_t> depth_of_;
};

}  // namespace

Test test_of(const Values& values, Value comparison) {
  const Node& node = values[comparison];
  const Node& inner = values[node.a];
  const bool is_equality = node.detail == relation::kEqual || node.detail == relation::kUnequal;
  if (is_equality && values.is(node.b, 0) && inner.op == kAnd && values.is_constant(inner.b))
    return {.a = inner.a, .b = inner.b, .holds = node.detail, .is_mask = true};
  return {.a = node.a, .b = node.b, .holds = node.detail, .is_mask = false};
}

std::optional<Test> carry_of(const Values& values, Value value) {
  using namespace relation;
  const Node& node = values[value];
  const bool is_carry =
      node.detail == kLess || node.detail == (kGreater | kEqual) ||
      (node.detail == kGreater && values.is_constant(node.b) && !values.is(node.b, ~0U));
  return node.op == kCompare && is_carry ? std::optional(test_of(values, value)) : std::nullopt;
}

Schedule schedule(const Trace& trace) { return Scheduler(trace).run(); }

}  // namespace tandem::translator
