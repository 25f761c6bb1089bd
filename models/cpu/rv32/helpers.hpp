#pragma once

#include <cstdint>

#include "models/cpu/engine/machine.hpp"

/// The Helpers that the semantics call.
namespace tandem::rv32::helpers {

using Word = std::uint32_t;

/// A CSR instruction, given whole, with its register or immediate. Returns the CSR's old value.
Word access_csr(Core& core, Word instruction, Word operand);

/// These return where the core goes on. EBREAK traps unless it is a semihosting call.
Word environment_call(Core& core, Word /*unused*/, Word /*unused*/);
Word environment_break(Core& core, Word /*unused*/, Word /*unused*/);
Word return_from_trap(Core& core, Word /*unused*/, Word /*unused*/);

Word sleep(Core& core, Word /*unused*/, Word /*unused*/);
[[noreturn]] Word illegal(Core& core, Word instruction, Word /*unused*/);
/// `cause` is a Trap::Cause.
[[noreturn]] Word misaligned(Core& core, Word address, Word cause);

/// Gives the value for rd.
Word ask_coprocessors(Core& core, Word instruction, Word operand);

/// An AMO's load, whose failure is that of a store.
Word load_to_modify(Core& core, Word address, Word /*unused*/);
/// Gives 0 if it has stored, and 1 if another core has written the word since LR.
Word store_conditional(Core& core, Word address, Word value);

/// A misaligned load or store is an access to each word that it touches.
Word load_misaligned(Core& core, Word address, Word bytes);
Word store_misaligned_half(Core& core, Word address, Word value);
Word store_misaligned_word(Core& core, Word address, Word value);

}  // namespace tandem::rv32::helpers
