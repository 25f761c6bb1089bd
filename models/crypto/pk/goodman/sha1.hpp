#pragma once

#include "models/crypto/pk/run.hpp"

namespace tandem::pk::goodman {

constexpr unsigned kSha1StateBits = 160;
constexpr unsigned kSha1BlockBits = 512;

/// SHA-1's compression function: a cycle for each word that it loads, and one for each round. Both
/// numbers have their first word at the top. `place` is that of its five working words.
Number compress(Run& run, Place place, const Number& state, const Number& block);

}  // namespace tandem::pk::goodman
