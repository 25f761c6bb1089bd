#include "models/scripted/scripted_unit.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "models/base/activity.hpp"
#include "models/base/declarations.hpp"

namespace tandem {
namespace {

constexpr std::uint64_t kSize = 0x1000;
constexpr std::uint32_t kLineWord = 0;

constexpr Counter kBusyCycles{"busy_cycles", "Cycles in which it was at work."};
constexpr Counter kArea{kAreaCounter, "As its model states it."};
constexpr SourceType kRegistersSource{"registers", 1e-12, "All its registers."};

std::uint32_t words_for(std::uint32_t bits) { return (bits + 31) / 32; }

}  // namespace

/// What all units of a type share, and what the type's views point into.
struct ScriptedUnit::Layout {
  struct Mapped {
    Register declared;
    const Design::Storage* storage;
    std::uint32_t first_word;
  };

  explicit Layout(Design given) : design(std::move(given)) {
    std::uint32_t word = kLineWord + 1;
    for (const Design::Storage& each : design.registers) {
      if (each.offset) {
        mapped.push_back({.declared = {.name = each.name,
                                       .offset = *each.offset,
                                       .rights = each.rights,
                                       .help = each.help,
                                       .words = words_for(each.bits)},
                          .storage = &each,
                          .first_word = word});
      }
      word += words_for(each.bits);
      bits += each.bits;
    }
    std::ranges::sort(mapped, {}, [](const Mapped& each) { return each.declared.offset; });
  }

  Design design;
  std::vector<Mapped> mapped;
  unsigned bits = 0;
};

ComponentType ScriptedUnit::declared(Design design) {
  const auto layout = std::make_shared<const Layout>(std::move(design));
  ComponentType type{.name = layout->design.name,
                     .help = layout->design.help,
                     .ports = {{"socket", PortKind::kTarget, "The registers."},
                               {"irq", PortKind::kInterruptOutput, "As its model sets it."}},
                     .counters = {kBusyCycles, kArea},
                     .power = unit_power({kRegistersSource}),
                     .parameters = layout->design.parameters};
  for (const Layout::Mapped& each : layout->mapped) type.registers.push_back(&each.declared);
  std::ranges::copy(parameters_of<Settings>(), std::back_inserter(type.parameters));
  type.create = [layout](const char* name, const Environment& environment,
                         const ParameterValues& values) {
    const auto settings = settings_from<Settings>(values);
    auto script = layout->design.start(name, environment.clock, values);
    return std::unique_ptr<Component>(
        new ScriptedUnit(name, environment, settings, layout, std::move(script)));
  };
  return collect_declarations([&type] { add_component_type(std::move(type)); }).front();
}

ScriptedUnit::ScriptedUnit(const sc_core::sc_module_name& name, Environment environment,
                           const Settings& settings, std::shared_ptr<const Layout> layout,
                           std::unique_ptr<Script> script)
    : InterruptSource(name, std::move(environment), kSize, settings),
      layout_(std::move(layout)),
      script_(std::move(script)),
      state_{.words = script_->words_at_reset()} {
  for (const Layout::Mapped& each : layout_->mapped)
    attach_storage(each.declared, *each.storage, each.first_word);
  if (activity() == nullptr) return;
  // In one cycle a plan may end, the firmware write a word, and the next plan begin.
  activity()->connect(switching_, kRegistersSource, 2 * layout_->bits + 32);
  activity()->catch_up = [this](std::uint64_t end) {
    if (end != 0) advance_to(end - 1);
  };
}

void ScriptedUnit::attach_storage(const Register& declared, const Design::Storage& storage,
                                  std::uint32_t first_word) {
  const std::uint32_t last = declared.words - 1;
  const std::uint32_t highest_bit = 1U << (storage.bits - 1) % 32;
  Behaviour behaviour;
  behaviour.write = [=, this, &storage](const Write& write) {
    const std::uint32_t word = first_word + write.index;
    const std::uint32_t present = write.index == last ? highest_bit | (highest_bit - 1) : ~0U;
    set_word(state_.now, word, write.onto(state_.words[word]) & present);
    if (write.index == last && (write.mask & highest_bit) != 0) react(storage.on_write);
  };
  if (declared.rights != Rights::kWrite) {
    behaviour.read = [=, this](std::uint32_t index) { return state_.words[first_word + index]; };
  }
  if (!storage.on_read.empty()) {
    behaviour.after_read = [=, this, &storage](const Read& read) {
      if (read.index == last && (read.mask & highest_bit) != 0) react(storage.on_read);
    };
  }
  attach(declared, std::move(behaviour));
}

void ScriptedUnit::react(const std::string& reaction) {
  if (reaction.empty() || failure_) return;
  Script::Plan plan;
  // An exception that left the thread would lose its type, and end the kernel for good.
  try {
    plan = script_->react(reaction, state_.words, state_.now < state_.end(), state_.now);
  } catch (const std::exception&) {
    failure_ = std::current_exception();
    return on_failure();
  }
  std::size_t done = 0;
  for (; done < plan.changes.size() && plan.changes[done].cycle == 0; ++done)
    set_word(state_.now, plan.changes[done].word, plan.changes[done].value);
  if (plan.cycles != 0) begin(reaction, std::move(plan), done);
}

void ScriptedUnit::begin(const std::string& reaction, Script::Plan plan, std::size_t first_ahead) {
  state_.start = state_.now;
  state_.next = first_ahead;
  state_.busy_cycles += plan.cycles;
  for (const Script::Change& change : std::views::reverse(plan.changes)) {
    if (change.word == kLineWord && change.cycle != 0)
      state_.line.emplace_back(state_.start + change.cycle, change.value != 0);
  }
  state_.plan = std::make_shared<const Script::Plan>(std::move(plan));
  environment().note(reaction, state_.start, state_.end());
  if (activity() == nullptr) return;
  activity()->set_doing(state_.start, Activity::Doing::kWorking);
  activity()->set_doing(state_.end(), Activity::Doing::kIdle);
}

void ScriptedUnit::set_word(std::uint64_t cycle, std::uint32_t word, std::uint32_t value) {
  const std::uint32_t old = std::exchange(state_.words[word], value);
  if (activity() != nullptr && word != kLineWord)
    activity()->add(cycle, switching_.overwrite(old, value));
}

void ScriptedUnit::advance_to(std::uint64_t cycle) {
  state_.now = std::max(state_.now, cycle);
  for (const auto& changes = state_.plan->changes; state_.next < changes.size(); ++state_.next) {
    const Script::Change& change = changes[state_.next];
    if (state_.start + change.cycle > state_.now) break;
    set_word(state_.start + change.cycle, change.word, change.value);
    if (change.word == kLineWord) state_.line.pop_back();
  }
}

bool ScriptedUnit::interrupting() const { return state_.words[kLineWord] != 0; }

std::optional<std::uint64_t> ScriptedUnit::deadline() const {
  for (const auto& [cycle, level] : std::views::reverse(state_.line)) {
    if (level != interrupting()) return cycle;
  }
  return std::nullopt;
}

std::optional<SteadyRead> ScriptedUnit::steady_read(std::uint64_t offset) {
  const auto read = std::ranges::find_if(layout_->mapped, [offset](const Layout::Mapped& each) {
    return (offset - each.declared.offset) / 4 < each.declared.words;
  });
  if (read == layout_->mapped.end() || !read->storage->on_read.empty()) return std::nullopt;
  const std::uint64_t word = read->first_word + (offset - read->declared.offset) / 4;
  for (const Script::Change& change : std::span(state_.plan->changes).subspan(state_.next)) {
    if (change.word == word && change.value != state_.words[word])
      return steady_until(state_.start + change.cycle);
  }
  return SteadyRead{};
}

void ScriptedUnit::rethrow() {
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

Counts ScriptedUnit::counts() {
  catch_up();
  const std::uint64_t ahead = std::max(state_.end(), state_.now) - state_.now;
  return {{kBusyCycles, state_.busy_cycles - ahead}, {kArea, script_->area_ge()}};
}

std::optional<std::string> ScriptedUnit::warning_after_halt(bool asleep) const {
  const std::string line = "give it an `irq` and enable that line (intc_enable)";
  if (state_.now < state_.end()) {
    return "was still at work when the firmware halted; to wait for it, have its model raise the "
           "interrupt, " +
           line;
  }
  if (asleep && interrupting())
    return "raised its interrupt, but the firmware slept on; to wake it, " + line;
  return std::nullopt;
}

std::any ScriptedUnit::save() { return Saved(state_, script_->save()); }

void ScriptedUnit::load(const std::any& state) {
  const auto& saved = std::any_cast<const Saved&>(state);
  script_->load(saved.second);
  state_ = saved.first;
  failure_ = nullptr;
  changed(sc_core::SC_ZERO_TIME);
}

}  // namespace tandem
