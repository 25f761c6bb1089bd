#include "models/memory/memory.hpp"

#include <algorithm>
#include <cstring>

#include "models/base/component_type.hpp"

namespace tandem {
namespace {

const Port kSocket{"socket", PortKind::kTarget, "Bus accesses, DMI and debug transport."};

PowerType memory_power(bool writable) {
  PowerType power{.clock_joules = 50e-12,
                  .access_joules = 100e-12,
                  .sources = {{kTargetData.name, 4e-12, kTargetData.help}}};
  if (writable) power.sources.push_back({kCellsSource, 4e-12, "The bits that a store changes."});
  return power;
}

const Declaration<Ram> kRam({
    .name = "memory.ram",
    .help = "Memory for reading and writing, which starts as zeros.",
    .ports = {kSocket},
    .power = memory_power(true),
});

const Declaration<Rom> kRom({
    .name = "memory.rom",
    .help = "Read-only memory, filled from the firmware image. A store to it is a fault.",
    .ports = {kSocket},
    .power = memory_power(false),
});

}  // namespace

using sc_core::sc_time;

void Memory::Settings::declare(ParameterBinder& binder) {
  binder.bind(size, {.name = "size",
                     .unit = Unit::kBytes,
                     .help = "Costs host memory only where it is written.",
                     .minimum = 1,
                     .maximum = 1U << 30});
  binder.bind(wait_states, {.name = "wait_states",
                            .unit = Unit::kCycles,
                            .help = "Added to each access.",
                            .maximum = 1000});
  binder.bind(
      sequential_wait_states,
      {.name = "sequential_wait_states",
       .unit = Unit::kCycles,
       .help = "Replaces wait_states in a sequential (S) access, as in flash with a line buffer.",
       .maximum = 1000});
}

Memory::Memory(const sc_core::sc_module_name& name, Environment environment,
               const Settings& settings, bool writable)
    : Target(name, std::move(environment), checked(settings).size, settings.wait_states,
             settings.sequential_wait_states.value_or(settings.wait_states)),
      writable_(writable),
      store_(settings.size) {}

tlm::tlm_response_status Memory::read(std::uint64_t offset, Bytes data, const sc_time& /*delay*/) {
  peek(offset, data);
  return tlm::TLM_OK_RESPONSE;
}

tlm::tlm_response_status Memory::write(std::uint64_t offset, Bytes data, const sc_time& /*delay*/) {
  if (!writable_) return tlm::TLM_COMMAND_ERROR_RESPONSE;
  poke(offset, data);
  return tlm::TLM_OK_RESPONSE;
}

std::size_t Memory::peek(std::uint64_t offset, Bytes data) {
  std::copy_n(store_.bytes() + offset, data.size(), data.begin());
  return data.size();
}

std::optional<SteadyRead> Memory::steady_read(std::uint64_t /*offset*/) { return SteadyRead{}; }

std::size_t Memory::poke(std::uint64_t offset, Bytes data) {
  if (!data.empty()) prepare_to_write(offset, offset + data.size());
  std::copy_n(data.data(), data.size(), store_.bytes() + offset);
  for (auto each = stuck_.lower_bound(offset);
       each != stuck_.end() && each->first < offset + data.size(); ++each) {
    std::uint8_t& byte = store_.bytes()[each->first];
    byte = static_cast<std::uint8_t>((byte & ~each->second.mask) | each->second.levels);
  }
  return data.size();
}

void Memory::stick(std::uint64_t offset, std::uint8_t mask, std::uint8_t levels) {
  Stuck& stuck = stuck_[offset];
  stuck.mask |= mask;
  stuck.levels = static_cast<std::uint8_t>((stuck.levels & ~mask) | (levels & mask));
  revoke_writing(offset, offset + 1);
  std::uint8_t byte = store_.bytes()[offset];
  poke(offset, {&byte, 1});
}

bool Memory::word_is_stuck(std::uint64_t offset) const {
  const auto next = stuck_.lower_bound(offset - offset % kWordBytes);
  return next != stuck_.end() && next->first / kWordBytes == offset / kWordBytes;
}

bool Memory::grants_dmi(const tlm::tlm_generic_payload& request) const {
  return !request.is_write() || (writable_ && !word_is_stuck(request.get_address()));
}

bool Memory::grant(const tlm::tlm_generic_payload& request, tlm::tlm_dmi& dmi) {
  const std::uint64_t offset = request.get_address();
  if (!grants_dmi(request)) {
    dmi.allow_write();  // That is, only writing is refused.
    if (writable_) {
      dmi.set_start_address(offset - offset % kWordBytes);
      dmi.set_end_address(std::min(dmi.get_start_address() + kWordBytes, sc_dt::uint64{size()}) -
                          1);
    }
    return false;
  }
  if (request.is_write()) {
    grant_writing(offset, dmi);
  } else {
    dmi.allow_read();
  }
  dmi.set_dmi_ptr(store_.bytes() + dmi.get_start_address());
  if (auto* extension = request.get_extension<AccessExtension>()) {
    extension->guards_code = true;
    if (extension->code_bytes != 0)
      mark_code(offset, std::min(offset + extension->code_bytes, size()));
  }
  return true;
}

void Memory::prepare_to_write(std::uint64_t begin, std::uint64_t end) {
  for (std::uint64_t page = begin / kPageBytes; page * kPageBytes < end; ++page) {
    store_.mark_dirty(page);
    if (!code_.contains(page)) continue;
    const std::uint64_t last = std::min(end, (page + 1) * kPageBytes);
    std::uint64_t at = std::max(begin - begin % kWordBytes, page * kPageBytes);
    while (at < last && !is_code(at)) at += kWordBytes;
    if (at < last) drop_code(page);
  }
}

void Memory::grant_writing(std::uint64_t offset, tlm::tlm_dmi& dmi) {
  prepare_to_write(offset, offset + 1);
  const std::uint64_t page = offset / kPageBytes;
  std::uint64_t begin = page * kPageBytes;
  std::uint64_t end = begin + kPageBytes;
  if (const auto code = code_.find(page); code != code_.end()) {
    // Only the run of data words around the offset.
    std::size_t low = (offset - begin) / kWordBytes;
    std::size_t high = low;
    while (low > 0 && !code->second[low - 1]) --low;
    while (high < code->second.size() && !code->second[high]) ++high;
    end = begin + high * kWordBytes;
    begin += low * kWordBytes;
  }
  const auto next = stuck_.lower_bound(offset);
  if (next != stuck_.end()) end = std::min(end, next->first / kWordBytes * kWordBytes);
  if (next != stuck_.begin())
    begin = std::max(begin, (std::prev(next)->first / kWordBytes + 1) * kWordBytes);
  end = std::min(end, size());
  write_grants_[begin] = end;
  dmi.set_start_address(begin);
  dmi.set_end_address(end - 1);
  dmi.allow_read_write();
}

void Memory::revoke_writing(std::uint64_t begin, std::uint64_t end) {
  auto granted = write_grants_.lower_bound(begin - begin % kPageBytes);
  while (granted != write_grants_.end() && granted->first < end) {
    if (granted->second <= begin) {
      ++granted;
      continue;
    }
    socket->invalidate_direct_mem_ptr(granted->first, granted->second - 1);
    granted = write_grants_.erase(granted);
  }
}

void Memory::mark_code(std::uint64_t begin, std::uint64_t end) {
  revoke_writing(begin, end);
  for (std::uint64_t at = begin - begin % kWordBytes; at < end; at += kWordBytes) {
    code_[at / kPageBytes].set(at % kPageBytes / kWordBytes);
  }
}

bool Memory::is_code(std::uint64_t offset) const {
  const auto code = code_.find(offset / kPageBytes);
  return code != code_.end() && code->second[offset % kPageBytes / kWordBytes];
}

void Memory::drop_code(std::uint64_t page) {
  const std::uint64_t begin = page * kPageBytes;
  const std::uint64_t end = std::min(begin + kPageBytes, size());
  code_.erase(page);
  revoke_writing(begin, end);
  socket->invalidate_direct_mem_ptr(begin, end - 1);
}

std::any Memory::save() {
  revoke_writing(0, size());
  return std::pair(store_.save(), stuck_);
}

bool Memory::differs_in_code(const CodeWords& code, const std::uint8_t* a, const std::uint8_t* b) {
  constexpr std::uint64_t kPiece = 128;
  for (std::uint64_t piece = 0; piece < kPageBytes; piece += kPiece) {
    if (std::memcmp(a + piece, b + piece, kPiece) == 0) continue;
    for (std::uint64_t at = piece; at < piece + kPiece; at += kWordBytes) {
      if (code[at / kWordBytes] && std::memcmp(a + at, b + at, kWordBytes) != 0) return true;
    }
  }
  return false;
}

void Memory::load(const std::any& state) {
  revoke_writing(0, size());
  const auto& [image, stuck] = std::any_cast<const std::pair<PageStore::Image, StuckBytes>&>(state);
  stuck_ = stuck;
  store_.restore(image, [this](std::uint64_t page, const PageStore::Page& contents) {
    // Decoded code outlives a restore that changes only the data beside it.
    const auto code = code_.find(page);
    if (code != code_.end() &&
        differs_in_code(code->second, store_.bytes() + page * kPageBytes, contents.data()))
      drop_code(page);
  });
}

}  // namespace tandem
