// The engine that reports no activity. It is large enough to be compiled by itself.
#include "models/cpu/mcs51/isa.hpp"
#include "models/cpu/translator/guest_of.hpp"

namespace tandem::mcs51 {

std::unique_ptr<Engine> Isa::engine(Core& core) const {
  return translator::engine_for(core, *this);
}

}  // namespace tandem::mcs51
