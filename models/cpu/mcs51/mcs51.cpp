#include "models/cpu/mcs51/mcs51.hpp"

#include <algorithm>
#include <array>

#include "models/base/component_type.hpp"

#include "models/cpu/mcs51/isa.hpp"

namespace tandem {

using namespace mcs51;

namespace {

const Declaration<Mcs51> kMcs51({
    .name = "cpu.mcs51",
    .help = "An 8051 as the 8052 has it: 256 bytes of RAM, four ports, three timers, a serial port "
            "that feeds the console and receives from a script, and idle mode.",
    .ports = {{"socket", PortKind::kCore, "Fetches, MOVC and MOVX."},
              {"irq", PortKind::kCoreInterrupt, "Asserts INT0; active high."},
              {"fiq", PortKind::kCoreInterrupt, "Asserts INT1; active high."}},
    .counters = Core::counters(),
    .power = core_power(8),
});

/// The core's lines are its two inputs, then the sources by their bits of IE, then a poll's end.
/// An input only says what to listen to: its request comes through its source.
constexpr unsigned kSourceShift = 2;
constexpr std::uint32_t kPollEnds = 1U << 8;

std::uint8_t sources_in(std::uint32_t lines) { return lines >> kSourceShift & sources::kAll; }

/// The machine cycles of the LCALL that enters a handler.
constexpr std::uint32_t kEntryCycles = 2;

/// As much of a Machine as it takes to look at the state the way the semantics do.
struct Viewer {
  using Word = std::uint32_t;

  const CoreState& state;

  static Word constant(Word value) { return value; }
  Word get(Slot slot) const { return state.slots[slot]; }
  Word get_byte(Word index) const { return state.bytes[index]; }
};

/// The same, to change it.
struct Editor {
  using Word = std::uint32_t;

  CoreState& state;

  static Word constant(Word value) { return value; }
  void set(Slot slot, Word value) { state.slots[slot] = value; }
  void set_byte(Word index, Word value) { state.bytes[index] = static_cast<std::uint8_t>(value); }
};

}  // namespace

void Mcs51::Settings::declare(ParameterBinder& binder) {
  binder.bind(clocks_per_machine_cycle,
              {.name = "clocks_per_machine_cycle",
               .unit = Unit::kCycles,
               .help = "Instructions, timers and baud rates all scale with it.",
               .minimum = 1,
               .maximum = 64});
  binder.bind(code_base, {.name = "code_base",
                          .unit = Unit::kAddress,
                          .help = "Where code address 0 lies on the bus; a multiple of 4 KiB. "
                                  "XDATA starts at bus address 0.",
                          .maximum = 0xFFFF'0000,
                          .alignment = DirectMemory::kPageBytes});
  dummies.declare(binder);
}

Mcs51::Mcs51(const sc_core::sc_module_name& name, Environment environment, const Settings& settings)
    : Core(name, std::move(environment), {.dummies = settings.dummies}, checked(settings).code_base,
           /*word_bits=*/8, settings.clocks_per_machine_cycle),
      clocks_per_machine_cycle_(settings.clocks_per_machine_cycle) {
  use(Isa{.clocks_per_machine_cycle = clocks_per_machine_cycle_, .code_base = code_base()});
  auto& bytes = state().bytes;
  bytes[index_of(sfr::kSp)] = 7;
  bytes[index_of(sfr::kP0)] = bytes[index_of(sfr::kP2)] = 0xFF;
}

std::uint32_t Mcs51::address_of(std::uint32_t location) const { return Isa::address(location); }

std::span<std::uint8_t> Mcs51::internal_ram() { return std::span(state().bytes).first(kRamBytes); }

StackPosition Mcs51::stack() const { return {.pointer = Isa::stack_pointer(state()), .stack = 0}; }

CallFrame Mcs51::call_frame() const {
  // An interrupt is a call like any other, on the same stack.
  const Viewer viewer{state()};
  return {.return_address = return_address(viewer), .entry = {.pointer = stack().pointer + 2}};
}

std::vector<std::pair<std::string, std::uint32_t>> Mcs51::registers() const {
  const Viewer viewer{state()};
  std::vector<std::pair<std::string, std::uint32_t>> all{{"a", get_sfr(viewer, sfr::kAcc)},
                                                         {"b", get_sfr(viewer, sfr::kB)},
                                                         {"psw", status(viewer)},
                                                         {"sp", get_sfr(viewer, sfr::kSp)},
                                                         {"dptr", data_pointer(viewer)}};
  for (const char digit : std::string_view("01234567"))
    all.emplace_back(std::string{'r', digit}, get_register(viewer, digit - '0'));
  all.emplace_back("pc", pc());
  return all;
}

void Mcs51::write_named(std::size_t index, std::uint32_t value) {
  enum Index : std::uint8_t { kA, kB, kPsw, kSp, kDptr, kR0 };
  constexpr std::size_t kPc = kR0 + 8;
  Editor editor{state()};
  switch (index) {
    case kA: return set_sfr(editor, sfr::kAcc, value);
    case kB: return set_sfr(editor, sfr::kB, value);
    case kPsw: return set_status(editor, value);
    case kSp: return set_sfr(editor, sfr::kSp, value);
    case kDptr: set_sfr(editor, sfr::kDpl, value); return set_sfr(editor, sfr::kDph, value >> 8);
    case kPc: return start_at(value);
    default:
      return editor.set_byte(state().slots[kBank] + static_cast<std::uint32_t>(index - kR0), value);
  }
}

Devices& Mcs51::devices() {
  own_.devices.advance_to(machine_cycles());
  return own_.devices;
}

const Devices& Mcs51::devices_to_read(std::uint8_t address, std::uint32_t machine_cycles_ago) {
  own_.devices.refresh(address, machine_cycles() - machine_cycles_ago);
  return own_.devices;
}

void Mcs51::write_register(std::uint8_t address, std::uint8_t value) {
  if (address == sfr::kP1)
    on_change(own_.devices.latch(address), value, clock().duration(state().cycles));
  devices().write(address, value);
  if (address == sfr::kIe || address == sfr::kIp) hold_interrupts();
  state().asleep = own_.devices.is_idle() || own_.devices.is_powered_down();
  if (const auto byte = own_.devices.take_output()) helpers::print(*this, *byte, 0);
}

void Mcs51::receive(std::string_view bytes) {
  devices().queue_input(bytes);
  own_.poll.until = 0;  // RI may now rise before the flag that the poll counts on.
}

std::optional<std::uint8_t> Mcs51::take_input() {
  memory().set_polls({});  // A loop that calls the host is not idle.
  return devices().take_input();
}

void Mcs51::end_interrupt() {
  own_.devices.leave_interrupt();
  hold_interrupts();
}

void Mcs51::hold_interrupts() {
  // The instruction that asks has not been counted yet, and one more follows it.
  own_.held_until = state().instructions + 2;
}

void Mcs51::poll() {
  const std::uint64_t cycle = state().cycles - dummy_cycles();
  const Poll last = std::exchange(own_.poll, {.instruction = state().instructions, .cycle = cycle});
  if (last.instruction != state().instructions - 1) return;
  const std::uint64_t turn = cycle - last.cycle;
  spin(static_cast<std::uint32_t>(turn));
  own_.poll.skipping = true;
  // A turn tests the bit as it ends.
  if (const auto flag = own_.devices.next_flag())
    own_.poll.until = *flag * clocks_per_machine_cycle_ - turn;
}

void Mcs51::miss_ri(std::uint32_t next) {
  // SDCC turns `while (!RI); RI = 0;` into a JBC and an SJMP back to it. Those run for real until
  // only a script can end them, and from then on count as a poll.
  constexpr std::array<std::uint8_t, 2> kJumpBack{0x80, 0xFB};
  constexpr std::uint32_t kCyclesOfEither = 2;
  if (own_.devices.accepted() != 0 || own_.devices.next_flag()) return;
  std::array<std::uint8_t, 2> following{};
  memory().peek(code_base() + next, following);
  if (following != kJumpBack) return;
  own_.poll = {.skipping = true};
  spin(kCyclesOfEither * clocks_per_machine_cycle_);
}

void Mcs51::notice(std::uint32_t lines) {
  const std::uint64_t changed = state().lines.since(state().cycles);
  const std::uint64_t sampled =
      (changed + clocks_per_machine_cycle_ - 1) / clocks_per_machine_cycle_;
  own_.devices.advance_to(std::min(sampled, machine_cycles()));
  own_.devices.drive((lines & kIrqLine) != 0, (lines & kFiqLine) != 0, sampled);
  own_.lines = lines;
  own_.poll.until = 0;
}

std::uint32_t Mcs51::requests(std::uint32_t lines) {
  if (lines != own_.lines) notice(lines);
  const Poll& poll = own_.poll;
  const bool ends = poll.skipping && poll.until && *poll.until <= state().cycles;
  const bool listens = own_.devices.accepted() != 0 && state().instructions >= own_.held_until;
  return (ends ? kPollEnds : 0) | (listens ? std::uint32_t{devices().due()} << kSourceShift : 0);
}

std::optional<std::uint64_t> Mcs51::own_deadline(std::uint32_t lines) const {
  // What an input's change leads to is known only once the devices have seen it.
  if (state().lines.at(state().cycles) != own_.lines) return state().cycles;
  std::optional<std::uint64_t> deadline = own_.poll.skipping ? own_.poll.until : std::nullopt;
  const std::uint8_t awaited = sources_in(lines) & own_.devices.accepted();
  if (const auto due = awaited != 0 ? own_.devices.next_due(awaited) : std::nullopt) {
    const std::uint64_t cycle = *due * clocks_per_machine_cycle_;
    deadline = std::min(cycle, deadline.value_or(cycle));
  }
  return deadline;
}

std::uint32_t Mcs51::accepted_lines() const {
  const std::uint32_t accepted = own_.devices.accepted();
  const std::uint32_t ends_poll = own_.poll.skipping ? kPollEnds : 0;
  // An input is also the gate of a timer, and timer 1 may clock the serial port.
  constexpr std::uint32_t kBehindIrq = sources::kInt0 | sources::kTimer0;
  constexpr std::uint32_t kBehindFiq = sources::kInt1 | sources::kTimer1 | sources::kSerial;
  return accepted << kSourceShift | ends_poll |
         (ends_poll != 0 || (accepted & kBehindIrq) != 0 ? kIrqLine : 0) |
         (ends_poll != 0 || (accepted & kBehindFiq) != 0 ? kFiqLine : 0);
}

void Mcs51::take_interrupt(std::uint32_t lines) {
  own_.poll = {};
  if (sources_in(lines) == 0) return;
  const std::uint16_t vector = own_.devices.enter_interrupt(sources_in(lines));
  auto& bytes = state().bytes;
  std::uint8_t& top = bytes[index_of(sfr::kSp)];
  for (const std::uint32_t byte : {pc(), pc() >> 8}) bytes[++top] = static_cast<std::uint8_t>(byte);
  state().cycles += std::uint64_t{kEntryCycles} * clocks_per_machine_cycle_;
  engine().enter(vector);
}

void Mcs51::load(const std::any& state) {
  const auto& [core, own] = std::any_cast<const std::pair<std::any, Own>&>(state);
  Core::load(core);
  own_ = own;
}

}  // namespace tandem
