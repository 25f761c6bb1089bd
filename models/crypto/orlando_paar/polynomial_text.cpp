#include "models/crypto/orlando_paar/polynomial_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "models/base/error.hpp"
#include "models/crypto/ecc/registers.hpp"

namespace tandem::orlando_paar {
namespace {

using math::Polynomial;

[[noreturn]] void refuse(const std::string& problem) {
  throw ParameterError("polynomial", problem);
}

unsigned number_in(std::string_view digits, int base) {
  unsigned value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base);
  if (error != std::errc() || end != digits.end())
    refuse(R"(this is no polynomial; write it like "x^167 + x^6 + 1", or all its bits after "0x")");
  return value;
}

void add_term(Polynomial& terms, std::size_t power) {
  if (power > ecc::kHighestDegree)
    refuse(fmt::format("x^{} is too high; the highest degree is {}", power, ecc::kHighestDegree));
  if (terms.bit(static_cast<unsigned>(power)))
    refuse(fmt::format("x^{} is there twice; keep one", power));
  terms.flip(static_cast<unsigned>(power));
}

Polynomial from_hex(std::string_view digits) {
  Polynomial terms;
  for (std::size_t place = 0; place < digits.size(); ++place) {
    const unsigned digit = number_in(digits.substr(digits.size() - 1 - place, 1), 16);
    for (unsigned bit = 0; bit < 4; ++bit) {
      if ((digit >> bit & 1) != 0) add_term(terms, 4 * place + bit);
    }
  }
  return terms;
}

Polynomial from_sum(std::string_view sum) {
  Polynomial terms;
  for (std::size_t from = 0; from <= sum.size();) {
    const std::string_view term = sum.substr(from, sum.find('+', from) - from);
    from += term.size() + 1;
    if (term == "1" || term == "x") {
      add_term(terms, term == "x" ? 1 : 0);
    } else {
      add_term(terms, number_in(term.starts_with("x^") ? term.substr(2) : "?", 10));
    }
  }
  return terms;
}

}  // namespace

math::BinaryField read_polynomial(std::string_view text) {
  std::string bare(text);
  std::erase_if(bare, [](char character) { return character == ' ' || character == '_'; });
  const Polynomial terms =
      bare.starts_with("0x") ? from_hex(std::string_view(bare).substr(2)) : from_sum(bare);
  unsigned degree = ecc::kHighestDegree;
  while (degree >= 2 && !terms.bit(degree)) --degree;
  if (degree < 2) refuse("its degree is below 2; write all its terms, the highest too");
  const math::BinaryField field(degree, terms);
  if (!field.is_irreducible()) {
    refuse(fmt::format("{} has factors, so it makes no field; check its terms",
                       as_text(degree, terms)));
  }
  return field;
}

std::string as_text(unsigned degree, const Polynomial& low_terms) {
  std::string text = fmt::format("x^{}", degree);
  for (unsigned power = degree - 1; power >= 2; --power) {
    if (low_terms.bit(power)) text += fmt::format(" + x^{}", power);
  }
  return text + (low_terms.bit(1) ? " + x" : "") + (low_terms.bit(0) ? " + 1" : "");
}

}  // namespace tandem::orlando_paar
