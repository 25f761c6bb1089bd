#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "models/cpu/translator/schedule.hpp"
#include "models/cpu/translator/x86_64/frame.hpp"

namespace tandem::translator::x86_64 {

/// Keeps values in the host's registers along a Schedule. When it runs short, the one that is
/// needed last goes to memory: to its own cell if that is free, since it must get there anyway.
class Registers {
 public:
  /// Where everything is. A side path starts from a copy.
  struct Places {
    std::array<Value, 16> registers{};
    /// The cells, and then the stack.
    std::array<Value, kCells + kSpills> memory{};
    /// What each cell should hold by now.
    std::array<Value, kCells> assigned{};
  };

  Registers(Xbyak::CodeGenerator& code, const Trace& trace, Data& data);

  const Places& places() const { return places_; }
  void begin(const Schedule& path, const Places& places);
  /// Comes before each item of the path. Whatever is asked for stays put until the next.
  void begin_item(std::size_t index);

  bool is_in_register(Value value) const { return register_of(value) >= 0; }
  /// Whether its register can be overwritten after this item has read it.
  bool is_expendable(Value value) const;

  Xbyak::Reg32 load(Value value);
  /// A register, or else memory. It lasts for the item.
  const Xbyak::Operand& operand(Value value);

  /// A register for the item's result, which differs from those of its inputs.
  Xbyak::Reg32 fresh();
  /// The same, but perhaps that of `input`.
  Xbyak::Reg32 fresh_or(Value input);
  /// The same, with a copy of `input`. It leaves the host's flags alone, as all of these do.
  Xbyak::Reg32 copy_of(Value input);
  void bind(Value result, const Xbyak::Reg& to);

  void assign(Cell cell, Value value);
  void write_back(Cell cell, Value value);

 private:
  static constexpr std::uint32_t kNever = ~0U;

  /// Within the present path.
  struct Use {
    std::uint32_t path = 0;
    /// The items that read it, and the last that needs it to be somewhere.
    std::uint32_t next = kNever;
    std::uint32_t last = 0;
  };
  /// Where it was last seen, which `places_` must confirm.
  struct Hint {
    std::uint8_t in_register = 0;
    Cell cell = 0;
    std::uint16_t in_memory = 0;
  };

  Use& use_of(Value value);
  bool is_needed_from(Value value, std::size_t item) const;
  std::uint32_t next_read(Value value) const;
  int register_of(Value value) const;
  int place_of(Value value) const;
  /// Whether overwriting it would lose a value.
  bool is_only_copy(unsigned place);

  Xbyak::Address at(unsigned place, bool wide = false) const;
  void move(const Xbyak::Reg32& to, Value value);
  void save(Value value, const Xbyak::Reg32& from);
  Xbyak::Reg32 lock(int index);

  Xbyak::CodeGenerator& code_;
  const Values& values_;
  Data& data_;
  std::vector<int> usable_;

  Places places_;
  std::vector<Hint> hints_;
  std::vector<Use> uses_;
  /// For each input of each item, the next item that reads it.
  std::vector<std::array<std::uint32_t, 4>> next_reads_;
  const Schedule* path_ = nullptr;
  std::uint32_t paths_ = 0;
  std::size_t item_ = 0;
  unsigned locked_ = 0;
  boost::container::static_vector<Xbyak::Reg32, 4> lent_registers_;
  boost::container::static_vector<Xbyak::Address, 4> lent_addresses_;
};

}  // namespace tandem::translator::x86_64
