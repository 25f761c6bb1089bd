#pragma once

#include "models/base/component.hpp"

namespace tandem::pk::goodman {

constexpr Counter kDivisions{"divisions", "Divisions and inversions in GF(2^n)."};
constexpr Counter kDivisionCycles{"division_cycles", "Their cycles, which depend on the data."};

}  // namespace tandem::pk::goodman
