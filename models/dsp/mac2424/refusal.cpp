#include "models/dsp/mac2424/refusal.hpp"

#include <fmt/core.h>

#include <array>

#include "models/dsp/mac2424/operation.hpp"

namespace tandem::mac2424 {
namespace {

struct Reason {
  Cause cause;
  std::string_view text;
};

const Reason& reason_of(Refusal refusal) {
  // In the order of Refusal, after kNone.
  static constexpr auto kReasons = std::to_array<Reason>({
      {kWhileBusy,
       "a stored program was running, and the port waits only 65536 cycles for one, the bus not at "
       "all; wait until BUSY is clear"},
      {kBadInstruction, "its code is unknown"},
      {kBadInstruction, "a bit that it does not use is set"},
      {kBadInstruction, "its condition is unknown"},
      {kBadInstruction, "a loop needs a length of at least 1"},
      {kBadInstruction, "only a stored program may have it"},
      {kBadOperand, "there is no such place"},
      {kBadOperand, "A, B and a destination cannot be unsigned"},
      {kBadOperand, "A and B are no destinations; use LOAD"},
      {kBadOperand, "both places are in one memory; move one to a register first"},
      {kBadOperand, "a factor can be unsigned only with MODE_NARROW"},
      {kBadOperand, "with MODE_NARROW, a number must be from -32768 to 65535"},
      {kBadAddress, "a pointer is bad"},
      {kBadAddress,
       "that is outside the program memory; raise \"program_words\" if it is too small"},
      {kStackFull, "calls and loops nest only 8 deep"},
  });
  return kReasons.at(static_cast<std::size_t>(refusal) - 1);
}

std::string explain_pointer(std::uint32_t word, const Datapath& datapath) {
  const Operation operation = decode(word);
  const bool first =
      is_memory(operation.s.kind) && !datapath.points_well(pointer_of(operation.s.kind));
  const unsigned pointer = pointer_of(first ? operation.s.kind : operation.t.kind);
  const std::string name = spell_place(kPointers + pointer);
  const Registers& registers = datapath.registers;
  if (registers.pointer(pointer) >= datapath.words) {
    return fmt::format("{} is {:#x}, beyond the {} words of {} memory", name,
                       registers.pointer(pointer), datapath.words, name.front());
  }
  return fmt::format("{} is {:#x}, in the gap behind its ring of {} words", name,
                     registers.pointer(pointer), registers.modulo(pointer));
}

std::string why(const Failure& failure, const Datapath& datapath) {
  if (failure.refusal == Refusal::kBadPointer) return explain_pointer(failure.word, datapath);
  if (failure.refusal == Refusal::kUnknownCode && failure.word == 0 && failure.address)
    return "nothing was loaded there; check the address of the CALL, and that the program ends in "
           "RETURN";
  if (is_spoiled(failure.word) && failure.refusal != Refusal::kBusy)
    return "an argument of its macro is out of range, or a number stands where a place must";
  return std::string(reason_of(failure.refusal).text);
}

}  // namespace

Cause Failure::cause() const { return reason_of(refusal).cause; }

std::string Failure::explain(const Datapath& datapath) const {
  return fmt::format("refused {} {}: {}", spell(word),
                     address ? fmt::format("at program address {}", *address) : "from the host",
                     why(*this, datapath));
}

}  // namespace tandem::mac2424
