#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace tandem {

/// The lines of a text that are not blank, without what editors and terminals put around them.
class TextLines {
 public:
  explicit TextLines(std::string_view text);

  std::optional<std::string_view> next();
  /// Of the line that `next` gave last, from 1.
  std::size_t number() const { return number_; }

 private:
  std::string_view rest_;
  std::size_t number_ = 0;
};

}  // namespace tandem
