#include "platform/simulation/program.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/crypto/function/function_accelerator.hpp"
#include "platform/simulation/functions.hpp"
#include "platform/simulation/instructions.hpp"
#include "platform/simulation/loader.hpp"

namespace tandem {

Program::Program(const CoreView& view, Meter* meter)
    : sites_(view.core),
      view_(view),
      core_(view.core),
      meter_(meter),
      prefix_(view.config.name() == kMainCore ? "" : view.config.name() + ":"),
      image_(load_image(view)),
      main_(image_->symbols().entries("main")),
      regions_(view.core, sites_, meter),
      breakpoints_(view.core),
      reset_pc_(view.core.pc()) {
  if (!main_.empty()) sites_.watch(reset_pc_).is_landmark = true;
  for (const std::uint32_t address : main_) sites_.watch(address).is_landmark = true;
  view.core.observe(*this);
  view.core.memory().set_memories([&view](std::uint32_t address, unsigned bytes, bool writing) {
    return std::ranges::any_of(view.memory_map, [=](const MapEntry& entry) {
      const bool allows =
          entry.kind == MapEntry::Kind::kRam || (entry.kind == MapEntry::Kind::kRom && !writing);
      return allows && entry.base <= address && std::uint64_t{address} + bytes <= entry.end();
    });
  });
}

Variable Program::variable(std::string_view name, const Json& named_by) const {
  image_->require_symbols(named_by);
  return {name, named_by, *image_, view_};
}

Variable Program::input(std::string_view name, const Json& named_by) const {
  Variable found = variable(name, named_by);
  if (main_.empty()) {
    named_by.refuse(
        fmt::format(R"(inputs are written on reaching "main", and {} has none; add that label)",
                    image_->name()));
  }
  return found;
}

void Program::measure(std::string_view region, const Json& named_by) {
  image_->require_symbols(named_by);
  Json name = named_by;
  name.text = region;
  regions_.add(*image_, name);
}

void Program::profile(const Json& named_by) {
  // Another core's bare image is no reason to refuse; all its cycles go to "(start-up)".
  if (prefix_.empty()) image_->require_symbols(named_by);
  profiler_.emplace(core_, sites_, *image_, meter_);
}

void Program::replace(std::string_view function, const Json& named_by,
                      FunctionAccelerator& accelerator, std::uint64_t address,
                      std::uint64_t most_instructions) {
  for (const std::uint32_t entry : entries_of(function, named_by, *image_)) {
    const auto [known, is_new] =
        replacements_.emplace(entry, Replacement{&accelerator, address, most_instructions});
    if (known->second.accelerator != &accelerator) {
      named_by.refuse(fmt::format(R"("{}" replaces this function already; remove either)",
                                  known->second.accelerator->basename()));
    }
    sites_.watch(entry).is_landmark = true;
  }
}

void Program::run_replaced(const Replacement& replacement) {
  core_.run_in_no_time(replacement.most_instructions + breakpoints_.timeless_in_calls());
  if (core_.state().stop) return;
  for (std::uint32_t word = 0; word < replacement.accelerator->settings().transfer_words; ++word)
    core_.memory().transfer(replacement.address);
  const sc_core::sc_time start = core_.clock().duration(core_.state().cycles);
  core_.sleep_for(core_.clock().cycles_covering(replacement.accelerator->work(start)));
  reached(core_.pc());
}

[[gnu::always_inline]] inline void Program::set_stack_alarm() {
  const std::uint32_t alarm =
      std::max(regions_.stack_alarm(), profiler_ ? profiler_->stack_alarm() : 0);
  if (alarm != core_.stack_alarm()) core_.set_stack_alarm(alarm);
}

// Out of line, so that `executing` saves no registers where nothing begins.
[[gnu::noinline]] void Program::open_calls(std::uint32_t pc, const Site& site) {
  const std::uint32_t function = site.function;
  const bool is_clone = site.is_clone;
  if (site.openings != Site::kNone) regions_.enter(pc, site.openings);
  if (function != Site::kNone && profiler_) profiler_->enter(pc, function, is_clone);
  set_stack_alarm();
}

void Program::executing(std::uint32_t pc) {
  const Site* site = sites_.cached(pc);
  if (site == nullptr || site->is_landmark || skips_ != 0 || !breakpoints_.is_empty()) [[unlikely]]
    return attend(pc);
  if (site->function != Site::kNone || site->openings != Site::kNone) return open_calls(pc, *site);
  set_stack_alarm();
}

void Program::attend(std::uint32_t pc) {
  if (inputs_ && std::ranges::count(main_, pc) != 0) {
    // Another core may see the variables, and must not see them early.
    if (!inputs_->empty()) core_.synchronise();
    for (const auto& [variable, bytes] : *inputs_) variable.write(bytes);
    inputs_.reset();
  }
  if (breakpoints_.executing(pc)) return core_.look_again();
  if (pc == reset_pc_ && !inputs_ && std::ranges::count(main_, pc) == 0) ++restarts_;

  open_calls(pc, sites_[pc]);
  if (const auto found = replacements_.find(pc); found != replacements_.end()) {
    run_replaced(found->second);
  } else if (skips_ != 0) {
    --skips_;
    pass_over_instruction(view_);
    reached(core_.pc());
    core_.look_again();
  }
}

void Program::reached(std::uint32_t pc) {
  if (profiler_ || regions_.any_is_open()) [[likely]] {
    const StackPosition now = core_.stack();
    const Site& site = sites_[pc];
    if (site.is_region_edge || now.pointer < regions_.stack_alarm()) [[unlikely]]
      regions_.reached(pc, now);
    if (profiler_) profiler_->reached(pc, now, site.caller);
  }
  if (!breakpoints_.is_empty()) [[unlikely]]
    breakpoints_.reached(pc);
}

void Program::visited(const Visits& visits) {
  const std::uint32_t stack = core_.stack().stack;
  if (regions_.any_is_open()) {
    std::uint32_t lowest = visits.lowest_stack;
    for (const Visit& visit : visits.all) lowest = std::min(lowest, visit.lowest_stack);
    regions_.sink({.pointer = lowest, .stack = stack});
  }
  if (profiler_) profiler_->visited(visits, stack);
  set_stack_alarm();
}

bool Program::counts_visits(std::uint32_t pc) {
  // What is watched only as a return or an end has been closed by the first visit.
  const Site& site = sites_[pc];
  return site.is_landmark || site.function != Site::kNone || site.openings != Site::kNone ||
         breakpoints_.stops_at(pc);
}

Program::State Program::save() const {
  return {.inputs = inputs_,
          .regions = regions_.save(),
          .profile = profiler_ ? std::optional(profiler_->save()) : std::nullopt,
          .breakpoints = breakpoints_.save(),
          .restarts = restarts_,
          .skips = skips_};
}

void Program::restore(const State& state) {
  inputs_ = state.inputs;
  restarts_ = state.restarts;
  skips_ = state.skips;
  breakpoints_.restore(state.breakpoints);
  regions_.restore(state.regions);
  if (profiler_ && state.profile) profiler_->restore(*state.profile);
}

}  // namespace tandem
