#pragma once

#include <string>
#include <string_view>

namespace tandem {

/// What a component's or a type's name becomes in C: "ecc.orlando-paar" is ECC_ORLANDO_PAAR.
inline std::string macro_name(std::string_view name) {
  std::string macro(name);
  for (char& letter : macro) {
    if (letter == '.' || letter == '-') letter = '_';
    if (letter >= 'a' && letter <= 'z') letter = static_cast<char>(letter - 'a' + 'A');
  }
  return macro;
}

}  // namespace tandem
