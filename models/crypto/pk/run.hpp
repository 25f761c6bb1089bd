#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "models/base/source.hpp"
#include "models/crypto/pk/storage.hpp"

namespace tandem::pk {

/// By the names of Counters.
using Tally = std::map<std::string_view, std::uint64_t>;

/// The energy of some of a command's cycles.
struct Window {
  std::uint64_t first = 0;
  std::vector<Femtojoules> energy{};

  std::uint64_t end() const { return first + energy.size(); }
};

/// One command, from its first cycle to its last. A design is straight-line code that drives it.
///
/// It depends only on the storage and the upsets, so a command is simply run again to add an upset,
/// or to learn the energy of another Window.
class Run {
 public:
  struct Tracing {
    Window& window;
    const Source& registers;
    const Source& datapath;
    const Source& work;
  };

  struct Terms {
    std::uint64_t start;
    /// Nobody needs to know yet what happens after this cycle.
    std::uint64_t horizon;
    /// All of it is `watched`.
    bool stepped;
  };

  Run(Storage& storage, std::span<const Upset> upsets, const Terms& terms, const Tracing* tracing)
      : storage_(storage),
        now_(terms.start),
        horizon_(terms.horizon),
        upsets_(upsets),
        stepped_(terms.stepped),
        tracing_(tracing) {}

  std::uint64_t now() const { return now_; }
  void tick(std::uint64_t cycles = 1) { now_ += cycles; }
  /// For parts that work side by side. It may go back.
  void move_to(std::uint64_t cycle) { now_ = cycle; }

  /// A long loop asks before each turn. If it may not, it ends, and what follows counts for
  /// nothing.
  bool may_go_on() {
    is_cut_ |= now_ > horizon_;
    return now_ <= horizon_;
  }
  bool is_cut() const { return is_cut_; }

  /// Whether anybody would see the steps of the next `cycles`. If not, the host's arithmetic will
  /// do, provided that it leaves the same values.
  bool watched(std::uint64_t cycles) const;
  bool traced(std::uint64_t cycles) const {
    return tracing_ != nullptr && now_ < tracing_->window.end() &&
           now_ + cycles > tracing_->window.first;
  }

  unsigned length() const { return storage_.length; }
  /// As it is now.
  Storage& storage();
  Number read(Place place) { return storage().number(place); }
  void write(Place place, const Number& value) { write(place, value, length()); }
  void write(Place place, const Number& value, unsigned bits);

  /// Lines or a register of the datapath that held `old` take `value` in `cycle`.
  void spend(std::uint64_t cycle, std::uint64_t old, std::uint64_t value);
  void spend(std::uint64_t cycle, const Number& old, const Number& value);
  /// From now on, lines carry the digits of `number`, one in each cycle.
  void stream(const Number& number, unsigned digit, unsigned digits);

  /// From now on, a multiplier whose inside is not modelled works. It has under 64 columns.
  void work(unsigned columns, unsigned cycles);

  /// Gives the low `bits` of `value` the upsets of `place`, from the cycle `first` through this
  /// one.
  void suffer(Place place, unsigned bits, std::uint64_t first, Number& value) const;

  void count(const Counter& counter, std::uint64_t amount = 1) { tally_[counter.name] += amount; }
  Tally& tally() { return tally_; }

 private:
  friend class Latch;

  void add(std::uint64_t cycle, Femtojoules energy);

  Storage& storage_;
  std::uint64_t now_;
  std::uint64_t horizon_;
  bool is_cut_ = false;
  std::span<const Upset> upsets_;
  bool stepped_;
  const Tracing* tracing_;
  Tally tally_;
  /// For each Place, the first cycle whose upsets no Latch has suffered.
  std::array<std::uint64_t, kDatapathPlace + kMostParts> unseen_{};
};

/// A register of the datapath. It reports what switches, and suffers the upsets that come while it
/// holds a value.
class Latch {
 public:
  /// It is clear, and then takes `value`. At this LENGTH, only so many of its bits are in use.
  Latch(Run& run, Place place, unsigned bits, Number value = 0)
      : run_(run), place_(place), bits_(bits) {
    set(std::move(value));
  }
  /// One of the unit's stored numbers, which the datapath now works on.
  static Latch stored(Run& run, Place place, unsigned bits);

  const Number& get() {
    run_.suffer(place_, bits_, run_.unseen_[place_], value_);
    pass(run_.now() + 1);
    return value_;
  }
  void set(Number value) {
    if (run_.traced(1)) run_.spend(run_.now(), value_, value);
    set_quietly(std::move(value));
  }
  /// It takes one digit in each cycle from now on.
  void set_by_digits(Number value, unsigned digit, unsigned digits);
  /// The caller reports what switches.
  void set_quietly(Number value) {
    value_ = std::move(value);
    pass(run_.now());
  }
  /// Of a stored one: its value outlasts the command.
  void store() { run_.storage().set(place_, get(), bits_); }

 private:
  /// The upsets before that cycle no longer reach it.
  void pass(std::uint64_t cycle) { run_.unseen_[place_] = std::max(run_.unseen_[place_], cycle); }

  Run& run_;
  Place place_;
  unsigned bits_;
  Number value_;
};

}  // namespace tandem::pk
