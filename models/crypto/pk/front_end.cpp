#include "models/crypto/pk/front_end.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tandem::pk {
namespace {

/// It bounds the memory of a long command, which runs once more for each.
constexpr std::uint64_t kWindowCycles = 1 << 22;

/// So that a slow command cannot keep the host long past the run's limit.
constexpr std::uint64_t kFirstLookCycles = 1 << 21;

constexpr Counter kBusyCycles{"busy_cycles", "Cycles in which a command was running."};
constexpr Counter kCommands{"commands", "Commands finished. The counts below are of these."};
constexpr Counter kArea{kAreaCounter,
                        "datapath_ge, and a flip-flop for each bit of the stored numbers."};
constexpr SourceType kRegistersSource{"operands", 1e-12, "A stored number that a command writes."};
constexpr SourceType kWorkSource{
    "multiplier", 0,
    "Each column of a busy multiplier, in each cycle. It is for fitting a measured current."};

std::uint64_t stored_bits(const Shape& shape) {
  return std::uint64_t{shape.width} * (shape.operands + shape.moduli + shape.exponents) +
         std::uint64_t{shape.reciprocal_bits} * shape.reciprocals;
}

std::uint32_t half_of(std::uint64_t word, std::uint32_t half) {
  return static_cast<std::uint32_t>(word >> 32 * half);
}

void set_half(std::uint64_t& word, std::uint32_t half, std::uint32_t value) {
  word ^= std::uint64_t{half_of(word, half) ^ value} << 32 * half;
}

}  // namespace

void FrontEnd::Settings::declare(ParameterBinder& binder) {
  binder.bind(
      arithmetic,
      {.name = "arithmetic",
       .unit = Unit::kChoice,
       .help = "Whether the host computes what no trace or fault would see, or the datapath "
               "is always stepped. Results and cycles are the same.",
       .choices = {"host", "stepped"}});
  registers.declare(binder);
}

FrontEnd::Type::Type(Kind of_design)
    : kind(std::move(of_design)),
      command{"COMMAND", 0x000, Rights::kReadWrite, "What to do.", {kTo, kA, kB, kC, kOperation}},
      datapath_area{"datapath_ge", kind.area},
      datapath_source{"datapath", kind.joules, "The registers and lines within the datapath."} {
  command.fields.back().values = kind.operations;
}

ComponentType FrontEnd::Type::declared() const {
  std::vector<Counter> counters{kBusyCycles, kCommands};
  counters.insert(counters.end(), kind.counters.begin(), kind.counters.end());
  counters.insert(counters.end(), {datapath_area, kArea});
  std::vector<SourceType> sources{datapath_source, kRegistersSource};
  if (kind.reports_work) sources.push_back(kWorkSource);
  return {.name = kind.name,
          .help = kind.help,
          .ports = {{"socket", PortKind::kTarget, "The registers."},
                    {"irq", PortKind::kInterruptOutput,
                     "High while INTERRUPT is set, and DONE or ERROR."}},
          .registers = {&command, &kStatus, &kControl, &kLength, &kExponentLength, &kMaxLength,
                        &kShift, &kGfShift, &kReciprocalShift, &kOperations, &kInverse, &kModulus,
                        &kExponent, &kReciprocal, &kOperands},
          .counters = std::move(counters),
          .power = unit_power(std::move(sources))};
}

FrontEnd::FrontEnd(const sc_core::sc_module_name& name, Environment environment,
                   const Settings& settings, const Type& type, std::unique_ptr<Design> design)
    : InterruptSource(name, std::move(environment), 0x2000, settings.registers),
      type_(type),
      design_(std::move(design)),
      shape_(design_->shape()),
      stepped_(settings.arithmetic == Arithmetic::kStepped) {
  Storage& storage = state_.storage;
  attach_guarded(type_.command, {.read = [this](std::uint32_t) { return state_.command; },
                                 .write = [this](const Write& write) { write_command(write); }});
  attach(kStatus, {.read =
                       [this](std::uint32_t) {
                         return state_.status | state_.storage.flags |
                                kBusy.of(state_.running ? 1 : 0);
                       },
                   .write = [this](const Write& write) { write_status(write); }});
  attach(kControl, stored_in(state_.control));
  attach_guarded(kLength, stored_in(storage.length));
  attach_guarded(kExponentLength, stored_in(storage.exponent_length));
  attach_guarded(kInverse,
                 {.read = [&storage](std::uint32_t half) { return half_of(storage.inverse, half); },
                  .write =
                      [&storage](const Write& write) {
                        set_half(storage.inverse, write.index,
                                 write.onto(half_of(storage.inverse, write.index)));
                      }});
  attach_facts();
  attach_numbers(kModulus, kModulusPlace, shape_.moduli);
  attach_numbers(kExponent, kExponentPlace, shape_.exponents);
  attach_numbers(kReciprocal, kReciprocalPlace, shape_.reciprocals);
  attach_numbers(kOperands, 0, shape_.operands);
  if (activity() == nullptr) return;
  unsigned bits = shape_.wires;
  for (const Part& part : shape_.parts) bits += part.bits;
  activity()->connect(datapath_source_, type_.datapath_source, bits);
  activity()->connect(registers_source_, kRegistersSource, shape_.operands * shape_.width);
  if (type_.kind.reports_work) activity()->connect(work_source_, kWorkSource, shape_.wires);
  activity()->catch_up = [this](std::uint64_t cycle) { trace_to(cycle); };
}

void FrontEnd::attach_facts() {
  attach(kMaxLength, {.read = [this](std::uint32_t) { return shape_.width; }});
  const auto attach_shift = [this](const Register& declared, unsigned Shifts::* which) {
    attach(declared, {.read = [this, which](std::uint32_t) {
             return design_->shifts(std::min(state_.storage.length, kWidest)).*which;
           }});
  };
  attach_shift(kShift, &Shifts::product);
  attach_shift(kGfShift, &Shifts::binary);
  attach_shift(kReciprocalShift, &Shifts::reciprocal);
  std::uint64_t known = 0;
  for (const NamedValue& operation : type_.kind.operations)
    known |= std::uint64_t{1} << operation.value;
  attach(kOperations, {.read = [known](std::uint32_t half) { return half_of(known, half); }});
}

void FrontEnd::attach_guarded(const Register& declared, Behaviour behaviour) {
  behaviour.write = [this, &declared, unguarded = std::move(behaviour.write)](const Write& write) {
    if (!state_.running) return unguarded(write);
    report({kWriteWhileBusy,
            fmt::format("a write to {} while it was busy; wait for DONE first", declared.name)});
  };
  attach(declared, std::move(behaviour));
}

void FrontEnd::attach_numbers(const Register& declared, Place first, unsigned count) {
  const std::uint32_t stride = declared.words / (first == 0 ? kMostOperands : kLanes);
  const auto holder = [this, first, count, stride](std::uint32_t index) -> std::uint64_t* {
    if (index / stride >= count || index % stride >= kWidestStored / 32) return nullptr;
    return &state_.storage.numbers[first + index / stride][index % stride / 2];
  };
  const auto read = [this, holder](std::uint32_t index) {
    const std::uint64_t* word = holder(index);
    return state_.running || word == nullptr ? 0 : half_of(*word, index % 2);
  };
  attach_guarded(declared, {.read = read, .write = [read, holder](const Write& write) {
                              if (std::uint64_t* word = holder(write.index))
                                set_half(*word, write.index % 2, write.onto(read(write.index)));
                            }});
}

void FrontEnd::write_command(const Write& write) {
  const std::uint32_t word = write.onto(state_.command);
  try {
    if (kOperation.in(write.mask) != 0)
      start({kOperation.in(word), kTo.in(word), kA.in(word), kB.in(word), kC.in(word)});
    state_.command = word;
  } catch (const Refusal& refusal) {
    report(refusal);
  }
}

void FrontEnd::write_status(const Write& write) {
  if (kDone.in(write.value) != 0) state_.status &= ~kDone.mask();
  if (kError.in(write.value) != 0) state_.status &= ~(kError.mask() | kCause.mask());
  if (kAlarm.in(write.value) != 0) state_.storage.flags &= ~kAlarm.mask();
}

void FrontEnd::report(const Refusal& refusal) {
  if (kError.in(state_.status) == 0) state_.status |= kError.mask() | kCause.of(refusal.mistake);
  if (!state_.first_refusal) state_.first_refusal = refusal.explanation;
}

void FrontEnd::start(const Command& command) {
  const auto known =
      std::ranges::find(type_.kind.operations, command.operation, &NamedValue::value);
  if (known == type_.kind.operations.end()) {
    throw Refusal{kBadCommand, fmt::format("the operation {}, which it lacks; see `tandem describe "
                                           "{}`",
                                           command.operation, type_.kind.name)};
  }
  require_operands(std::max({command.to, command.a, command.b}), 1, shape_.operands);
  check(command);

  state_.status &= ~kDone.mask();
  std::erase_if(state_.upsets,
                [this](const Upset& upset) { return !acts(upset, state_.now, ~std::uint64_t{0}); });
  Running& running =
      state_.running.emplace(Running{.command = command, .name = known->name, .start = state_.now});
  look_past(running, running.start);
  if (activity() != nullptr) activity()->set_doing(running.start, Activity::Doing::kWorking);
}

void FrontEnd::check(const Command& command) const {
  try {
    design_->check(state_.storage, command);
  } catch (const Refusal& refusal) {
    // The hardware has no check of what numbers hold, so it must not pass for a guard against
    // faults.
    if (!state_.storage.is_spoiled || refusal.mistake == kBadOperand ||
        refusal.mistake == kBadLength)
      throw;
  }
}

void FrontEnd::look_past(Running& running, std::uint64_t cycle) {
  while (!running.outcome || (!running.outcome->ends && running.outcome->end <= cycle)) {
    const std::uint64_t known = running.outcome ? running.outcome->end : running.start;
    running.outcome =
        work_out(running, known + std::max(kFirstLookCycles, known - running.start), nullptr);
    environment().note(running.name, known, running.outcome->end);
  }
}

std::shared_ptr<const FrontEnd::Outcome> FrontEnd::work_out(const Running& running,
                                                            std::uint64_t horizon,
                                                            const Run::Tracing* tracing) {
  auto outcome = std::make_shared<Outcome>(state_.storage);
  // The host may clear it meanwhile.
  outcome->storage.flags &= ~kAlarm.mask();
  Run run(outcome->storage, state_.upsets, {running.start, horizon, stepped_}, tracing);
  design_->execute(run, running.command);
  outcome->ends = !run.is_cut();
  outcome->end = outcome->ends ? run.now() : horizon;
  outcome->tally = std::move(run.tally());
  return outcome;
}

void FrontEnd::trace_to(std::uint64_t cycle) {
  if (!state_.running) return;
  Running& running = *state_.running;
  look_past(running, cycle);
  const std::uint64_t end = running.outcome->end;
  for (; running.traced < std::min(cycle, end); ++running.traced) {
    if (!running.window || running.traced >= running.window->end()) {
      auto window = std::make_shared<Window>(running.traced);
      window->energy.resize(std::min(kWindowCycles, end - running.traced));
      const Run::Tracing tracing{*window, registers_source_, datapath_source_, work_source_};
      work_out(running, window->end(), &tracing);
      running.window = std::move(window);
    }
    activity()->add(running.traced, running.window->energy[running.traced - running.window->first]);
    if (running.traced + 1 == end) activity()->set_doing(end, Activity::Doing::kIdle);
  }
}

void FrontEnd::advance_to(std::uint64_t cycle) {
  state_.now = std::max(state_.now, cycle);
  if (state_.running) look_past(*state_.running, state_.now);
  if (state_.running && state_.now >= state_.running->outcome->end) finish(*state_.running);
  if (!state_.running) state_.storage.settle(state_.upsets, state_.now);
}

void FrontEnd::finish(const Running& running) {
  const Outcome& outcome = *running.outcome;
  if (activity() != nullptr) trace_to(outcome.end);
  const std::uint32_t alarm = state_.storage.flags & kAlarm.mask();
  state_.storage = outcome.storage;
  state_.storage.flags |= alarm;
  state_.status |= kDone.mask();
  for (const auto& [name, amount] : outcome.tally) state_.tally[name] += amount;
  state_.tally[kBusyCycles.name] += outcome.end - running.start;
  ++state_.tally[kCommands.name];
  state_.running.reset();
}

std::vector<std::pair<Upsettable::Part, Place>> FrontEnd::placed_parts() const {
  std::vector<std::pair<Part, Place>> all;
  all.reserve(shape_.parts.size() + kDatapathPlace);
  for (const Part& part : shape_.parts)
    all.emplace_back(part, kDatapathPlace + static_cast<Place>(all.size()));
  const auto add = [&](std::string_view name, Place first, unsigned count, unsigned bits) {
    for (unsigned i = 0; i < count; ++i)
      all.emplace_back(Part{fmt::format("{}{}", name, i), bits}, first + i);
  };
  add("operand", 0, shape_.operands, shape_.width);
  add("modulus", kModulusPlace, shape_.moduli, shape_.width);
  add("exponent", kExponentPlace, shape_.exponents, shape_.width);
  add("reciprocal", kReciprocalPlace, shape_.reciprocals, shape_.reciprocal_bits);
  return all;
}

std::vector<Upsettable::Part> FrontEnd::parts() const {
  std::vector<Part> all;
  for (auto& [part, place] : placed_parts()) all.push_back(std::move(part));
  return all;
}

void FrontEnd::upset(Upset upset) {
  catch_up();
  upset.part = placed_parts().at(upset.part).second;
  upset.cycle = std::max(upset.cycle, state_.now);
  if (upset.part < kDatapathPlace && upset.cycle < state_.storage.unsettled)
    state_.storage.suffer(upset);
  const std::uint64_t cycle = upset.cycle;
  state_.upsets.push_back(std::move(upset));
  if (!state_.running || cycle >= state_.running->outcome->end) return;
  state_.running->outcome = work_out(*state_.running, state_.running->outcome->end, nullptr);
  state_.running->window.reset();
  changed(sc_core::SC_ZERO_TIME);
}

bool FrontEnd::interrupting() const {
  return kInterrupt.in(state_.control) != 0 &&
         (state_.status & (kDone.mask() | kError.mask())) != 0;
}

std::optional<std::uint64_t> FrontEnd::deadline() const {
  if (!state_.running || kInterrupt.in(state_.control) == 0 || interrupting()) return std::nullopt;
  return state_.running->outcome->end;
}

std::optional<SteadyRead> FrontEnd::steady_read(std::uint64_t offset) {
  // No read has a side effect, but an upset may change a stored number.
  if (offset >= kModulus.offset && !state_.upsets.empty()) return std::nullopt;
  if (!state_.running) return SteadyRead{};
  return steady_until(state_.running->outcome->end);
}

Counts FrontEnd::counts() {
  catch_up();
  Tally tally = state_.tally;
  tally.insert(shape_.fixed_counts.begin(), shape_.fixed_counts.end());
  const std::uint64_t unfinished = state_.running ? state_.now - state_.running->start : 0;
  Counts counts{{kBusyCycles, tally[kBusyCycles.name] + unfinished},
                {kCommands, tally[kCommands.name]}};
  for (const Counter& counter : type_.kind.counters)
    counts.emplace_back(counter, tally[counter.name]);
  counts.emplace_back(type_.datapath_area, shape_.datapath_ge);
  counts.emplace_back(kArea, shape_.datapath_ge + register_ge(stored_bits(shape_)));
  return counts;
}

std::optional<std::string> FrontEnd::warning() const {
  if (state_.first_refusal) return "refused " + *state_.first_refusal;
  return std::nullopt;
}

std::optional<std::string> FrontEnd::warning_after_halt(bool asleep) const {
  if (state_.first_refusal || (!state_.running && !(asleep && interrupting()))) return warning();
  return "had a command that the firmware halted without; to wait for it, set INTERRUPT in CONTROL "
         "(pk_enable_interrupt), give it an `irq` and enable that line (intc_enable)";
}

void FrontEnd::load(const std::any& state) {
  state_ = std::any_cast<const State&>(state);
  changed(sc_core::SC_ZERO_TIME);
}

}  // namespace tandem::pk
