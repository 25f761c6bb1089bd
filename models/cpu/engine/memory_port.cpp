#include "models/cpu/engine/memory_port.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "models/base/interrupt_line.hpp"

namespace tandem {
namespace {

Trap::Refusal refusal_of(const tlm::tlm_generic_payload& payload) {
  const tlm::tlm_response_status status = payload.get_response_status();
  if (status == tlm::TLM_ADDRESS_ERROR_RESPONSE) return Trap::Refusal::kUnmapped;
  if (status == tlm::TLM_COMMAND_ERROR_RESPONSE && payload.is_write())
    return Trap::Refusal::kReadOnly;
  return Trap::Refusal::kTargetError;
}

AccessExtension::Exclusive exclusive(Cycle kind) {
  switch (kind) {
    case Cycle::kLocked: return AccessExtension::Exclusive::kLock;
    case Cycle::kReserving: return AccessExtension::Exclusive::kReserve;
    case Cycle::kConditional: return AccessExtension::Exclusive::kIfReserved;
    default: return AccessExtension::Exclusive::kNo;
  }
}

/// Sets a flag while it lives. A restore unwinds the thread from wherever it waits.
class Raised {
 public:
  explicit Raised(bool& flag) : flag_(flag) { flag = true; }
  ~Raised() { flag_ = false; }
  Raised(const Raised&) = delete;
  Raised& operator=(const Raised&) = delete;

 private:
  bool& flag_;
};

}  // namespace

using sc_core::sc_time;

MemoryPort::MemoryPort(Socket& socket, const Environment& environment, CoreState& state,
                       Routes* routes)
    : socket_(socket),
      environment_(environment),
      state_(state),
      routes_(routes),
      direct_(socket, clock_, std::bind_front(&MemoryPort::is_slow, this), routes) {
  socket.register_invalidate_direct_mem_ptr(this, &MemoryPort::invalidate);
}

std::uint32_t MemoryPort::load(unsigned bytes, Cycle kind, std::uint32_t address) {
  std::uint32_t value = 0;
  access(tlm::TLM_READ_COMMAND, bytes, kind, address, value);
  return value;
}

void MemoryPort::store(unsigned bytes, Cycle kind, std::uint32_t address, std::uint32_t value) {
  access(tlm::TLM_WRITE_COMMAND, bytes, kind, address, value);
  if (address != watched_store_) return;
  disturbed_ = true;
  spoil_log();
  store_listener_(value);
}

bool MemoryPort::store_if_reserved(std::uint32_t address, std::uint32_t value) {
  extension_.lost_reservation = false;
  store(4, Cycle::kConditional, address, value);
  return !extension_.lost_reservation;
}

void MemoryPort::watch_store(std::uint32_t address, std::function<void(std::uint32_t)> listener) {
  watched_store_ = address;
  store_listener_ = std::move(listener);
  direct_.renew_shortcuts(tlm::TLM_WRITE_COMMAND);
}

void MemoryPort::watch_accesses(std::vector<AccessWatch> watches) {
  watches_ = std::move(watches);
  direct_.renew_shortcuts(tlm::TLM_READ_COMMAND);
  direct_.renew_shortcuts(tlm::TLM_WRITE_COMMAND);
}

bool MemoryPort::is_slow(std::uint32_t page, tlm::tlm_command command) const {
  constexpr std::uint32_t kBytes = DirectMemory::kPageBytes;
  if (command == tlm::TLM_WRITE_COMMAND &&
      (stores_are_slow_ || (watched_store_ && *watched_store_ - page < kBytes)))
    return true;
  return std::ranges::any_of(
      watches_, [page](const AccessWatch& watch) { return watch.meets(page, kBytes); });
}

void MemoryPort::set_polls(const PollDetector& polls) {
  polls_ = polls;
  follow_polls();
}

void MemoryPort::follow_polls() {
  const bool slow = polls_.wants_stores() || log_ != nullptr;
  if (std::exchange(stores_are_slow_, slow) != slow)
    direct_.renew_shortcuts(tlm::TLM_WRITE_COMMAND);
}

void MemoryPort::keep_log(TurnLog* log) {
  log_ = log;
  follow_polls();
}

void MemoryPort::log_transaction(TurnLog& log, const sc_time& asked, const sc_time& delay) const {
  // After a hint at DMI, the next turn will not use the bus.
  if (!extension_.steady || !extension_.time || payload_.is_dmi_allowed() ||
      extension_.exclusive != AccessExtension::Exclusive::kNo) {
    log.spoilt = true;
    return;
  }
  // Its cycles must not depend on when it begins: by the edges of another clock, or by the fraction
  // of a tick that this one's are rounded by.
  const bool took_turn = extension_.end.has_value();
  const sc_time taken =
      took_turn ? extension_.time->of(payload_.get_data_length(), extension_.sequential) : delay;
  if (asked != clock_.duration(state_.cycles) ||
      (took_turn ? extension_.bus_hertz != clock_.hertz() : clock_.elapsed() != asked) ||
      clock_.cycles_covering(taken) != clock_.cycles_covering(taken - sc_time::from_value(1)))
    log.spoilt = true;
  log.steady_until = shorter(log.steady_until, extension_.steady->until);
  if (extension_.steady->reads != nullptr) log.reads.push_back(extension_.steady->reads);
}

void MemoryPort::transfer(std::uint64_t address) {
  std::uint32_t word = 0;
  const std::uint32_t taken =
      transact(tlm::TLM_WRITE_COMMAND, 4, Cycle::kNonsequential, address, word);
  state_.cycles += taken;
}

void MemoryPort::access(tlm::tlm_command command, unsigned bytes, Cycle kind, std::uint32_t address,
                        std::uint32_t& value) {
  const bool reading = command == tlm::TLM_READ_COMMAND;
  // Only the bus knows of others' writes to a reserved word.
  const bool needs_bus = kind == Cycle::kReserving || kind == Cycle::kConditional;
  if (const auto window = direct_.window(address, command);
      window.holds(address, bytes) && !needs_bus) {
    std::uint32_t old = 0;
    std::memcpy(&old, window.at(address), bytes);
    if (reading) {
      value = old;
    } else {
      if (polls_.wants_stores()) polls_.before_store(address, {window.at(address), bytes}, value);
      if (log_ != nullptr) log_->stores.before_store(address, {window.at(address), bytes}, value);
      std::memcpy(window.at(address), &value, bytes);
    }
    if (routes_ != nullptr) routes_->report(state_.cycles, {!reading, bytes, address, value, old});
    state_.cycles += window.cycles.of(bytes, kind);
  } else if (state_.frozen_at) {
    access_in_no_time(command, bytes, address, value);
  } else {
    access_over_the_bus(command, bytes, kind, address, value);
  }
  follow_polls();
  if (watches_.empty() || state_.frozen_at) return;
  disturbed_ = true;
  if (std::ranges::none_of(watches_,
                           [=](const AccessWatch& watch) { return watch.meets(address, bytes); }))
    return;
  spoil_log();
  ++deeds_;
  announce({.is_write = !reading,
            .address = address,
            .bytes = bytes,
            .value = value & ~0U >> (32 - 8 * bytes),
            .end = state_.cycles},
           watches_);
}

void MemoryPort::access_in_no_time(tlm::tlm_command command, unsigned bytes, std::uint32_t address,
                                   std::uint32_t& value) {
  if (!is_memory_(address, bytes, command == tlm::TLM_WRITE_COMMAND))
    throw Trap{.cause = Trap::Cause::kNeedsTime,
               .address = address,
               .refusal = Trap::Refusal::kTargetError};
  debug(command, address, {reinterpret_cast<std::uint8_t*>(&value), bytes});
}

void MemoryPort::access_over_the_bus(tlm::tlm_command command, unsigned bytes, Cycle kind,
                                     std::uint32_t address, std::uint32_t& value) {
  const bool reading = command == tlm::TLM_READ_COMMAND;
  if (reading) {
    if (const auto began = polls_.before_load(state_))
      environment_.note(doing::kPolling, *began, state_.cycles);
  } else if (locked_value_ != value) {  // A swap that finds a lock taken changes nothing.
    polls_.forget();
  }
  if (routes_ != nullptr && !reading && routes_->has_cells(address)) extension_.replaced = 0;
  const std::uint32_t taken = transact(command, bytes, kind, address, value);
  const std::uint32_t old = std::exchange(extension_.replaced, std::nullopt).value_or(0);
  if (routes_ != nullptr) routes_->report(state_.cycles, {!reading, bytes, address, value, old});
  state_.cycles += taken;
  locked_value_ = kind == Cycle::kLocked ? std::optional(value) : std::nullopt;
  if (payload_.is_response_error()) {
    throw Trap{.cause = reading ? Trap::Cause::kLoad : Trap::Cause::kStore,
               .address = address,
               .refusal = refusal_of(payload_)};
  }
}

std::optional<MemoryPort::Fetched> MemoryPort::fetch(unsigned bytes, Cycle kind,
                                                     std::uint32_t address) {
  std::uint32_t bits = 0;
  if (const auto window = direct_.window(address, tlm::TLM_READ_COMMAND);
      window.holds(address, bytes)) {
    std::memcpy(&bits, window.at(address), bytes);
    return Fetched{.bits = bits,
                   .cycles = {.nonsequential = window.cycles.of(bytes, Cycle::kNonsequential),
                              .sequential = window.cycles.of(bytes, Cycle::kSequential)}};
  }
  if (state_.frozen_at) {
    if (!is_memory_(address, bytes, /*writing=*/false)) return std::nullopt;
    access_in_no_time(tlm::TLM_READ_COMMAND, bytes, address, bits);
    return Fetched{.bits = bits, .cycles = {}};
  }
  spoil_log();
  const std::uint32_t taken = transact(tlm::TLM_READ_COMMAND, bytes, kind, address, bits);
  if (payload_.is_response_error()) return std::nullopt;
  const auto cycles = [&](bool sequential) {
    if (!extension_.time) return taken;
    return static_cast<std::uint32_t>(
        clock_.cycles_covering(extension_.time->of(bytes, sequential)));
  };
  return Fetched{.bits = bits,
                 .cycles = {.nonsequential = cycles(false), .sequential = cycles(true)}};
}

std::optional<MemoryPort::Fetched> MemoryPort::fetch_first(unsigned bytes, std::uint32_t address) {
  const Raised starting(starting_instruction_);
  return fetch(bytes, Cycle::kSequential, address);
}

std::uint32_t MemoryPort::transact(tlm::tlm_command command, unsigned bytes, Cycle kind,
                                   std::uint64_t address, std::uint32_t& value) {
  synchronise();
  const Raised waiting(waiting_);
  const Raised transacting(transacting_);
  disturbed_ = true;
  payload_.set_command(command);
  payload_.set_address(address);
  payload_.set_data_ptr(reinterpret_cast<unsigned char*>(&value));
  payload_.set_data_length(bytes);
  payload_.set_streaming_width(bytes);
  payload_.set_dmi_allowed(false);
  payload_.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
  extension_.sequential = kind == Cycle::kSequential;
  extension_.exclusive = exclusive(kind);
  extension_.time.reset();
  extension_.end.reset();
  extension_.asks_if_steady = log_ != nullptr && !log_->spoilt;
  extension_.steady.reset();

  const std::uint64_t now = clock_.cycle();
  const sc_time asked = log_ != nullptr ? clock_.elapsed() : sc_core::SC_ZERO_TIME;
  sc_time delay;
  // How long it stalls is known only afterwards, when the meter may have passed.
  set_doing(Activity::Doing::kIdle);
  socket_->b_transport(payload_, delay);
  ++deeds_;
  if (log_ != nullptr) log_transaction(*log_, asked, delay);
  if (payload_.is_dmi_allowed())
    direct_.forget_refusal(static_cast<std::uint32_t>(address), command);
  const AccessSpan span = extension_.span(clock_, now, bytes, delay);
  if (extension_.end && span.start != state_.cycles) {
    environment_.note(doing::kStalled, state_.cycles, span.start);
    state_.stall_cycles += span.start - state_.cycles;
    state_.cycles = span.start;
  }
  set_doing(Activity::Doing::kWorking);
  state_.last_access = state_.cycles;
  return static_cast<std::uint32_t>(span.cycles);
}

void MemoryPort::synchronise() {
  if (const sc_time ahead = clock_.until(state_.cycles); ahead != sc_core::SC_ZERO_TIME) {
    const Raised waiting(waiting_);
    sc_core::wait(ahead);
  }
  ++deeds_;  // Whoever has waited for this acts next.
}

std::size_t MemoryPort::peek(std::uint32_t address, std::span<std::uint8_t> data) {
  return debug(tlm::TLM_READ_COMMAND, address, data);
}

std::size_t MemoryPort::poke(std::uint32_t address, std::span<const std::uint8_t> data) {
  std::vector<std::uint8_t> copy(data.begin(), data.end());  // A payload's data is not const.
  return debug(tlm::TLM_WRITE_COMMAND, address, copy);
}

std::size_t MemoryPort::debug(tlm::tlm_command command, std::uint32_t address,
                              std::span<std::uint8_t> data) {
  tlm::tlm_generic_payload payload;
  payload.set_command(command);
  payload.set_address(address);
  payload.set_data_ptr(data.data());
  payload.set_data_length(static_cast<unsigned>(data.size()));
  return socket_->transport_dbg(payload);
}

}  // namespace tandem
