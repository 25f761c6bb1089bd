#include "models/dsp/mac2424/mac2424.hpp"

#include <algorithm>

#include "models/base/component_type.hpp"
#include "models/base/gates.hpp"
#include "models/dsp/mac2424/registers.hpp"

namespace tandem {

using namespace mac2424;
using Verb = Order::Verb;

namespace {

/// How long the port waits for a stored program.
constexpr std::uint64_t kPatienceCycles = 1 << 16;
/// Far enough to pay for the copy that looks ahead.
constexpr std::uint64_t kLookAheadCycles = 1 << 14;

constexpr Counter kBusyCycles{"busy_cycles", "Cycles in which an instruction was running."};
constexpr Counter kInstructions{
    "instructions", "Instructions, also those refused for another cause than WHILE_BUSY."};
constexpr Counter kIssued{"issued_instructions", "Those of them that came from the host."};
constexpr Counter kArea{kAreaCounter,
                        "Derived: a 24 x 24 array multiplier, a 52-bit adder and shifter, two "
                        "address adders and the registers. The memories and the sequencer are "
                        "left out."};

std::uint64_t area() {
  constexpr std::uint64_t kProductBits = std::uint64_t{24} * 24;
  // A full adder is two XORs and three ANDs, and a two-way switch is three ANDs.
  constexpr std::uint64_t kAdders = kProductBits - 24 + 52 + std::uint64_t{2} * 16;
  constexpr std::uint64_t kSwitches = std::uint64_t{6} * 52;
  constexpr std::uint64_t kFlipFlops = 2 * 52 + 9 * 24 + 3 * kPointerCount * 16 + 2 * 4;
  return Gates{.ands = kProductBits + 3 * (kAdders + kSwitches),
               .xors = 2 * kAdders,
               .flip_flops = kFlipFlops}
      .equivalents();
}

const Declaration<Mac2424> kMac2424({
    .name = "dsp.mac2424",
    .help = "A MAC2424-style fixed-point DSP unit: 24 or 16 bits, two accumulators and two data "
            "memories. It takes instructions from a host, or runs a stored program.",
    .ports = {{"socket", PortKind::kTarget, "The registers."},
              {"irq", PortKind::kInterruptOutput,
               "High while INTERRUPT is set, and DONE or ERROR."},
              {"coprocessor", PortKind::kCoprocessor,
               "Takes its owner's CDP, MCR and MRC on p4 and p5, or custom-0 and custom-1."}},
    .registers = {&kStatus, &kControl, &kInstruction, &kProgramAddress, &kProgramData,
                  &kFailedInstruction, &kFailedAddress, &kPlaces},
    .instructions = &instruction_set(),
    .counters = {kBusyCycles, kInstructions, kIssued, kArea},
    .power = Tracer::power(),
});

}  // namespace

void Mac2424::Settings::declare(ParameterBinder& binder) {
  binder.bind(data_words, {.name = "data_words",
                           .help = "The size of X memory, and of Y memory.",
                           .minimum = 1,
                           .maximum = 32768});
  binder.bind(program_words, {.name = "program_words",
                              .help = "The size of the program memory.",
                              .minimum = 1,
                              .maximum = 32768});
  registers.declare(binder);
}

Mac2424::Mac2424(const sc_core::sc_module_name& name, Environment environment,
                 const Settings& settings)
    : InterruptSource(name, std::move(environment), 0x400, settings.registers),
      state_{.sequencer = {checked(settings).program_words, settings.data_words}} {
  decoded_.fill(decode(0));
  attach_registers();
  if (Activity* activity = this->environment().activity) {
    tracer_.emplace(*activity);
    // A cycle that has only begun may yet see an ABORT.
    activity->catch_up = [this](std::uint64_t end) { advance_to(std::min(end, clock().cycle())); };
  }
}

void Mac2424::attach_registers() {
  attach(kStatus, {.read = [this](std::uint32_t) { return status(); },
                   .write =
                       [this](const Write& write) {
                         if (kDone.in(write.value) != 0) state_.done = false;
                         if (kError.in(write.value) != 0) state_.error.reset();
                       }});
  attach(kControl,
         {.read = [this](std::uint32_t) { return kInterrupt.of(state_.interrupts ? 1 : 0); },
          .write = [this](const Write& write) { write_control(write); }});
  attach(kInstruction,
         taking([this](std::uint32_t, std::uint32_t word) { obey(Order::issue(word), 0); }));
  attach(kProgramAddress, stored_in(state_.program_address));
  attach(kProgramData, taking([this](std::uint32_t, std::uint32_t word) { write_program(word); }));
  attach(kFailedInstruction,
         {.read = [this](std::uint32_t) { return state_.error ? state_.error->failure.word : 0; }});
  attach(kFailedAddress, {.read = [this](std::uint32_t) {
           return state_.error ? state_.error->failure.address.value_or(~0U) : 0;
         }});

  Behaviour places =
      taking([this](std::uint32_t place, std::uint32_t word) { obey(Order::put(place), word); });
  places.read = [this](std::uint32_t place) { return preview(place); };
  places.after_read = [this](const Read& read) {
    if ((read.mask & 1) != 0) state_.gotten = obey(Order::get(read.index), 0);
  };
  places.latched = [this](std::uint32_t) { return state_.gotten; };
  attach(kPlaces, std::move(places));
}

Peripheral::Behaviour Mac2424::taking(std::function<void(std::uint32_t, std::uint32_t)> act) {
  return {.write = [this, act = std::move(act)](const Write& write) {
    state_.written = write.onto(state_.written);
    if (write.mask >> 31 != 0) act(write.index, state_.written);
  }};
}

std::uint32_t Mac2424::status() const {
  return kBusy.of(state_.started ? 1 : 0) | kDone.of(state_.done ? 1 : 0) |
         (state_.error ? kError.mask() | kCause.of(state_.error->failure.cause()) : 0);
}

void Mac2424::write_control(const Write& write) {
  if (kInterrupt.in(write.mask) != 0) state_.interrupts = kInterrupt.in(write.value) != 0;
  if (kAbort.in(write.value) == 0 || !state_.started) return;
  state_.sequencer.abort();
  end_program(state_.now);
}

void Mac2424::write_program(std::uint32_t word) {
  const Refusal refusal =
      state_.started ? Refusal::kBusy : state_.sequencer.store(state_.program_address, word);
  if (refusal != Refusal::kNone)
    report({.refusal = refusal, .word = word, .address = state_.program_address});
  // Also after a refusal, or the words that follow would make another program.
  ++state_.program_address;
}

std::uint32_t Mac2424::preview(std::uint32_t place) {
  if (state_.started) return 0;
  Datapath& datapath = state_.sequencer.datapath;
  const Registers before = datapath.registers;
  const bool refused = decode(Order::get(place).word).run(datapath) != Refusal::kNone;
  const std::uint32_t value = refused ? 0 : data();
  datapath.registers = before;
  return value;
}

Operation& Mac2424::cached(std::uint32_t word) {
  constexpr std::uint32_t kGoldenRatio = 0x9E37'79B1;
  return decoded_[word * kGoldenRatio >> (32 - std::countr_zero(decoded_.size()))];
}

std::uint32_t Mac2424::obey(Order order, std::uint32_t operand) {
  Refusal refusal = Refusal::kBusy;
  if (!state_.started) {
    Operation& operation = cached(order.word);
    if (operation.word != order.word) operation = decode(order.word);
    if (order.verb == Verb::kPut) {
      if (tracer_) tracer_->put(state_.now, data(), operand);
      data() = operand;
    }
    ++state_.issued;
    refusal = tracer_ ? issue_traced(operation, *tracer_) : issue(operation);
  }
  if (refusal == Refusal::kNone) return data();
  report({.refusal = refusal, .word = order.word});
  return 0;
}

Refusal Mac2424::issue(const Operation& operation) {
  if (!operation.steers()) return operation.run(state_.sequencer.datapath);
  if (operation.opcode != Opcode::kCall) return Refusal::kOnlyStored;
  const Refusal refusal = state_.sequencer.start(operation, state_.now);
  if (refusal != Refusal::kNone) return refusal;
  state_.started = state_.now;
  state_.done = false;
  return refusal;
}

Refusal Mac2424::issue_traced(const Operation& operation, Tracer& tracer) {
  Datapath& datapath = state_.sequencer.datapath;
  tracer.before(datapath, operation);
  const Refusal refusal = issue(operation);
  tracer.after(datapath, operation, state_.now, refusal != Refusal::kNone);
  environment().activity->set_doing(state_.now, Activity::Doing::kWorking);
  if (!state_.started) environment().activity->set_doing(state_.now + 1, Activity::Doing::kIdle);
  return refusal;
}

Coprocessor::QuickReply Mac2424::execute_quickly(std::uint32_t instruction, std::uint32_t operand) {
  if (!quick_encoding_ || state_.started) return {};
  const Order order = order_from(*quick_encoding_, instruction, operand);
  const Operation& operation = cached(order.word);
  if (operation.word != order.word || operation.steers()) return {};
  if (order.verb == Verb::kPut) data() = operand;
  // What is not ours has the word 0, and is refused too.
  if (operation.run(state_.sequencer.datapath) != Refusal::kNone) return {};
  ++state_.issued;
  return {.value = data(), .done = 1};
}

class Mac2424::Run final : public Batch {
 public:
  Run(State& state, std::vector<Operation> operations)
      : state_(state), operations_(std::move(operations)) {}

  std::size_t run(std::size_t first, std::size_t count) override {
    if (state_.started) return 0;
    const std::size_t done =
        count -
        operations_[first].run(state_.sequencer.datapath, static_cast<std::uint32_t>(count)).left;
    state_.issued += done;
    return done;
  }

 private:
  State& state_;
  std::vector<Operation> operations_;
};

std::unique_ptr<Coprocessor::Batch> Mac2424::prepare(Encoding encoding, const Host& host,
                                                     std::span<const std::uint32_t> instructions) {
  if (tracer_ || host.clock().hertz() != clock().hertz()) return nullptr;
  std::vector<Operation> operations;
  operations.reserve(instructions.size());
  for (const std::uint32_t instruction : instructions) {
    const Operation operation = decode(order_from(encoding, instruction, 0).word);
    operations.push_back(operation.steers() ? decode(0) : operation);
  }
  return std::make_unique<Run>(state_, std::move(operations));
}

Coprocessor::Reply Mac2424::execute(const Request& request) {
  const Order order = order_from(request.encoding, request.instruction, request.operand);
  if (order.verb == Verb::kNotOurs) return {.undefined = true};
  const Clock& host = request.host->clock();
  const bool in_step = host.hertz() == clock().hertz();
  if (in_step && !tracer_) quick_encoding_ = request.encoding;
  const auto first_edge = [in_step](const Clock& of, std::uint64_t cycle, const Clock& in) {
    return in_step ? cycle : in.cycles_covering(of.duration(cycle));
  };

  std::uint64_t begin = first_edge(host, request.cycle, clock());
  if (state_.started) {
    const std::uint64_t latest = begin + kPatienceCycles;
    // Nothing but this host reaches the unit, so the program can run ahead of the kernel.
    run_program_to(latest);
    begin = std::clamp(state_.sequencer.cycle(), begin, latest);
  }
  if (state_.interrupts) request.host->synchronise_at(first_edge(clock(), begin + 1, host) - 1);
  advance_to(begin);
  const std::uint32_t value = obey(order, request.operand);
  if (state_.interrupts) changed(clock().until(begin));
  // The host's instruction ends when the unit's has.
  const std::uint64_t end = first_edge(clock(), begin + 1, host);
  return Reply{.value = value, .stall_cycles = static_cast<std::uint32_t>(end - 1 - request.cycle)};
}

void Mac2424::run_program_to(std::uint64_t cycle) {
  Sequencer& sequencer = state_.sequencer;
  if (ahead_ && ahead_->cycle() <= cycle) {
    if (!tracer_ && ahead_->cycle() > sequencer.cycle()) sequencer = std::move(*ahead_);
    ahead_.reset();
  }
  if (tracer_) return tracer_->run_to(sequencer, cycle);
  sequencer.run_to(cycle);
}

void Mac2424::advance_to(std::uint64_t cycle) {
  state_.now = std::max(state_.now, cycle);
  if (!state_.started) return;
  run_program_to(state_.now);
  const Sequencer& sequencer = state_.sequencer;
  if (sequencer.running() || state_.now < sequencer.cycle()) return;
  end_program(sequencer.cycle());
  state_.done = true;
  if (const auto& failure = sequencer.failure()) report(*failure);
}

void Mac2424::end_program(std::uint64_t cycle) {
  const std::uint64_t start = std::exchange(state_.started, std::nullopt).value_or(cycle);
  environment().note("program", start, cycle);
  const std::uint64_t end = std::max(cycle, start + 1);
  state_.program_cycles += end - (start + 1);
  if (tracer_) environment().activity->set_doing(end, Activity::Doing::kIdle);
  ahead_.reset();
}

void Mac2424::report(const Failure& failure) {
  if (!state_.error) state_.error = Error{failure, failure.explain(state_.sequencer.datapath)};
}

bool Mac2424::interrupting() const { return state_.interrupts && (state_.done || state_.error); }

std::optional<std::uint64_t> Mac2424::deadline() const {
  if (!state_.started || !state_.interrupts || interrupting()) return std::nullopt;
  // If it is still running there, it may yet end, so the chip has not halted.
  return busy_until();
}

std::uint64_t Mac2424::busy_until() const {
  if (!state_.sequencer.running()) return state_.sequencer.cycle();
  if (!ahead_) {
    ahead_ = state_.sequencer;
    ahead_->run_to(state_.sequencer.cycle() + kLookAheadCycles);
  }
  return ahead_->cycle();
}

std::optional<SteadyRead> Mac2424::steady_read(std::uint64_t offset) {
  if (offset != kStatus.offset) return std::nullopt;
  return steady_until(state_.started ? std::optional(busy_until()) : std::nullopt);
}

Counts Mac2424::counts() {
  catch_up();
  const std::uint64_t unfinished =
      state_.started ? std::max(state_.now, *state_.started + 1) - (*state_.started + 1) : 0;
  return {{kBusyCycles, state_.issued + state_.program_cycles + unfinished},
          {kInstructions, state_.issued + state_.sequencer.instructions()},
          {kIssued, state_.issued},
          {kArea, area()}};
}

std::optional<std::string> Mac2424::warning() const {
  return state_.error ? std::optional(state_.error->explanation) : std::nullopt;
}

void Mac2424::load(const std::any& state) {
  state_ = std::any_cast<const State&>(state);
  ahead_.reset();
  changed(sc_core::SC_ZERO_TIME);
}

}  // namespace tandem
