#include <algorithm>
#include <limits>
#include <utility>

#include "models/dsp/mac2424/operation.hpp"

namespace tandem::mac2424 {
namespace {

Kind kind_of(std::uint32_t place) {
  if (place < kLowWords) return Kind::kAccumulator;
  if (place < kDataRegisters) return Kind::kPart;
  if (place <= kData) return Kind::kCell;
  if (place < kMode || place >= kPlaceCount) return Kind::kAbsent;
  if (place < kMemories) return Kind::kControl;
  return kind_at((place - kMemories) / kPlacesOfPointer);
}

Operand operand_of(std::uint32_t field) {
  if ((field & kNumberBit) != 0) return {.kind = Kind::kNumber};
  const std::uint32_t place = field & ~kUnsignedBit;
  Operand operand{.kind = kind_of(place),
                  .place = static_cast<std::uint8_t>(place),
                  .sign_bits = static_cast<std::int8_t>(place == field ? -1 : 0)};
  if (is_memory(operand.kind)) {
    const std::array<std::uint32_t, kPlacesOfPointer> steps{kStepOfNone, kStepUp, kStepDown,
                                                            kSteps + pointer_of(operand.kind)};

    operand.step = static_cast<std::uint8_t>(steps.at(place % kPlacesOfPointer));
  }
  return operand;
}

bool takes(const Mnemonic& mnemonic, const Field& field) {
  return std::ranges::count(mnemonic.arguments, &field) != 0;
}

Refusal check_form(const Operation& operation, const Mnemonic& mnemonic) {
  std::uint32_t used = kCodeField.mask();
  for (const Field* field : mnemonic.arguments) used |= field->mask();
  const std::uint32_t s = kSField.in(operation.word);
  if ((operation.word & ~used) != 0 || ((s & kNumberBit) == 0 && s >= 2 * kUnsignedBit))
    return Refusal::kStrayBits;
  if (operation.opcode == Opcode::kLoop && operation.argument == 0) return Refusal::kEmptyLoop;
  if (operation.opcode == Opcode::kJump && Condition{operation.argument} > Condition::kIfOverflow)
    return Refusal::kUnknownCondition;
  return Refusal::kNone;
}

Refusal check_operands(const Operation& operation, const Mnemonic& mnemonic) {
  const Operand& s = operation.s;
  const Operand& t = operation.t;
  const bool moves = operation.opcode == Opcode::kMove;
  const auto unsigned_accumulator = [](const Operand& each) {
    return each.is_unsigned() && each.kind == Kind::kAccumulator;
  };
  if ((takes(mnemonic, kSField) && s.kind == Kind::kAbsent) ||
      (takes(mnemonic, kTField) && t.kind == Kind::kAbsent))
    return Refusal::kNoSuchPlace;
  if (unsigned_accumulator(s) || unsigned_accumulator(t) || (moves && t.is_unsigned()))
    return Refusal::kCannotBeUnsigned;
  if (moves && t.kind == Kind::kAccumulator) return Refusal::kMoveToAccumulator;
  if (share_a_memory(s.kind, t.kind)) return Refusal::kSameMemory;
  return Refusal::kNone;
}

Outcome refuse(Datapath& /*datapath*/, const Operation* operation, std::uint32_t count) {
  return {count, operation->refusal};
}

template <Refusal kRefusal>
Outcome refuse_as(Datapath& /*datapath*/, const Operation* /*operation*/, std::uint32_t count) {
  return {count, kRefusal};
}

void refuse_at_one_width(Operation& operation) {
  const bool long_number =
      operation.s.kind == Kind::kNumber &&
      (operation.number < std::numeric_limits<std::int16_t>::min() ||
       std::cmp_greater(operation.number, std::numeric_limits<std::uint16_t>::max()));
  if (long_number) operation.handlers[1] = refuse_as<Refusal::kNumberTooWide>;
  if (multiplies(operation.opcode) && (operation.s.is_unsigned() || operation.t.is_unsigned()))
    operation.handlers[0] = refuse_as<Refusal::kUnsignedWideFactor>;
}

}  // namespace

Operation decode(std::uint32_t word) {
  Operation operation{.handlers = {refuse, refuse}, .word = word, .refusal = Refusal::kUnknownCode};
  const Mnemonic* mnemonic = mnemonic_of(word);
  if (mnemonic == nullptr) return operation;

  operation.opcode = static_cast<Opcode>(mnemonic->code);
  operation.accumulator = static_cast<std::uint8_t>(kAccumulatorField.in(word));
  operation.argument = static_cast<std::uint8_t>(kTField.in(word));
  operation.number = number_in(kSField.in(word));
  if (takes(*mnemonic, kSField)) operation.s = operand_of(kSField.in(word));
  if (takes(*mnemonic, kTField)) operation.t = operand_of(kTField.in(word));

  operation.refusal = check_form(operation, *mnemonic);
  if (operation.refusal == Refusal::kNone) operation.refusal = check_operands(operation, *mnemonic);
  if (operation.refusal != Refusal::kNone) return operation;
  operation.handlers = handlers_for(operation);
  refuse_at_one_width(operation);
  return operation;
}

}  // namespace tandem::mac2424
