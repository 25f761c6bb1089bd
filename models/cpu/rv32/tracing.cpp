// The engine that reports activity. It is large enough to be compiled by itself.
#include "models/cpu/engine/tracing_machine.hpp"
#include "models/cpu/rv32/isa.hpp"
#include "models/cpu/translator/guest_of.hpp"

namespace tandem::rv32 {

std::unique_ptr<Engine> Isa::tracing_engine(Core& core) const {
  return translator::engine_for(core, Traced<Isa>{*this, &core});
}

}  // namespace tandem::rv32
