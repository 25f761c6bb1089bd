#include "models/base/target.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "models/base/error.hpp"

namespace tandem {

using sc_core::sc_time;

namespace {

/// SystemC would blame the initiator's process for what a user's model throws.
template <class Access>
auto blaming(const Target& target, Access access) {
  try {
    return access();
  } catch (const sc_core::sc_unwind_exception&) {
    throw;
  } catch (const std::exception& error) {
    throw ModelFailure(
        fmt::format(R"("{}" has thrown an exception: {})", target.basename(), error.what()));
  }
}

}  // namespace

Target::Target(const sc_core::sc_module_name& name, Environment environment, std::uint64_t size,
               std::uint32_t wait_states, std::uint32_t sequential_wait_states)
    : Component(name, std::move(environment)),
      size_(size),
      time_{.nonsequential = clock().duration(1 + wait_states),
            .sequential = clock().duration(1 + sequential_wait_states)} {
  socket.register_b_transport(this, &Target::b_transport);
  socket.register_transport_dbg(this, &Target::transport_dbg);
  socket.register_get_direct_mem_ptr(this, &Target::get_direct_mem_ptr);
}

void Target::b_transport(tlm::tlm_generic_payload& payload, sc_time& delay) {
  auto* extension = payload.get_extension<AccessExtension>();
  if (extension != nullptr && extension->replaced && payload.get_address() < size_) {
    const auto bytes = std::min<std::uint64_t>(
        {payload.get_data_length(), sizeof(std::uint32_t), size_ - payload.get_address()});
    peek(payload.get_address(), {reinterpret_cast<std::uint8_t*>(&*extension->replaced), bytes});
  }
  const sc_time asked = simcontext()->time_stamp();
  payload.set_response_status(blaming(*this, [&] { return answer(payload, delay); }));
  payload.set_dmi_allowed(payload.is_response_ok() && grants_dmi(payload));
  const std::optional<sc_time> own = std::exchange(own_time_, std::nullopt);
  const unsigned length = payload.get_data_length();
  delay += own ? *own : time_.of(length, extension != nullptr && extension->sequential);
  if (extension == nullptr) return;
  extension->time = time_;
  if (own) {
    const sc_time beat = sc_time::from_value(own->value() / ((length + 3) / 4));
    extension->time = {.nonsequential = beat, .sequential = beat};
  }
  if (simcontext()->time_stamp() != asked) {
    // The model has waited. To the initiator, that is a stall, like a wait for the bus.
    extension->end = clock().elapsed() + delay;
  } else if (extension->asks_if_steady) {
    extension->steady = promise(payload);
  }
}

tlm::tlm_response_status Target::answer(tlm::tlm_generic_payload& payload, const sc_time& delay) {
  const std::uint64_t offset = payload.get_address();
  const Bytes data(payload.get_data_ptr(), payload.get_data_length());
  const unsigned stream = payload.get_streaming_width();
  if (payload.get_byte_enable_ptr() != nullptr) return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
  if (stream != 0 && stream < data.size()) return tlm::TLM_BURST_ERROR_RESPONSE;
  if (offset >= size_ || data.size() > size_ - offset) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  if (payload.get_command() == tlm::TLM_IGNORE_COMMAND) return tlm::TLM_OK_RESPONSE;
  if (data.empty()) return tlm::TLM_BURST_ERROR_RESPONSE;
  return payload.is_read() ? read(offset, data, delay) : write(offset, data, delay);
}

std::optional<SteadyRead> Target::promise(const tlm::tlm_generic_payload& answered) {
  const std::uint64_t offset = answered.get_address();
  const Bytes given(answered.get_data_ptr(), answered.get_data_length());
  std::array<std::uint8_t, 4> word{};
  if (!answered.is_read() || !answered.is_response_ok() || offset % 4 + given.size() > word.size())
    return std::nullopt;
  auto steady = steady_read(offset - offset % 4);
  // The read may itself have changed the word, as one that empties a queue does.
  const Bytes next = Bytes(word).first(given.size());
  if (steady && (peek(offset, next) != next.size() || !std::ranges::equal(given, next)))
    steady.reset();
  return steady;
}

SteadyRead Target::steady_until(std::optional<std::uint64_t> cycle) const {
  return cycle ? SteadyRead{.until = clock().duration(*cycle)} : SteadyRead{};
}

unsigned Target::transport_dbg(tlm::tlm_generic_payload& payload) {
  const std::uint64_t offset = payload.get_address();
  if (offset >= size_ || payload.get_command() == tlm::TLM_IGNORE_COMMAND) return 0;
  const Bytes data(payload.get_data_ptr(),
                   std::min<std::uint64_t>(payload.get_data_length(), size_ - offset));
  return static_cast<unsigned>(
      blaming(*this, [&] { return payload.is_read() ? peek(offset, data) : poke(offset, data); }));
}

bool Target::get_direct_mem_ptr(tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi) {
  dmi.allow_read_write();  // In a refusal, this says which kinds of access are refused.
  if (payload.get_address() >= size_) {
    dmi.set_start_address(size_);
    return false;
  }
  dmi.set_end_address(size_ - 1);
  if (!grant(payload, dmi)) return false;
  // The standard's latencies are an average for one byte; the extension has the exact times.
  dmi.set_read_latency(time_.nonsequential / time_.beat_bytes);
  dmi.set_write_latency(dmi.get_read_latency());
  if (auto* extension = payload.get_extension<AccessExtension>()) extension->time = time_;
  return true;
}

}  // namespace tandem
