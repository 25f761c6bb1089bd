#include "models/cpu/engine/core_activity.hpp"

namespace tandem {

PowerType core_power(unsigned word_bits) {
  const double narrowness = 32.0 / word_bits;
  return {.static_watts = 250e-6,
          .clock_joules = 4.15e-9,
          .idle_joules = 2e-9,
          .sleep_joules = 0.1e-9,
          .sources = {
              {"fetch", 4e-12, "The instruction, and above it its address."},
              {"alu", 4e-12 * narrowness,
               "The two operands of a sum, a comparison or a logical operation."},
              {"multiplier", 8e-12 * narrowness, "The two operands of a product or a quotient."},
              {"registers", 6e-12 * narrowness,
               "The register that is written; on the 8051, any internal byte and the carry."}}};
}

CoreActivity::CoreActivity(Activity& own, unsigned word_bits) : activity(own) {
  const std::vector<SourceType>& types = own.type().sources;
  own.connect(fetch, types.at(0), 64);
  own.connect(alu, types.at(1), 2 * word_bits);
  own.connect(multiplier, types.at(2), 2 * word_bits);
  own.connect(registers, types.at(3), 2 * word_bits);
}

bool CoreActivity::plain() const {
  return fetch.plain() && alu.plain() && multiplier.plain() && registers.plain() &&
         routes.plain() && !activity.is_followed();
}

}  // namespace tandem
