#include "models/peripherals/stub/stub.hpp"

#include <fmt/core.h>

#include "models/base/component_type.hpp"
#include "models/base/error.hpp"

namespace tandem {
namespace {

const Declaration<Stub> kStub({
    .name = "peripheral.stub",
    .help = "A range that reads as fixed values, ignores writes and counts both.",
    .ports = {{"socket", PortKind::kTarget, "Any access."}},
    .counters = {Stub::kReads, Stub::kWrites},
});

}  // namespace

using sc_core::sc_time;

void Stub::Settings::declare(ParameterBinder& binder) {
  binder.bind(size, {.name = "size",
                     .unit = Unit::kBytes,
                     .help = "The length of its range.",
                     .minimum = 1,
                     .maximum = 1U << 30});
  binder.bind(value, {.name = "value",
                      .help = "What a word reads as, unless it has a value of its own.",
                      .maximum = 0xFFFF'FFFF});
  binder.bind(values, {.name = "values",
                       .unit = Unit::kTable,
                       .help = R"(Words by their offsets, such as {"0x10": "0x80"}.)"});
  binder.bind(wait_states, {.name = "wait_states",
                            .unit = Unit::kCycles,
                            .help = "Added to each access.",
                            .maximum = 1000});
}

Stub::Stub(const sc_core::sc_module_name& name, Environment environment, const Settings& settings)
    : Target(name, std::move(environment), checked(settings).size, settings.wait_states,
             settings.wait_states),
      settings_(settings) {
  settings.check_values();
}

void Stub::Settings::check_values() const {
  for (const auto& entry : values) check_offset("values", entry.first, 4);
}

void Stub::Settings::check_offset(const char* parameter, std::uint32_t offset,
                                  std::uint32_t alignment) const {
  if (offset % alignment != 0) {
    throw ParameterError(
        parameter, fmt::format("the offset {:#x} lies inside a word; use a multiple of {}", offset,
                               alignment));
  }
  if (offset >= size) {
    throw ParameterError(
        parameter,
        fmt::format("the offset {:#x} lies beyond the size of {:#x}; enlarge it", offset, size),
        "size");
  }
}

std::uint32_t Stub::Settings::word(std::uint32_t offset) const {
  const auto own = values.find(offset);
  return own == values.end() ? value : own->second;
}

tlm::tlm_response_status Stub::read(std::uint64_t offset, Bytes data, const sc_time& /*delay*/) {
  ++state_.reads;
  peek(offset, data);
  return tlm::TLM_OK_RESPONSE;
}

tlm::tlm_response_status Stub::write(std::uint64_t offset, Bytes data, const sc_time& /*delay*/) {
  ++state_.writes;
  std::uint32_t value = 0;
  std::uint32_t mask = 0;
  for (auto at = static_cast<std::uint32_t>(offset); const std::uint8_t& byte : data) {
    value |= std::uint32_t{byte} << 8 * (at % 4);
    mask |= 0xFFU << 8 * (at % 4);
    if (at % 4 == 3 || &byte == &data.back())
      write_word(at & ~3U, std::exchange(value, 0), std::exchange(mask, 0));
    ++at;
  }
  return tlm::TLM_OK_RESPONSE;
}

std::optional<SteadyRead> Stub::steady_read(std::uint64_t /*offset*/) {
  return SteadyRead{.reads = &state_.reads};
}

std::size_t Stub::peek(std::uint64_t offset, Bytes data) {
  for (auto at = static_cast<std::uint32_t>(offset); std::uint8_t& byte : data) {
    byte = static_cast<std::uint8_t>(read_word(at & ~3U) >> 8 * (at % 4));
    ++at;
  }
  return data.size();
}

}  // namespace tandem
