#include "models/cpu/translator/x86_64/registers.hpp"

#include <algorithm>
#include <cstddef>

namespace tandem::translator::x86_64 {

using Xbyak::Reg32;
using namespace Xbyak::util;

Registers::Registers(Xbyak::CodeGenerator& code, const Trace& trace, Data& data)
    : code_(code),
      values_(trace.values),
      data_(data),
      hints_(values_.size()),
      uses_(values_.size()) {
  for (const Reg32& each : {ecx, edx, esi, edi, r8d, r9d, r10d, r11d, r12d, r13d})
    usable_.push_back(each.getIdx());
  if (!trace.adds_energy) usable_.push_back(kRing.getIdx());
  for (Value value = 1; value != values_.size(); ++value) {
    if (values_[value].op == Op::kCell) places_.memory.at(values_[value].number) = value;
  }
}

void Registers::begin(const Schedule& path, const Places& places) {
  path_ = &path;
  ++paths_;
  places_ = places;
  for (std::size_t i = 0; i < places.registers.size(); ++i)
    hints_[places.registers[i]].in_register = static_cast<std::uint8_t>(i);
  for (std::size_t i = 0; i < places.memory.size(); ++i)
    hints_[places.memory[i]].in_memory = static_cast<std::uint16_t>(i);

  next_reads_.resize(path.items.size());
  for (auto index = static_cast<std::uint32_t>(path.items.size()); index-- > 0;) {
    const Schedule::Item& item = path.items[index];
    for (std::size_t i = 0; i < item.inputs.size(); ++i)
      next_reads_[index][i] = use_of(item.inputs[i]).next;
    const auto keep = [&](Value value) {
      use_of(value).last = std::max(use_of(value).last, index + 1);
    };
    for (const Value input : item.inputs) {
      keep(input);
      if (!item.cell) use_of(input).next = index;  // A value can as well be written back sooner.
    }
    if (item.side) std::ranges::for_each(path.sides[*item.side].inherited, keep);
  }
}

Registers::Use& Registers::use_of(Value value) {
  Use& use = uses_[value];
  if (use.path != paths_) use = {.path = paths_};
  return use;
}

void Registers::begin_item(std::size_t index) {
  item_ = index;
  locked_ = 0;
  lent_registers_.clear();
  lent_addresses_.clear();
  const auto& inputs = path_->items[index].inputs;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    uses_[inputs[i]].next = next_reads_[index][i];
    if (is_in_register(inputs[i])) lock(register_of(inputs[i]));
  }
}

bool Registers::is_needed_from(Value value, std::size_t item) const {
  return uses_[value].path == paths_ && uses_[value].last > item;
}

std::uint32_t Registers::next_read(Value value) const {
  return uses_[value].path == paths_ ? uses_[value].next : kNever;
}

int Registers::register_of(Value value) const {
  const int hint = hints_[value].in_register;
  return places_.registers[hint] == value ? hint : -1;
}

int Registers::place_of(Value value) const {
  const int hint = hints_[value].in_memory;
  return places_.memory[hint] == value ? hint : -1;
}

bool Registers::is_expendable(Value value) const {
  return is_in_register(value) && (!is_needed_from(value, item_ + 1) ||
                                   (next_read(value) == kNever && place_of(value) >= 0));
}

bool Registers::is_only_copy(unsigned place) {
  const Value value = places_.memory[place];
  if (!is_needed_from(value, item_) || place_of(value) != static_cast<int>(place)) return false;
  for (std::size_t other = 0; other < places_.memory.size(); ++other) {
    if (other == place || places_.memory[other] != value) continue;
    hints_[value].in_memory = static_cast<std::uint16_t>(other);
    return false;
  }
  return !is_in_register(value);
}

Xbyak::Address Registers::at(unsigned place, bool wide) const {
  if (place >= kCells) return (wide ? qword : dword)[rsp + std::size_t{8} * (place - kCells)];
  if (place >= kSlotCells) return dword[rip + &data_.mirrored.at(place - kSlotCells)];
  return dword[kState + offsetof(CoreState, slots) + std::size_t{4} * place];
}

Reg32 Registers::lock(int index) {
  locked_ |= 1U << index;
  return Reg32(index);
}

void Registers::move(const Reg32& to, Value value) {
  if (values_.is_constant(value)) {
    code_.mov(to, values_.number(value));
  } else if (is_in_register(value)) {
    code_.mov(to, Reg32(register_of(value)));
  } else if (place_of(value) < 0) {
    throw Xbyak::Error(Xbyak::ERR_INTERNAL);
  } else if (values_[value].op == Op::kPointer) {
    code_.mov(to.cvt64(), at(place_of(value), true));
  } else {
    code_.mov(to, at(place_of(value)));
  }
}

void Registers::save(Value value, const Reg32& from) {
  unsigned place = hints_[value].cell;
  if (places_.assigned[place] != value || is_needed_from(places_.memory[place], item_)) {
    for (place = kCells; is_needed_from(places_.memory[place], item_);) {
      if (++place == places_.memory.size()) throw Xbyak::Error(Xbyak::ERR_CODE_IS_TOO_BIG);
    }
  }
  if (values_[value].op == Op::kPointer) {
    code_.mov(at(place, true), from.cvt64());
  } else {
    code_.mov(at(place), from);
  }
  places_.memory[place] = value;
  hints_[value].in_memory = static_cast<std::uint16_t>(place);
}

Reg32 Registers::fresh() {
  int best = -1;
  std::uint64_t best_rank = 0;
  for (const int index : usable_) {
    const Value held = places_.registers[index];
    if ((locked_ >> index & 1) != 0) continue;
    if (!is_needed_from(held, item_)) {
      places_.registers[index] = kNone;
      return lock(index);
    }
    const std::uint64_t rank = std::uint64_t{next_read(held)} * 2 + (place_of(held) >= 0 ? 1 : 0);
    if (best < 0 || rank > best_rank) std::tie(best, best_rank) = std::pair(index, rank);
  }
  const Value evicted = places_.registers[best];
  if (place_of(evicted) < 0) save(evicted, Reg32(best));
  places_.registers[best] = kNone;
  return lock(best);
}

Reg32 Registers::fresh_or(Value input) {
  return is_expendable(input) ? lock(register_of(input)) : fresh();
}

Reg32 Registers::copy_of(Value input) {
  if (!values_.is_constant(input) && next_read(input) != kNever) load(input);
  if (is_expendable(input)) return lock(register_of(input));
  const Reg32 copy = fresh();
  move(copy, input);
  return copy;
}

void Registers::bind(Value result, const Xbyak::Reg& to) {
  places_.registers[to.getIdx()] = result;
  hints_[result].in_register = static_cast<std::uint8_t>(to.getIdx());
}

Reg32 Registers::load(Value value) {
  if (is_in_register(value)) return lock(register_of(value));
  const Reg32 to = fresh();
  move(to, value);
  if (!values_.is_constant(value)) bind(value, to);
  return to;
}

const Xbyak::Operand& Registers::operand(Value value) {
  if (!is_in_register(value) && place_of(value) >= 0 && next_read(value) == kNever)
    return lent_addresses_.emplace_back(at(place_of(value)));
  return lent_registers_.emplace_back(load(value));
}

void Registers::assign(Cell cell, Value value) {
  places_.assigned[cell] = value;
  // Of several cells, a register's outlasts a flag's.
  Cell& hint = hints_[value].cell;
  if (places_.assigned[hint] != value || cell < hint) hint = cell;
}

void Registers::write_back(Cell cell, Value value) {
  if (places_.memory[cell] == value) return;
  if (is_only_copy(cell)) load(places_.memory[cell]);
  if (values_.is_constant(value)) {
    code_.mov(at(cell), values_.number(value));
  } else if (is_in_register(value)) {
    code_.mov(at(cell), Reg32(register_of(value)));
  } else {
    move(eax, value);
    code_.mov(at(cell), eax);
  }
  places_.memory[cell] = value;
  if (place_of(value) < 0) hints_[value].in_memory = cell;
}

}  // namespace tandem::translator::x86_64
