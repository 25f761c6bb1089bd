#include "models/crypto/ecc/assembler.hpp"
#include "models/crypto/ecc/registers.hpp"

namespace tandem::ecc {

const Commands& built_in_commands() {
  static const Commands kCommands = assemble(
#include "built-in.seq.inc"  // The build makes this string from built-in.seq.
      , kWindowOperands);
  return kCommands;
}

}  // namespace tandem::ecc
