#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <tlm>

#include "models/base/clock.hpp"

namespace tandem {

/// How long a target takes, as seen through the buses on the way to it. An access is one beat for
/// each `beat_bytes`; every beat but the first is sequential.
struct AccessTime {
  sc_core::sc_time nonsequential;
  sc_core::sc_time sequential;
  unsigned beat_bytes = 4;

  /// For a target that gives only the standard's DMI latency, which is for one byte.
  static AccessTime from_latency(const sc_core::sc_time& latency) {
    return {.nonsequential = 4 * latency, .sequential = 4 * latency};
  }

  sc_core::sc_time of(unsigned bytes, bool first_is_sequential) const {
    const sc_core::sc_time& first = first_is_sequential ? sequential : nonsequential;
    if (bytes <= beat_bytes) return first;
    return first + sc_core::sc_time::from_value((bytes - 1) / beat_bytes * sequential.value());
  }
};

/// An access in its initiator's cycles, without the wait for the bus.
struct AccessSpan {
  std::uint64_t start;
  std::uint64_t cycles;
};

/// A target's promise that a read can be left out: made again, it would give the same value, take
/// as long and change nothing. Any other access that changes something ends the promise.
struct SteadyRead {
  /// It holds for reads that begin before Clock::elapsed reads this.
  sc_core::sc_time until = sc_core::sc_max_time();
  /// The target's count of reads, if it has one. Whoever leaves some out adds them.
  std::uint64_t* reads = nullptr;
};

/// An ignorable extension on transactions and DMI requests, for what the generic payload and the
/// DMI descriptor cannot say. Every model also works with peers that know nothing of it.
struct AccessExtension : tlm::tlm_extension<AccessExtension> {
  /// How an access makes an atomic pair with another through the same extension.
  enum class Exclusive : std::uint8_t {
    kNo,
    kLock,        ///< The initiator keeps the bus until its next access.
    kReserve,     ///< The bus watches for others' writes to this word.
    kIfReserved,  ///< It writes only if there was none.
  };

  Exclusive exclusive = Exclusive::kNo;
  /// From the initiator: this access continues the one before it.
  bool sequential = false;
  /// From the initiator, in a DMI request: it has decoded this many bytes from the address on.
  std::uint32_t code_bytes = 0;

  /// From the initiator, for a read: it wants `steady`, which may cost the target some work.
  bool asks_if_steady = false;

  /// If the initiator sets it for a write of up to a word, the target puts there what it replaces.
  std::optional<std::uint32_t> replaced;

  /// From the target. Waiting for the bus is not part of it.
  std::optional<AccessTime> time;
  /// From a bus for which the access took its turn: when it ends, as Clock::elapsed will read.
  std::optional<sc_core::sc_time> end;
  /// With `end`: the clock of that bus.
  std::uint64_t bus_hertz = 0;
  /// From the target, if it was asked and knows.
  std::optional<SteadyRead> steady;
  /// From the bus, for kIfReserved: nothing was written.
  bool lost_reservation = false;
  /// From the target: it will invalidate DMI over decoded bytes before anybody changes them.
  bool guards_code = false;

  /// For the initiator, when b_transport has returned with `delay`. It had asked in cycle `asked`.
  AccessSpan span(const Clock& clock, std::uint64_t asked, unsigned bytes,
                  const sc_core::sc_time& delay) const {
    // A target may wait as well as annotate.
    const std::uint64_t last =
        std::max(asked + 1, end ? clock.cycles_covering(*end) : clock.next_edge(delay));
    const std::uint64_t own =
        end && time ? clock.cycles_covering(time->of(bytes, sequential)) : last - asked;
    const std::uint64_t start = last - std::min(own, last - asked);
    return {.start = start, .cycles = last - start};
  }

  tlm_extension_base* clone() const override { return new AccessExtension(*this); }
  void copy_from(const tlm_extension_base& other) override {
    *this = dynamic_cast<const AccessExtension&>(other);
  }
};

/// Lends a payload an extension that it must not free.
class ScopedExtension {
 public:
  ScopedExtension(tlm::tlm_generic_payload& payload, AccessExtension& extension)
      : payload_(payload), previous_(payload.set_extension(&extension)) {}
  ~ScopedExtension() { payload_.set_extension(previous_); }
  ScopedExtension(const ScopedExtension&) = delete;
  ScopedExtension& operator=(const ScopedExtension&) = delete;

 private:
  tlm::tlm_generic_payload& payload_;
  AccessExtension* previous_;
};

}  // namespace tandem
