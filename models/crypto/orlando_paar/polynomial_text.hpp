#pragma once

#include <string>
#include <string_view>

#include "models/crypto/math/binary_field.hpp"

namespace tandem::orlando_paar {

/// From "x^167 + x^6 + 1", or all its bits after "0x". Throws ParameterError unless it is
/// irreducible.
math::BinaryField read_polynomial(std::string_view text);

std::string as_text(unsigned degree, const math::Polynomial& low_terms);

}  // namespace tandem::orlando_paar
