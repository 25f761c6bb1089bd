#include "tests/unit/support/arm_mocks.hpp"

#include <cstring>
#include <stdexcept>

namespace tandem::test {

using sc_core::sc_time;

Coprocessor::Reply MockCoprocessor::execute(const Request& request) {
  if ((request.instruction >> 8 & 0xF) != number) return {.undefined = true};
  requests.push_back(request);
  return reply;
}

StrangersMemory::StrangersMemory(const sc_core::sc_module_name& name, Style style,
                                 const sc_time& latency)
    : sc_module(name), style_(style), latency_(latency) {
  socket.register_b_transport(this, &StrangersMemory::b_transport);
  socket.register_transport_dbg(this, &StrangersMemory::transport_dbg);
  if (style == Style::kPlainDmi)
    socket.register_get_direct_mem_ptr(this, &StrangersMemory::get_direct_mem_ptr);
}

void StrangersMemory::b_transport(tlm::tlm_generic_payload& payload, sc_time& delay) {
  ++transactions;
  delay += latency_;
  if (style_ == Style::kWaiting) {
    wait(delay);
    delay = sc_core::SC_ZERO_TIME;
  }
  transport_dbg(payload);
  payload.set_dmi_allowed(style_ == Style::kPlainDmi);
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
}

unsigned StrangersMemory::transport_dbg(tlm::tlm_generic_payload& payload) {
  std::uint8_t* const own = &bytes_.at(payload.get_address());
  if (payload.is_read()) {
    std::memcpy(payload.get_data_ptr(), own, payload.get_data_length());
  } else {
    std::memcpy(own, payload.get_data_ptr(), payload.get_data_length());
  }
  return payload.get_data_length();
}

bool StrangersMemory::get_direct_mem_ptr(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_dmi& dmi) {
  dmi.set_dmi_ptr(bytes_.data());
  dmi.set_start_address(0);
  dmi.set_end_address(kBytes - 1);
  dmi.allow_read_write();
  dmi.set_read_latency(latency_ / 4);  // The standard's latencies are for one byte.
  dmi.set_write_latency(latency_ / 4);
  return true;
}

SecondInitiator::SecondInitiator(const sc_core::sc_module_name& name) : sc_module(name) {
  socket.register_invalidate_direct_mem_ptr(this, &SecondInitiator::invalidate);
}

tlm::tlm_generic_payload& SecondInitiator::writing(std::uint32_t address, std::uint32_t word) {
  word_ = word;
  payload_.set_write();
  payload_.set_address(address);
  payload_.set_data_ptr(reinterpret_cast<unsigned char*>(&word_));
  payload_.set_data_length(4);
  payload_.set_streaming_width(4);
  return payload_;
}

void SecondInitiator::write_by_transport(std::uint32_t address, std::uint32_t word) {
  sc_time delay;
  socket->b_transport(writing(address, word), delay);
}

void SecondInitiator::write_by_debug(std::uint32_t address, std::uint32_t word) {
  socket->transport_dbg(writing(address, word));
}

void SecondInitiator::write_by_dmi(std::uint32_t address, std::uint32_t word) {
  if (!holds_dmi(address, address)) {
    dmi_.init();
    if (!socket->get_direct_mem_ptr(writing(address, word), dmi_) || !holds_dmi(address, address))
      throw std::runtime_error("no DMI for writing");
  }
  std::memcpy(dmi_.get_dmi_ptr() + (address - dmi_.get_start_address()), &word, 4);
}

void SecondInitiator::invalidate(sc_dt::uint64 first, sc_dt::uint64 last) {
  if (holds_dmi(first, last)) dmi_.init();
}

bool SecondInitiator::holds_dmi(sc_dt::uint64 first, sc_dt::uint64 last) const {
  return dmi_.is_write_allowed() && first <= dmi_.get_end_address() &&
         last >= dmi_.get_start_address();
}

}  // namespace tandem::test
