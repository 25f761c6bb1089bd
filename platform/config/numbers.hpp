#pragma once

#include <boost/multiprecision/cpp_int.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace tandem {

using BigInteger = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                                 boost::multiprecision::et_off>;

/// Without spaces around it, and with the plain space and "u" for the other ways to type them.
std::string plainly(std::string text);

bool has_hex_prefix(std::string_view text);

/// `text` times `scale`, if that is a whole number. `text` is hex after 0x, or decimal with a sign,
/// a fraction and an exponent as in JSON. Underscores may group the digits.
std::optional<BigInteger> parse_whole(std::string_view text, const BigInteger& scale = 1);

/// One spelling for all of a number's: 82.0 and 0X52 are 82, and a key is in lower case. Other text
/// stays as it is.
std::string usual_spelling(const std::string& text);

/// How many characters at the start of `text` can belong to such a number.
std::size_t number_length(std::string_view text);

}  // namespace tandem
