#include "platform/simulation/control.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/base/error.hpp"
#include "platform/config/quantity.hpp"
#include "platform/config/suggest.hpp"
#include "platform/simulation/functions.hpp"

namespace tandem {

void Control::pause_at_function(const Json& name) {
  const auto use = simulation_.use();
  const auto [program, function] = simulation_.split(name.text, name);
  if (!program.prefix().empty())
    name.refuse(R"(a run pauses only at a function of "cpu"; use on_call)");
  pause_nowhere();
  program.breakpoints().pause_at(entries_of(function, name, program.image()));
}

void Control::pause_at_address(std::uint32_t address) {
  const auto use = simulation_.use();
  const CoreView& view = simulation_.main_program().view();
  if (!view.is_in_memory(std::uint64_t{view.core.code_base()} + address, 1))
    throw Error(fmt::format(
        R"(run_until: no code can lie at {:#010x}; for a time, write "5 s" or 5.0)", address));
  pause_nowhere();
  simulation_.main_program().breakpoints().pause_at({view.core.address_of(address)});
}

void Control::pause_at_time(const Json& time) {
  const auto use = simulation_.use();
  pause_nowhere();
  pause_cycle_ = simulation_.core().clock().cycles_covering(
      sc_core::sc_time::from_value(read_picoseconds(time)));
}

void Control::pause_nowhere() {
  Kernel::refuse_nesting();
  pause_cycle_.reset();
  simulation_.main_program().breakpoints().pause_at({});
}

bool Control::run_a_while(std::optional<std::uint64_t> until) {
  if (pause_cycle_) until = std::min(*pause_cycle_, until.value_or(*pause_cycle_));
  const bool more = simulation_.run_a_while(until);
  rethrow();
  const Core& core = simulation_.core();
  const bool on_time = pause_cycle_ && core.is_parked() && core.state().cycles >= *pause_cycle_;
  return more && !on_time && !simulation_.main_program().breakpoints().has_paused();
}

Simulation::Snapshot Control::snapshot() {
  pause_nowhere();
  Simulation::Snapshot saved = simulation_.snapshot();
  rethrow();
  return saved;
}

const CoreView& Control::view_of(const Json& core) const {
  std::vector<std::string> known;
  for (const CoreView& view : simulation_.chip().cores()) {
    if (view.config.name() == core.text) return view;
    known.push_back(view.config.name());
  }
  core.refuse(fmt::format("{} is no core; {}", core.shown(), suggest(core.text, known)));
}

Control::Bytes Control::read(const Json& core, std::uint32_t address, std::uint32_t size) {
  const auto use = simulation_.use();
  Bytes bytes(size);
  if (const std::size_t moved = view_of(core).core.memory().peek(address, bytes); moved < size)
    core.refuse(fmt::format("nothing can be read at {:#010x}; see `tandem check` for the map",
                            address + moved));
  return bytes;
}

void Control::write(const Json& core, std::uint32_t address, const Bytes& bytes) {
  const auto use = simulation_.use();
  const CoreView& view = view_of(core);
  if (!view.is_in_memory(address, bytes.size())) {
    core.refuse(fmt::format(
        "{} bytes from {:#010x} are not all in a RAM or ROM; see `tandem check` for the map",
        bytes.size(), address));
  }
  view.core.memory().poke(address, bytes);
}

Variable Control::variable(const Json& name) {
  const auto [program, variable] = simulation_.split(name.text, name);
  return program.variable(variable, name);
}

std::uint32_t Control::address_of(const Json& name) {
  const auto [program, plain] = simulation_.split(name.text, name);
  const std::vector<std::uint32_t> entries = program.image().symbols().entries(plain);
  return entries.empty() ? variable(name).address() : entries.front();
}

std::vector<std::pair<std::string, std::uint32_t>> Control::registers(const Json& core) {
  const auto use = simulation_.use();
  return view_of(core).core.registers();
}

void Control::set_register(const Json& core, const Json& name, std::uint32_t value) {
  const auto use = simulation_.use();
  std::vector<std::string> known;
  for (const auto& [each, present] : registers(core)) known.push_back(each);
  if (std::ranges::count(known, name.text) == 0)
    name.refuse(fmt::format("{} is no register; {}", name.shown(), suggest(name.text, known)));
  view_of(core).core.set_register(name.text, value);
}

void Control::send(const std::optional<Json>& to, std::string_view bytes) {
  const auto use = simulation_.use();
  Component* chosen = to ? nullptr : &simulation_.core();
  std::vector<std::string> known;
  for (const auto& component : simulation_.chip().components()) {
    auto* receiver = dynamic_cast<Receiver*>(component.get());
    if (receiver == nullptr) continue;
    known.emplace_back(component->basename());
    const bool is_first_uart =
        chosen == &simulation_.core() && dynamic_cast<Core*>(component.get()) == nullptr;
    if (to ? known.back() == to->text : is_first_uart) chosen = component.get();
  }
  if (to && chosen == nullptr)
    to->refuse(fmt::format("{} has no serial input; {}", to->shown(), suggest(to->text, known)));
  dynamic_cast<Receiver&>(*chosen).receive(bytes);
  // A core that has halted may have been waiting for this.
  std::optional<Stop>& stop = simulation_.core().state().stop;
  if (stop && stop->reason == Stop::Reason::kHalt) stop.reset();
}

void Control::inject(Json fault) {
  if (Kernel::is_running_on_this_thread())
    fault.refuse("a callback cannot inject a fault; do that once the run has paused");
  const auto use = simulation_.use();
  if (simulation_.has_ended())
    fault.refuse("the run has ended; first reset() or restore() the platform");
  const std::uint64_t present = simulation_.core().state().cycles;
  if (fault.find("cycle") == nullptr) fault.set("cycle", Json::integer(present));
  Injection found = find_injection(simulation_, read_injection(fault));
  if (found.cycle < present) {
    fault.refuse(fmt::format("cycle {} has passed; give {} or a later one, or go back first",
                             found.cycle, present));
  }
  simulation_.inject(std::move(found));
}

int Control::listen_to_calls(const Json& function, std::function<void()> listener) {
  const auto use = simulation_.use();
  const auto [program, name] = simulation_.split(function.text, function);
  program.breakpoints().on_call(++listeners_, entries_of(name, function, program.image()),
                                [this, listener = std::move(listener)] { guarded(listener); });
  return listeners_;
}

std::pair<std::uint32_t, std::uint32_t> Control::extent_of(const Json& name) {
  for (const MapEntry& entry : simulation_.chip().memory_map()) {
    if (entry.name() == name.text) return {entry.base, entry.end() - 1};
  }
  const Variable found = variable(name);
  if (!found.is_on_the_bus())
    name.refuse(
        fmt::format("{} lies within the core, so no bus sees it; make it __xdata", name.shown()));
  return {found.address(), found.address() + found.type().size - 1};
}

int Control::listen_to_accesses(std::uint32_t first, std::uint32_t last,
                                std::function<void(const Heard&)> listener) {
  access_listeners_[++listeners_] = {.first = first, .last = last, .listener = std::move(listener)};
  renew_watches();
  return listeners_;
}

void Control::listen_to_power(SampleSink sink, const std::vector<Json>& regions, bool detail) {
  if (sink) {
    sink = [this, unguarded = std::move(sink)](std::uint64_t first, const Signals& samples) {
      guarded([&] { unguarded(first, samples); });
    };
  }
  simulation_.listen_to_power(std::move(sink), regions, detail);
}

void Control::stop_listening(int number) {
  const auto use = simulation_.use();
  if (access_listeners_.erase(number) != 0) renew_watches();
  for (Program& program : simulation_.programs()) program.breakpoints().forget_on_call(number);
}

void Control::renew_watches() {
  const auto use = simulation_.use();
  for (const auto& component : simulation_.chip().components()) {
    auto* initiator = dynamic_cast<Initiator*>(component.get());
    if (initiator == nullptr) continue;
    std::vector<AccessWatch> watches;
    for (const auto& [number, each] : access_listeners_) {
      const auto tell = [this, from = component.get(), key = number,
                         listener = each.listener](const Access& access) {
        if (!access_listeners_.contains(key)) return;  // An earlier one has just removed it.
        guarded([&] { listener({from->basename(), access, from->clock().seconds(access.end)}); });
      };
      watches.push_back({.first = each.first, .last = each.last, .listener = tell});
    }
    initiator->watch_accesses(std::move(watches));
  }
}

void Control::guarded(const std::function<void()>& listener) {
  // An exception that left the thread would lose its type, and end the kernel for good.
  try {
    listener();
  } catch (const std::exception&) {
    if (!thrown_) thrown_ = std::current_exception();
    simulation_.core().run_until(0);
  }
}

void Control::rethrow() {
  if (thrown_) std::rethrow_exception(std::exchange(thrown_, nullptr));
}

}  // namespace tandem
