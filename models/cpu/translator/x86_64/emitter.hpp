#pragma once

#include "models/cpu/translator/trace.hpp"
#include "models/cpu/translator/x86_64/frame.hpp"

namespace tandem::translator::x86_64 {

/// Throws Xbyak::Error if the trace is too much for the room in `code` or on the stack.
void emit_trace(Xbyak::CodeGenerator& code, const Trace& trace, const Runtime& runtime);

}  // namespace tandem::translator::x86_64
