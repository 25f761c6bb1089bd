#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <cstdint>
#include <optional>
#include <systemc>
#include <tlm>
#include <vector>

#include "models/cpu/engine/coprocessor.hpp"
#include "tests/unit/support/arm_program.hpp"

/// Peers of the core that use nothing of Tandem's but the coprocessor interface.
namespace tandem::test {

/// Takes the instructions for its number, and notes what it is given.
struct MockCoprocessor : sc_core::sc_module, Coprocessor {
  MockCoprocessor(const sc_core::sc_module_name& name, std::uint32_t own_number, Reply own_reply)
      : sc_module(name), number(own_number), reply(own_reply) {}

  Reply execute(const Request& request) override;
  void take_word(unsigned index, std::uint32_t word) override { words.at(index) = word; }
  std::uint32_t give_word(unsigned index) override { return words.at(index); }

  std::uint32_t number;
  Reply reply;
  std::vector<Request> requests;
  Words words = Words(reply.words);
};

/// A RAM in plain TLM-2.0, whose every access takes `latency`.
class StrangersMemory : public sc_core::sc_module {
 public:
  enum class Style : std::uint8_t { kAnnotating, kPlainDmi, kWaiting };
  static constexpr std::uint32_t kBytes = 0x800;

  tlm_utils::simple_target_socket<StrangersMemory> socket{"socket"};
  unsigned transactions = 0;

  StrangersMemory(const sc_core::sc_module_name& name, Style style,
                  const sc_core::sc_time& latency);

 private:
  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  unsigned transport_dbg(tlm::tlm_generic_payload& payload);
  bool get_direct_mem_ptr(tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi);

  Style style_;
  sc_core::sc_time latency_;
  std::vector<std::uint8_t> bytes_ = std::vector<std::uint8_t>(kBytes);
};

/// Writes words, as a DMA engine would.
class SecondInitiator : public sc_core::sc_module {
 public:
  tlm_utils::simple_initiator_socket<SecondInitiator> socket{"socket"};

  explicit SecondInitiator(const sc_core::sc_module_name& name);

  void write_by_transport(std::uint32_t address, std::uint32_t word);
  void write_by_debug(std::uint32_t address, std::uint32_t word);
  /// Keeps its pointer until it is invalidated, as the standard allows.
  void write_by_dmi(std::uint32_t address, std::uint32_t word);

 private:
  tlm::tlm_generic_payload& writing(std::uint32_t address, std::uint32_t word);
  void invalidate(sc_dt::uint64 first, sc_dt::uint64 last);
  bool holds_dmi(sc_dt::uint64 first, sc_dt::uint64 last) const;

  tlm::tlm_generic_payload payload_;
  std::uint32_t word_ = 0;
  tlm::tlm_dmi dmi_;
};

}  // namespace tandem::test
