#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <map>
#include <tlm>

#include "models/base/access_extension.hpp"
#include "models/base/clock.hpp"
#include "models/base/routes.hpp"
#include "models/base/zeroed_array.hpp"
#include "models/cpu/engine/machine.hpp"

namespace tandem {

static_assert(std::endian::native == std::endian::little, "guest memory is read in place");

/// The cycles of an access, by its kind and size.
template <class Count>
struct AccessCycles {
  std::array<Count, 6> counts{};

  static std::size_t index(unsigned bytes, Cycle kind) {
    return (kind == Cycle::kSequential ? 3 : 0) + bytes / 2;
  }
  Count of(unsigned bytes, Cycle kind) const { return counts[index(bytes, kind)]; }
};

/// What a core has been granted, or refused, through DMI.
class DirectMemory {
 public:
  static constexpr unsigned kPageBits = 12;
  static constexpr std::uint32_t kPageBytes = 1U << kPageBits;

  /// One answer to a DMI request, cut to the page of the address.
  struct Window {
    std::uint32_t first = 0;
    std::uint32_t last = 0;
    std::uint8_t* host = nullptr;  ///< The byte at `first`; null for a refusal.
    bool guards_code = false;
    AccessCycles<std::uint32_t> cycles;

    bool holds(std::uint32_t address, unsigned bytes) const {
      return host != nullptr && last - address >= bytes - 1;
    }
    std::uint8_t* at(std::uint32_t address) const { return host + (address - first); }
  };

  /// A window that is a whole page, for the engines' fast path. Zero cycles mean: take the slow
  /// one.
  struct Shortcut {
    std::uint8_t* host;
    AccessCycles<std::uint8_t> cycles;
    /// Among the core's Routes, if it has any.
    std::uint8_t route;
  };

  /// Whether a page, given by its first address, must have no shortcut.
  using IsSlow = std::function<bool(std::uint32_t, tlm::tlm_command)>;

  DirectMemory(tlm::tlm_initiator_socket<>& socket, const Clock& clock, IsSlow is_slow,
               Routes* routes);

  const Shortcut& shortcut(std::uint32_t address, tlm::tlm_command command) const {
    return shortcuts_[address >> kPageBits][command];
  }
  /// The window that holds `address`, asked for if it is new.
  Window window(std::uint32_t address, tlm::tlm_command command);

  /// Hears an address in each page whose shortcut may have changed.
  std::function<void(std::uint32_t, tlm::tlm_command)> on_shortcut;

  /// After a change in what is slow.
  void renew_shortcuts(tlm::tlm_command command);

  /// Tells the memory that these bytes have been decoded.
  void guard_code(std::uint32_t address, std::uint32_t bytes);
  /// Whether decoded bytes may have changed. `forget_code` answers it.
  bool code_is_stale() const { return code_is_stale_; }
  void forget_code();

  void invalidate(std::uint64_t first, std::uint64_t last);
  /// For a target that hints at DMI after it has refused it.
  void forget_refusal(std::uint32_t address, tlm::tlm_command command);

 private:
  void set_shortcut(const Window& window, tlm::tlm_command command);
  Window request(std::uint32_t address, tlm::tlm_command command, std::uint32_t code_bytes);

  tlm::tlm_initiator_socket<>& socket_;
  const Clock& clock_;
  // Both by command. Windows are keyed by their last address.
  std::array<std::map<std::uint32_t, Window>, 2> windows_;
  ZeroedArray<std::array<Shortcut, 2>> shortcuts_{std::size_t{1} << (32 - kPageBits)};
  std::map<std::uint32_t, std::uint32_t> code_;  // Decoded ranges, from first to last address.
  bool code_is_stale_ = false;
  IsSlow is_slow_;
  Routes* routes_;
};

}  // namespace tandem
