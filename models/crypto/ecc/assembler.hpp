#pragma once

#include <string_view>

#include "models/crypto/ecc/program.hpp"

namespace tandem::ecc {

/// Reads the text form of docs/sequencer.md, for a processor with that many operands. Throws Error,
/// whose text begins with the line at fault.
Commands assemble(std::string_view text, unsigned operands);

/// Those of built-in.seq.
const Commands& built_in_commands();

}  // namespace tandem::ecc
