#include "models/cpu/engine/direct_memory.hpp"

#include <algorithm>
#include <limits>

namespace tandem {

DirectMemory::DirectMemory(tlm::tlm_initiator_socket<>& socket, const Clock& clock, IsSlow is_slow,
                           Routes* routes)
    : socket_(socket), clock_(clock), is_slow_(std::move(is_slow)), routes_(routes) {}

DirectMemory::Window DirectMemory::window(std::uint32_t address, tlm::tlm_command command) {
  auto& windows = windows_[command];
  if (const auto known = windows.lower_bound(address);
      known != windows.end() && known->second.first <= address) {
    return known->second;
  }
  const Window window = request(address, command, 0);
  // Firmware that probes all of the address space must not fill the host's memory with refusals.
  constexpr std::size_t kMostRefusals = 1 << 16;
  if (window.host != nullptr || windows.size() < kMostRefusals) windows[window.last] = window;
  set_shortcut(window, command);
  return window;
}

void DirectMemory::set_shortcut(const Window& window, tlm::tlm_command command) {
  if (!window.holds(window.first, kPageBytes) ||
      std::ranges::max(window.cycles.counts) > std::numeric_limits<std::uint8_t>::max())
    return;
  Shortcut& shortcut = shortcuts_[window.first >> kPageBits][command] = {};
  if (!is_slow_(window.first, command)) {
    shortcut.host = window.host;
    if (routes_ != nullptr) shortcut.route = routes_->index_of(window.first);
    std::ranges::transform(window.cycles.counts, shortcut.cycles.counts.begin(),
                           [](std::uint32_t count) { return static_cast<std::uint8_t>(count); });
  }
  if (on_shortcut) on_shortcut(window.first, command);
}

DirectMemory::Window DirectMemory::request(std::uint32_t address, tlm::tlm_command command,
                                           std::uint32_t code_bytes) {
  tlm::tlm_generic_payload payload;
  AccessExtension extension;
  const ScopedExtension lent(payload, extension);
  extension.code_bytes = code_bytes;
  payload.set_command(command);
  payload.set_address(address);
  tlm::tlm_dmi dmi;
  const bool writing = command == tlm::TLM_WRITE_COMMAND;
  const bool granted = socket_->get_direct_mem_ptr(payload, dmi) &&
                       (writing ? dmi.is_write_allowed() : dmi.is_read_allowed());

  const std::uint32_t page = address & ~(kPageBytes - 1);
  Window window;
  window.first =
      static_cast<std::uint32_t>(std::clamp<std::uint64_t>(dmi.get_start_address(), page, address));
  window.last = static_cast<std::uint32_t>(
      std::clamp<std::uint64_t>(dmi.get_end_address(), address, page + (kPageBytes - 1)));
  if (!granted) return window;

  window.host = dmi.get_dmi_ptr() + (window.first - dmi.get_start_address());
  window.guards_code = extension.guards_code;
  const AccessTime time = extension.time.value_or(
      AccessTime::from_latency(writing ? dmi.get_write_latency() : dmi.get_read_latency()));
  for (const Cycle kind : {Cycle::kNonsequential, Cycle::kSequential}) {
    for (const unsigned bytes : {1U, 2U, 4U}) {
      const std::uint64_t cycles =
          clock_.cycles_covering(time.of(bytes, kind == Cycle::kSequential));
      window.cycles.counts[AccessCycles<std::uint32_t>::index(bytes, kind)] =
          std::max(1U, static_cast<std::uint32_t>(cycles));
    }
  }
  return window;
}

void DirectMemory::renew_shortcuts(tlm::tlm_command command) {
  for (const auto& [last, window] : windows_[command]) set_shortcut(window, command);
}

void DirectMemory::guard_code(std::uint32_t address, std::uint32_t bytes) {
  request(address, tlm::TLM_READ_COMMAND, bytes);
  std::uint32_t& last = code_[address];
  last = std::max(last, address + (bytes - 1));
}

void DirectMemory::forget_code() {
  code_.clear();
  code_is_stale_ = false;
}

void DirectMemory::invalidate(std::uint64_t first, std::uint64_t last) {
  if (first > std::numeric_limits<std::uint32_t>::max()) return;
  // Neither a window nor a decoded range crosses a page, which bounds both searches.
  const auto page = static_cast<std::uint32_t>(first) & ~(kPageBytes - 1);
  for (const tlm::tlm_command command : {tlm::TLM_READ_COMMAND, tlm::TLM_WRITE_COMMAND}) {
    auto& windows = windows_[command];
    auto each = windows.lower_bound(static_cast<std::uint32_t>(first));
    while (each != windows.end() && (each->first & ~(kPageBytes - 1)) <= last) {
      if (each->second.first > last) {
        ++each;
        continue;
      }
      shortcuts_[each->first >> kPageBits][command] = {};
      if (on_shortcut) on_shortcut(each->first, command);
      each = windows.erase(each);
    }
  }
  for (auto code = code_.lower_bound(page); code != code_.end() && code->first <= last; ++code) {
    code_is_stale_ = code_is_stale_ || code->second >= first;
  }
}

void DirectMemory::forget_refusal(std::uint32_t address, tlm::tlm_command command) {
  auto& windows = windows_[command];
  const auto known = windows.lower_bound(address);
  if (known != windows.end() && known->second.host == nullptr) windows.erase(known);
}

}  // namespace tandem
