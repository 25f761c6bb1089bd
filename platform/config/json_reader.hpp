#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "platform/config/json.hpp"

namespace tandem {

constexpr std::size_t kDeepestJson = 32;
constexpr std::size_t kMostKeys = 4096;

/// What a config and those that it extends have held so far. Their limits are on the sum.
struct JsonTally {
  std::size_t values = 0;
  std::size_t text_bytes = 0;  ///< Of keys and values.
};

/// UTF-8, in which comments, trailing commas and a byte-order mark are allowed. Of a saved result,
/// it keeps only what `config_in` needs. Throws Error.
Json read_json(std::string_view text, std::shared_ptr<const Origin> source, JsonTally& tally);

/// A value that comes from no file, as strict JSON. `place` is where it will go.
Json read_json_value(std::string_view text, const std::shared_ptr<const Place>& place);
/// An option's value. A list or an object is read as in a file, and what is not JSON is text.
Json read_json_or_text(std::string_view text, const std::shared_ptr<const Place>& place);

}  // namespace tandem
