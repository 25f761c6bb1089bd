// The interpreter that reports activity. It is large enough to be compiled by itself.
#include "models/cpu/engine/interpreter.hpp"
#include "models/cpu/engine/tracing_machine.hpp"
#include "models/cpu/mcs51/isa.hpp"

namespace tandem::mcs51 {

std::unique_ptr<Engine> Isa::tracing_engine(Core& core) const {
  return std::make_unique<Interpreter<Traced<Isa>>>(core, Traced<Isa>{*this, &core});
}

}  // namespace tandem::mcs51
