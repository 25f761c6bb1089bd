#include "models/cpu/rv32/helpers.hpp"

#include <array>

#include "models/cpu/engine/core.hpp"
#include "models/cpu/engine/encoding.hpp"
#include "models/cpu/rv32/machine_mode.hpp"
#include "models/cpu/rv32/state.hpp"

namespace tandem::rv32::helpers {
namespace {

bool is_semihosting_call(Core& core) {
  // slli x0, x0, 31; ebreak; srai x0, x0, 7
  constexpr std::array<Word, 3> kSequence{0x01F0'1013, 0x0010'0073, 0x4070'5013};
  std::array<Word, 3> found{};
  core.memory().peek(core.pc() - 4, {reinterpret_cast<std::uint8_t*>(found.data()), sizeof found});
  return found == kSequence;
}

/// Loads the word that holds `address`. A failure is reported at `address`, with `cause`.
Word load_word_around(Core& core, Word address, Cycle kind, Trap::Cause cause) {
  try {
    return core.memory().load(4, kind, address & ~3U);
  } catch (const Trap& trap) {
    throw Trap{.cause = cause, .address = address, .refusal = trap.refusal};
  }
}

void store_in_pieces(Core& core, Word address, Word value, Word bytes) {
  for (Word done = 0; done < bytes;) {
    const Word at = address + done;
    const Word piece = at % 2 == 0 && bytes - done >= 2 ? 2 : 1;
    const std::uint64_t before = core.state().cycles - core.state().stall_cycles;
    core.memory().store(piece, Cycle::kNonsequential, at, value >> 8 * done);
    // Byte enables would have written the pieces of one word at once.
    if (done != 0 && at % 4 != 0) core.state().cycles = before + core.state().stall_cycles;
    done += piece;
  }
}

}  // namespace

Word access_csr(Core& core, Word instruction, Word operand) {
  enum Kind : std::uint8_t { kWrite = 1, kSet, kClear };
  const Encoding encoding{.bits = instruction, .location = core.pc()};
  const Word number = encoding.field(20, 12);
  const Word kind = encoding.field(12, 2);
  const bool writes = kind == kWrite || encoding.field(15, 5) != 0;
  const bool read_only = number >> 10 == 3;
  const std::optional<Word> old = read_csr(core.state(), number);
  if (!old || (writes && read_only)) illegal(core, instruction, 0);

  if (kind == kSet) operand = *old | operand;
  if (kind == kClear) operand = *old & ~operand;
  if (writes) write_csr(core.state(), number, operand);
  return *old;
}

Word environment_call(Core& core, Word /*unused*/, Word /*unused*/) {
  return raise(core.state(), kEnvironmentCall, 0);
}

Word environment_break(Core& core, Word /*unused*/, Word /*unused*/) {
  if (!is_semihosting_call(core))
    throw Trap{.cause = Trap::Cause::kBreakpoint, .address = core.pc()};
  auto& slots = core.state().slots;
  slots[kA0] = core.semihosting().call(core, slots[kA0], slots[kA1]);
  return core.pc() + 4;
}

Word return_from_trap(Core& core, Word /*unused*/, Word /*unused*/) {
  auto& slots = core.state().slots;
  const bool enables = (slots[kStatus] & kInterruptsWereEnabled) != 0;
  slots[kStatus] = kInterruptsWereEnabled | (enables ? kInterruptsEnabled : 0);
  return slots[kMepc];
}

Word sleep(Core& core, Word /*unused*/, Word /*unused*/) {
  core.state().asleep = true;
  return 0;
}

Word illegal(Core& core, Word instruction, Word /*unused*/) {
  core.state().slots[kIllegalBits] = instruction;
  throw Trap{.cause = Trap::Cause::kUndefinedInstruction, .address = core.pc()};
}

Word ask_coprocessors(Core& core, Word instruction, Word operand) {
  const auto reply = core.coprocessors.offer(Coprocessor::Encoding::kRiscV, instruction, operand);
  if (reply.undefined) illegal(core, instruction, 0);
  return reply.value;
}

Word misaligned(Core& /*core*/, Word address, Word cause) {
  throw Trap{.cause = static_cast<Trap::Cause>(cause),
             .address = address,
             .refusal = Trap::Refusal::kMisaligned};
}

Word load_misaligned(Core& core, Word address, Word bytes) {
  const Word skipped = address % 4;
  std::uint64_t words = load_word_around(core, address, Cycle::kNonsequential, Trap::Cause::kLoad);
  if (skipped + bytes > 4) {
    words |= std::uint64_t{core.memory().load(4, Cycle::kNonsequential, address - skipped + 4)}
             << 32;
  }
  return static_cast<Word>(words >> 8 * skipped) & ~0U >> (32 - 8 * bytes);
}

Word load_to_modify(Core& core, Word address, Word /*unused*/) {
  return load_word_around(core, address, Cycle::kLocked, Trap::Cause::kStore);
}

Word store_conditional(Core& core, Word address, Word value) {
  return core.memory().store_if_reserved(address, value) ? 0 : 1;
}

Word store_misaligned_half(Core& core, Word address, Word value) {
  store_in_pieces(core, address, value, 2);
  return 0;
}

Word store_misaligned_word(Core& core, Word address, Word value) {
  store_in_pieces(core, address, value, 4);
  return 0;
}

}  // namespace tandem::rv32::helpers
