#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <tlm>
#include <utility>

#include "models/base/access_watch.hpp"
#include "models/base/component.hpp"
#include "models/cpu/engine/core_state.hpp"
#include "models/cpu/engine/direct_memory.hpp"
#include "models/cpu/engine/instruction.hpp"
#include "models/cpu/engine/poll_detector.hpp"
#include "models/cpu/engine/turn_log.hpp"

namespace tandem {

/// A core's way to memory: DMI where it is granted, else a transaction at the access's own cycle.
class MemoryPort {
 public:
  using Socket = tlm_utils::simple_initiator_socket<MemoryPort>;

  /// Whether a RAM, or for reading a ROM, holds these bytes.
  using IsMemory = std::function<bool(std::uint32_t address, unsigned bytes, bool writing)>;

  struct Fetched {
    std::uint32_t bits;
    FetchCycles cycles;
  };

  /// It counts its cycles in the core's `state`. `routes` is null unless power is modelled.
  MemoryPort(Socket& socket, const Environment& environment, CoreState& state, Routes* routes);

  DirectMemory& direct() { return direct_; }

  /// Both add their cycles to the core's, and throw a Trap on an error response.
  std::uint32_t load(unsigned bytes, Cycle kind, std::uint32_t address);
  void store(unsigned bytes, Cycle kind, std::uint32_t address, std::uint32_t value);
  /// Adds only the cycles that it waited for the bus: the instruction's semantics add the rest.
  std::optional<Fetched> fetch(unsigned bytes, Cycle kind, std::uint32_t address);
  /// The same for the first fetch of an instruction, before which the core may be saved.
  std::optional<Fetched> fetch_first(unsigned bytes, std::uint32_t address);
  /// Stores a word unless another initiator has written it since a Cycle::kReserving load.
  bool store_if_reserved(std::uint32_t address, std::uint32_t value);

  /// Moves a word to a target, which may lie beyond the addresses that firmware has.
  void transfer(std::uint64_t address);
  /// While time is frozen, only these bytes can be accessed.
  void set_memories(IsMemory is_memory) { is_memory_ = std::move(is_memory); }

  void watch_accesses(std::vector<AccessWatch> watches);
  /// Calls `listener` with the value of each store to `address`.
  void watch_store(std::uint32_t address, std::function<void(std::uint32_t)> listener);

  /// Debug transport. Both return how many bytes they moved.
  std::size_t peek(std::uint32_t address, std::span<std::uint8_t> data);
  std::size_t poke(std::uint32_t address, std::span<const std::uint8_t> data);

  const PollDetector& polls() const { return polls_; }
  void set_polls(const PollDetector& polls);

  /// Fills `log` from now on; null ends that.
  void keep_log(TurnLog* log);
  /// For whatever acts on the core, or for it, other than through loads and stores.
  void spoil_log() {
    if (log_ != nullptr) log_->spoilt = true;
  }
  /// As Initiator::deeds.
  std::uint64_t deeds() const { return deeds_; }

  /// Lets the kernel catch up with the core.
  void synchronise();
  /// Whether the thread waits here, in the middle of an instruction.
  bool waits_within_instruction() const { return waiting_ && !starting_instruction_; }
  bool waits_for_the_bus() const { return transacting_; }
  void note_disturbance() { disturbed_ = true; }
  /// Whether others have run or code has changed since the last call, so that the core must look
  /// up before it runs on.
  bool take_disturbance() { return std::exchange(disturbed_, false) || direct_.code_is_stale(); }

 private:
  /// Adds the cycles that it stalled, and returns those of the access itself. The response is left
  /// in `payload_`.
  std::uint32_t transact(tlm::tlm_command command, unsigned bytes, Cycle kind,
                         std::uint64_t address, std::uint32_t& value);
  void access(tlm::tlm_command command, unsigned bytes, Cycle kind, std::uint32_t address,
              std::uint32_t& value);
  void access_over_the_bus(tlm::tlm_command command, unsigned bytes, Cycle kind,
                           std::uint32_t address, std::uint32_t& value);
  void access_in_no_time(tlm::tlm_command command, unsigned bytes, std::uint32_t address,
                         std::uint32_t& value);
  void set_doing(Activity::Doing doing) const {
    if (routes_ != nullptr) environment_.activity->set_doing(state_.cycles, doing);
  }
  bool is_slow(std::uint32_t page, tlm::tlm_command command) const;
  /// Enters the transaction that has just returned with `delay`. `asked` is when it began.
  void log_transaction(TurnLog& log, const sc_core::sc_time& asked,
                       const sc_core::sc_time& delay) const;
  /// After each call to `polls_`.
  void follow_polls();
  std::size_t debug(tlm::tlm_command command, std::uint32_t address, std::span<std::uint8_t> data);
  void invalidate(sc_dt::uint64 first, sc_dt::uint64 last) { direct_.invalidate(first, last); }

  Socket& socket_;
  const Environment& environment_;
  const Clock& clock_ = environment_.clock;
  CoreState& state_;
  Routes* routes_;
  DirectMemory direct_;
  tlm::tlm_generic_payload payload_;
  AccessExtension extension_;
  ScopedExtension lent_{payload_, extension_};
  bool disturbed_ = false;
  bool waiting_ = false;
  bool transacting_ = false;
  bool starting_instruction_ = false;

  PollDetector polls_;
  TurnLog* log_ = nullptr;
  std::uint64_t deeds_ = 0;
  bool stores_are_slow_ = false;
  /// What a Cycle::kLocked load has just read.
  std::optional<std::uint32_t> locked_value_;
  IsMemory is_memory_;
  std::vector<AccessWatch> watches_;
  std::optional<std::uint32_t> watched_store_;
  std::function<void(std::uint32_t)> store_listener_;
};

}  // namespace tandem
