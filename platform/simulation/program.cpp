#include "platform/simulation/program.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/crypto/function/function_accelerator.hpp"
#include "platform/simulation/functions.hpp"
#include "platform/simulation/loader.hpp"

namespace tandem {

Program::Program(const CoreView& view, Meter* meter)
    : view_(view),
      meter_(meter),
      prefix_(view.config.name() == kMainCore ? "" : view.config.name() + ":"),
      image_(load_image(view)),
      main_(image_->symbols().entries("main")),
      regions_(view.core, meter),
      breakpoints_(view.core),
      reset_pc_(view.core.pc()) {
  if (!main_.empty()) view.core.watch(reset_pc_);
  for (const std::uint32_t address : main_) view.core.watch(address);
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
  profiler_ = std::make_unique<Profiler>(view_.core, *image_, meter_);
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
    view_.core.watch(entry);
  }
}

void Program::run_replaced(const Replacement& replacement) {
  Core& core = view_.core;
  core.run_in_no_time(replacement.most_instructions + breakpoints_.timeless_in_calls());
  if (core.state().stop) return;
  for (std::uint32_t word = 0; word < replacement.accelerator->settings().transfer_words; ++word)
    core.memory().transfer(replacement.address);
  const sc_core::sc_time start = core.clock().duration(core.state().cycles);
  core.sleep_for(core.clock().cycles_covering(replacement.accelerator->work(start)));
  reached(core.pc());
}

void Program::executing(std::uint32_t pc) {
  if (inputs_ && std::ranges::count(main_, pc) != 0) {
    // Another core may see the variables, and must not see them early.
    if (!inputs_->empty()) view_.core.synchronise();
    for (const auto& [variable, bytes] : *inputs_) variable.write(bytes);
    inputs_.reset();
  }
  if (breakpoints_.executing(pc)) return view_.core.look_again();
  if (pc == reset_pc_ && !inputs_ && std::ranges::count(main_, pc) == 0) ++restarts_;

  regions_.executing(pc);
  if (profiler_) profiler_->executing(pc);
  set_stack_alarm();
  if (const auto found = replacements_.find(pc); found != replacements_.end())
    run_replaced(found->second);
}

void Program::reached(std::uint32_t pc) {
  regions_.reached(pc);
  if (profiler_) profiler_->reached(pc);
  breakpoints_.reached(pc);
}

void Program::set_stack_alarm() {
  view_.core.set_stack_alarm(
      std::max(regions_.stack_alarm(), profiler_ ? profiler_->stack_alarm() : 0));
}

Program::State Program::save() const {
  return {.inputs = inputs_,
          .regions = regions_.save(),
          .profile = profiler_ ? std::optional(profiler_->save()) : std::nullopt,
          .breakpoints = breakpoints_.save(),
          .restarts = restarts_};
}

void Program::restore(const State& state) {
  inputs_ = state.inputs;
  restarts_ = state.restarts;
  breakpoints_.restore(state.breakpoints);
  regions_.restore(state.regions);
  if (state.profile) profiler_->restore(*state.profile);
}

}  // namespace tandem
