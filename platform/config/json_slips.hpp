#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace tandem {

/// The cause and the fix, if `text` stops being JSON at `offset` by a slip that people often make.
/// It only words a refusal: nothing is read in another way because of it.
std::optional<std::string_view> slip_at(std::string_view text, std::size_t offset);

}  // namespace tandem
