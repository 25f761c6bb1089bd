#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include "models/cpu/engine/core.hpp"
#include "models/cpu/engine/machine.hpp"
#include "models/cpu/engine/sliced_engine.hpp"
#include "models/cpu/engine/step.hpp"

namespace tandem {

/// The Machine that does at once what it is told. It lives for one step, wholly in host registers.
template <class Isa>
class InterpreterMachine {
 public:
  using Word = std::uint32_t;
  enum class Flow : std::uint8_t { kNext, kSkip, kBranch, kJump };

  InterpreterMachine(Core& core, const Step<Isa>& step, std::int64_t left)
      : core_(core), step_(step), left_(left) {}

  Flow flow() const { return flow_; }
  std::uint32_t target() const { return target_; }
  std::int64_t left() const { return left_; }

  static Word constant(std::uint32_t value) { return value; }
  Word get(Slot slot) const { return core_.state().slots[slot]; }
  void set(Slot slot, Word value) { core_.state().slots[slot] = value; }
  Word get_byte(Word index) const { return core_.state().bytes[index]; }
  void set_byte(Word index, Word value) {
    core_.state().bytes[index] = static_cast<std::uint8_t>(value);
  }

  static Word shift_right_signed(Word value, Word places) {
    return static_cast<Word>(static_cast<std::int32_t>(value) >> places);
  }
  static Word rotate_right(Word value, Word places) {
    return std::rotr(value, static_cast<int>(places));
  }
  static Word product_high(Word a, Word b, bool is_signed) {
    if (!is_signed) return static_cast<Word>(std::uint64_t{a} * b >> 32);
    return static_cast<Word>(
        std::int64_t{static_cast<std::int32_t>(a)} * static_cast<std::int32_t>(b) >> 32);
  }
  static Word equal(Word a, Word b) { return a == b ? 1 : 0; }
  static Word below(Word a, Word b) { return a < b ? 1 : 0; }
  static Word select(Word condition, Word then, Word otherwise) {
    return condition != 0 ? then : otherwise;
  }

  static Word evaluate(Function function, Word a, Word b) { return function(a, b); }

  static void operate(Datapath /*unit*/, Word /*a*/, Word /*b*/) {}

  void fetch(Cycle kind) {
    if (kind == Cycle::kDiscarded) {
      --left_;
    } else {
      left_ -= kind == Cycle::kSequential ? step_.fetch.sequential : step_.fetch.nonsequential;
    }
  }
  void idle(Word cycles) { left_ -= cycles; }

  Word load(unsigned bytes, Cycle kind, Word address) {
    const auto& page = shortcut(address, tlm::TLM_READ_COMMAND);
    if (!is_direct(page, bytes, kind)) [[unlikely]]
      return load_slowly(bytes, kind, address);
    return load_directly(page, bytes, kind, address);
  }

  void store(unsigned bytes, Cycle kind, Word address, Word value) {
    const auto& page = shortcut(address, tlm::TLM_WRITE_COMMAND);
    if (!is_direct(page, bytes, kind)) [[unlikely]]
      return store_slowly(bytes, kind, address, value);
    store_directly(page, bytes, kind, address, value);
  }

  std::uint32_t location() const { return step_.position.location; }
  template <class Then, class Otherwise>
  static void when(Word condition, Then then, Otherwise otherwise) {
    if (condition != 0) {
      then();
    } else {
      otherwise();
    }
  }
  void jump(Word location) {
    flow_ = Flow::kJump;
    target_ = location;
  }
  void branch(std::uint32_t location) {
    flow_ = Flow::kBranch;
    target_ = location;
  }
  void skip() { flow_ = Flow::kSkip; }
  Word call(Helper helper, Word first, Word second) {
    return resume(SlicedEngine::call(core_, step_.position, left_, helper, first, second));
  }
  Word ask(Helper helper, Word first, Word second) {
    return resume(SlicedEngine::ask(core_, step_.position, left_, helper, first, second));
  }

  Word offer(Helper helper, std::uint32_t instruction, Word operand) {
    const auto reply = core_.coprocessors.offer_quickly(instruction, operand);
    return reply.done != 0 ? reply.value : ask(helper, instruction, operand);
  }

  /// After the instruction's semantics.
  static void finish() {}

 protected:
  const Core& core() const { return core_; }
  const Step<Isa>& step() const { return step_; }
  const DirectMemory::Shortcut& shortcut(Word address, tlm::tlm_command command) const {
    return core_.memory().direct().shortcut(address, command);
  }
  static bool is_direct(const DirectMemory::Shortcut& page, unsigned bytes, Cycle kind) {
    return page.cycles.of(bytes, kind) != 0 && kind != Cycle::kReserving;
  }
  static Word read(const DirectMemory::Shortcut& page, Word address, unsigned bytes) {
    const std::uint8_t* host = within(page, address, bytes);
    if (bytes == 1) return *host;
    return bytes == 2 ? read<std::uint16_t>(host) : read<std::uint32_t>(host);
  }

  Word load_directly(const DirectMemory::Shortcut& page, unsigned bytes, Cycle kind, Word address) {
    left_ -= page.cycles.of(bytes, kind);
    return read(page, address, bytes);
  }
  Word load_slowly(unsigned bytes, Cycle kind, Word address) {
    return resume(SlicedEngine::load(core_, step_.position, left_, address, bytes, kind));
  }
  void store_directly(const DirectMemory::Shortcut& page, unsigned bytes, Cycle kind, Word address,
                      Word value) {
    left_ -= page.cycles.of(bytes, kind);
    std::memcpy(within(page, address, bytes), &value, bytes);
  }
  void store_slowly(unsigned bytes, Cycle kind, Word address, Word value) {
    // Packed, because a seventh argument would go on the stack and cost every store a frame.
    resume(SlicedEngine::store(core_, step_.position, left_, std::uint64_t{address} << 32 | value,
                               bytes, kind));
  }

 private:
  /// The mask keeps even a misaligned access inside the page.
  static std::uint8_t* within(const DirectMemory::Shortcut& page, Word address, unsigned bytes) {
    return page.host + (address & (DirectMemory::kPageBytes - bytes));
  }
  template <class Unit>
  static Word read(const std::uint8_t* host) {
    Unit value;
    std::memcpy(&value, host, sizeof value);
    return value;
  }
  Word resume(SlicedEngine::Resumed resumed) {
    left_ = resumed.left;
    return resumed.value;
  }

  Core& core_;
  const Step<Isa>& step_;
  std::int64_t left_;
  Flow flow_ = Flow::kNext;
  std::uint32_t target_ = 0;
};

}  // namespace tandem
