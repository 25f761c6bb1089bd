#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "models/base/zeroed_array.hpp"
#include "models/cpu/engine/direct_memory.hpp"

namespace tandem::translator {

/// A core's shortcuts to memory, laid out for translated code: a column for each fact, with an
/// entry for each page. That code reaches no memory of the guest but through it.
class PageTable {
 public:
  /// With one that is never direct, for a range that passes the end of the address space.
  static constexpr std::size_t kPages = (std::size_t{1} << (32 - DirectMemory::kPageBits)) + 1;

  /// Where a column begins. This one has the host's address less the guest's, or 0 if the page is
  /// not direct, in 8 bytes.
  static constexpr std::size_t distances(bool writing) { return writing ? 8 * kPages : 0; }
  static constexpr std::size_t kRoutes = 16 * kPages;
  static constexpr std::size_t cycles(bool writing, std::size_t index) {
    return kRoutes + (1 + (writing ? 6 : 0) + index) * kPages;
  }

  explicit PageTable(DirectMemory& memory);
  ~PageTable() { memory_.on_shortcut = nullptr; }
  PageTable(const PageTable&) = delete;
  PageTable& operator=(const PageTable&) = delete;

  const std::uint8_t* data() const { return columns_.data(); }

  /// Over all pages that have been direct. If the two are equal, code need not look them up.
  struct Bounds {
    std::uint8_t least = 255;
    std::uint8_t most = 0;
  };
  Bounds cycles_of(bool writing, std::size_t index) const {
    return bounds_[writing ? 1 : 0][index];
  }

  /// Comes before translated code runs. False if bounds have widened, which outdates that code.
  bool settle() { return settled_ || settle_changes(); }

 private:
  bool settle_changes();
  void copy(std::uint32_t address, tlm::tlm_command command);

  DirectMemory& memory_;
  ZeroedArray<std::uint8_t> columns_{cycles(true, 6)};
  std::array<std::array<Bounds, 6>, 2> bounds_{};
  bool widened_ = false;
  /// Addresses of pages.
  std::vector<std::uint32_t> newly_readable_;
  bool settled_ = true;
};

}  // namespace tandem::translator
