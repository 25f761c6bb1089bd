#pragma once

#include <cstddef>
#include <cstdint>

#include "models/base/clock.hpp"
#include "models/power/meter.hpp"
#include "platform/config/json.hpp"

namespace tandem {

/// Some of a meter's accounts, kept in a core's cycles. Without a meter it does nothing.
class EnergyAccounts {
 public:
  EnergyAccounts() = default;
  EnergyAccounts(Meter* meter, const Clock& clock, std::size_t count)
      : meter_(meter),
        hertz_(clock.hertz()),
        first_(meter != nullptr ? meter->add_accounts(count) : 0) {}

  bool is_metered() const { return meter_ != nullptr; }
  Ledger::Account account(std::size_t index) const { return first_ + index; }
  void open(std::size_t index, std::uint64_t cycle) const {
    mark(index, Ledger::Edge::kOpen, cycle);
  }
  void close(std::size_t index, std::uint64_t cycle) const {
    mark(index, Ledger::Edge::kClose, cycle);
  }

  /// How long the supply has stalled the chip between these cycles.
  double stalled_seconds(std::uint64_t first, std::uint64_t end) const {
    return meter_ != nullptr
               ? meter_->stalled_seconds({hertz_, end}) - meter_->stalled_seconds({hertz_, first})
               : 0;
  }

  /// `cycles` is the length of the account's spans.
  void report(Json& entry, std::string_view key, std::size_t index, std::uint64_t cycles) const {
    const double seconds = static_cast<double>(cycles) / static_cast<double>(hertz_);
    if (meter_ != nullptr) entry.set(key, Json::real(meter_->energy_of(account(index), seconds)));
  }

 private:
  void mark(std::size_t index, Ledger::Edge edge, std::uint64_t cycle) const {
    if (meter_ != nullptr) meter_->mark(account(index), edge, {hertz_, cycle});
  }

  Meter* meter_ = nullptr;
  std::uint64_t hertz_ = 1;
  Ledger::Account first_ = 0;
};

}  // namespace tandem
