#include "models/dsp/mac2424/tracer.hpp"

#include "models/dsp/mac2424/places.hpp"

namespace tandem::mac2424 {
namespace {

constexpr SourceType kInstruction{"instruction", 1e-12, "The word of the running instruction."};
constexpr SourceType kMultiplier{"multiplier", 4e-12, "The multiplier's two factors."};
constexpr SourceType kAdder{"adder", 1e-12, "The two inputs of the adder and shifter."};
constexpr SourceType kRegisters{"registers", 1e-12,
                                "The accumulators, R0 to R7, DATA, MODE and FLAGS."};
constexpr SourceType kPointerRegisters{"pointers", 1e-12, "The pointers, steps and modulos."};
constexpr SourceType kMemoryLines{"memory_lines", 2e-12,
                                  "The address and data lines of X memory, and of Y memory."};
constexpr SourceType kMemoryCells{"memory_cells", 1e-12, "A word of X or Y that is written."};

constexpr unsigned kInstructionBits = 32;

/// The hardware is as wide in the narrow mode, where a sign fills the rest.
constexpr std::uint64_t lines(std::int64_t value, unsigned bits) {
  return static_cast<std::uint64_t>(value) & ((std::uint64_t{1} << bits) - 1);
}

constexpr bool uses_adder(Opcode opcode) {
  return opcode >= Opcode::kLoad && opcode <= Opcode::kLimit;
}

/// A word that has never been used is zero.
std::uint32_t word_at(const Datapath& datapath, const Registers& pointing, Kind kind) {
  const std::uint32_t address = pointing.pointer(pointer_of(kind));
  return address < datapath.memory.size() ? datapath.memory[address][memory_of(kind)] : 0;
}

template <Width kWidth, Kind kKind>
std::int64_t read_as(Datapath& datapath, const Operand& operand) {
  if constexpr (kKind == Kind::kAbsent || kKind == Kind::kNumber) {
    return 0;
  } else {
    if (is_memory(kKind) && word_at(datapath, datapath.registers, kKind) == 0) return 0;
    return Access<kWidth, kKind, true>(datapath, operand).read();
  }
}

std::int64_t read(Datapath& datapath, const Operand& operand) {
  static constexpr auto kByKind =
      []<std::uint8_t... kKind>(std::integer_sequence<std::uint8_t, kKind...>) {
        return std::array{
            std::array{read_as<kWide, Kind{kKind}>, read_as<kNarrowWidth, Kind{kKind}>}...};
      }(std::make_integer_sequence<std::uint8_t, static_cast<std::uint8_t>(Kind::kAtY1) + 1>());
  return kByKind.at(static_cast<std::size_t>(operand.kind))
      .at(datapath.registers.has(kNarrow) ? 1 : 0)(datapath, operand);
}

}  // namespace

PowerType Tracer::power() {
  return unit_power({kInstruction, kMultiplier, kAdder, kRegisters, kPointerRegisters, kMemoryLines,
                     kMemoryCells});
}

Tracer::Tracer(Activity& activity) : activity_(activity) {
  activity.connect(instruction_, kInstruction, kInstructionBits);
  for (Source& each : factors_) activity.connect(each, kMultiplier, kWide.word);
  for (Source& each : terms_) activity.connect(each, kAdder, kWide.accumulator);
  activity.connect(registers_, kRegisters, 2 * kWide.accumulator);
  activity.connect(pointers_, kPointerRegisters, 2 * kControlBits);
  for (Memory& each : memories_) {
    activity.connect(each.address, kMemoryLines, kControlBits);
    activity.connect(each.data, kMemoryLines, kWide.word);
  }
  activity.connect(memory_cells_, kMemoryCells, kWide.word);
}

void Tracer::before(Datapath& datapath, const Operation& operation) {
  old_ = datapath.registers;
  s_ = operation.s.kind == Kind::kNumber ? operation.number : read(datapath, operation.s);
  t_ = multiplies(operation.opcode) ? read(datapath, operation.t) : 0;
  if (is_memory(operation.t.kind)) old_target_ = word_at(datapath, old_, operation.t.kind);
  // Reading an accumulator may have set OVERFLOW.
  datapath.registers.cells[kFlags] = old_.cells[kFlags];
}

void Tracer::after(const Datapath& datapath, const Operation& operation, std::uint64_t cycle,
                   bool refused) {
  Femtojoules energy = instruction_.drive(operation.word);
  if (!refused) {
    energy += drive_arithmetic(operation) + access_memories(datapath, operation) +
              write_registers(datapath.registers, operation);
  }
  activity_.add(cycle, energy);
}

Femtojoules Tracer::drive_arithmetic(const Operation& operation) {
  const Opcode opcode = operation.opcode;
  if (!uses_adder(opcode)) return 0;
  Femtojoules energy = 0;
  std::int64_t term = aligned(old_, opcode, old_.width().word, s_);
  if (multiplies(opcode)) {
    energy = factors_[0].drive(lines(s_, kWide.word)) + factors_[1].drive(lines(t_, kWide.word));
    term = product(old_, s_, t_);
  } else if (operation.s.kind == Kind::kAccumulator && takes_whole_accumulators(opcode)) {
    term = old_.accumulators[operation.s.place];
  }
  const bool from_zero = opcode == Opcode::kLoad || opcode == Opcode::kMul;
  const std::int64_t accumulator = from_zero ? 0 : old_.accumulators[operation.accumulator];
  return energy + terms_[0].drive(lines(accumulator, kWide.accumulator)) +
         terms_[1].drive(lines(term, kWide.accumulator));
}

Femtojoules Tracer::access_memories(const Datapath& datapath, const Operation& operation) {
  Femtojoules energy = 0;
  for (const Operand* operand : {&operation.s, &operation.t}) {
    const Kind kind = operand->kind;
    if (!is_memory(kind)) continue;
    // The two operands never share a memory, so what was read is still there.
    const std::uint64_t word = lines(word_at(datapath, old_, kind), kWide.word);
    Memory& memory = memories_.at(memory_of(kind));
    energy += memory.address.drive(old_.pointer(pointer_of(kind))) + memory.data.drive(word);
    if (operand == &operation.t && operation.opcode == Opcode::kMove)
      energy += memory_cells_.overwrite(lines(old_target_, kWide.word), word);
  }
  return energy;
}

Femtojoules Tracer::write_registers(const Registers& now, const Operation& operation) const {
  Femtojoules energy = 0;
  // A destination counts even if it keeps its value, for a source that leaks its weight.
  const auto compare = [&energy](const Source& source, unsigned bits, std::int64_t old,
                                 std::int64_t value, bool is_destination) {
    if (is_destination || old != value)
      energy += source.overwrite(lines(old, bits), lines(value, bits));
  };
  const bool moves = operation.opcode == Opcode::kMove;
  const unsigned target = moves ? operation.t.place : unsigned{kPlaceCount};
  const bool computes = uses_adder(operation.opcode) && operation.opcode != Opcode::kCompare;

  for (unsigned each = 0; each < now.accumulators.size(); ++each) {
    compare(
        registers_, kWide.accumulator, old_.accumulators[each], now.accumulators[each],
        computes ? each == operation.accumulator : target < kDataRegisters && each == target % 2);
  }
  compare(registers_, kControlBits, old_.flags(), now.flags(), target == kFlags);
  for (unsigned place = kPointers; place < kSteps; ++place)
    compare(pointers_, kControlBits, old_.cells[place], now.cells[place], target == place);
  // The other registers change only by a MOVE to them.
  if (target >= kDataRegisters && target <= kMode)
    compare(registers_, kWide.word, old_.cells[target], now.cells[target], true);
  if (target >= kSteps && target < kMemories)
    compare(pointers_, kControlBits, old_.cells[target], now.cells[target], true);
  return energy;
}

void Tracer::put(std::uint64_t cycle, std::uint32_t old, std::uint32_t value) {
  activity_.add(cycle, registers_.overwrite(lines(old, kWide.word), lines(value, kWide.word)));
}

void Tracer::run_to(Sequencer& sequencer, std::uint64_t cycle) {
  while (sequencer.running() && sequencer.cycle() < cycle) {
    const Operation& operation = sequencer.next();
    const std::uint64_t begin = sequencer.cycle();
    before(sequencer.datapath, operation);
    sequencer.run_to(begin + 1);
    after(sequencer.datapath, operation, begin, sequencer.failure().has_value());
  }
}

}  // namespace tandem::mac2424
