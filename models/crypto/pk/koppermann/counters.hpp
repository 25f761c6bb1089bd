#pragma once

#include "models/base/component.hpp"

namespace tandem::pk::koppermann {

constexpr Counter kSteps{"steps", "Steps of the ladder."};
constexpr Counter kStepCycles{"step_cycles", "The cycles of these."};
constexpr Counter kLadderCycles{"ladder_cycles", "The same, with what fills or drains the ladder."};
constexpr Counter kInversionCycles{"inversion_cycles", "Cycles of Fermat's inversion."};

}  // namespace tandem::pk::koppermann
