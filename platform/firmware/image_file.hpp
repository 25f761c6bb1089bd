#pragma once

#include <string>
#include <string_view>

#include "platform/config/json.hpp"

namespace tandem {

constexpr std::size_t kLargestImageMebibytes = 256;

/// The bytes of a firmware file, and where it was named.
struct ImageFile {
  explicit ImageFile(const Json& named_by);

  /// Throws Error with the file's name, and where it was named, in front of `problem`.
  [[noreturn]] void refuse(std::string_view problem) const;

  Json path;
  std::string bytes;
};

}  // namespace tandem
