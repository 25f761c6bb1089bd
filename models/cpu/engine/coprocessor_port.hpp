#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <systemc>

#include "models/cpu/engine/coprocessor.hpp"
#include "models/cpu/engine/core_state.hpp"
#include "models/cpu/engine/memory_port.hpp"

namespace tandem {

/// A core's way to its coprocessors.
class CoprocessorPort final
    : public sc_core::sc_port<Coprocessor, 0, sc_core::SC_ZERO_OR_MORE_BOUND>,
      private Coprocessor::Host {
 public:
  static constexpr std::string_view kNobodyReplied =
      R"(no coprocessor takes it; check its encoding, and that the unit has this core as its "owner")";

  /// It counts stalls in the core's `state`.
  CoprocessorPort(const char* name, const Environment& environment, CoreState& state,
                  MemoryPort& memory)
      : sc_port(name), environment_(environment), state_(state), memory_(memory) {}

  /// Offers the instruction to each coprocessor in turn, until one takes it.
  Coprocessor::Reply offer(Coprocessor::Encoding encoding, std::uint32_t instruction,
                           std::uint32_t operand);
  Coprocessor::QuickReply offer_quickly(std::uint32_t instruction, std::uint32_t operand) const {
    if (quick_ == nullptr || state_.frozen_at) return {};
    return quick_->execute_quickly(instruction, operand);
  }
  /// Without the shortcut, every instruction for a coprocessor takes a helper.
  void allow_shortcut(bool allowed) { quick_ = allowed ? only_ : nullptr; }
  std::unique_ptr<Coprocessor::Batch> prepare(Coprocessor::Encoding encoding,
                                              std::span<const std::uint32_t> instructions) {
    return only_ != nullptr ? only_->prepare(encoding, *this, instructions) : nullptr;
  }
  /// The one that took the last.
  Coprocessor& latest() const { return *latest_; }

 private:
  void end_of_elaboration() override { quick_ = only_ = size() == 1 ? (*this)[0] : nullptr; }
  const Clock& clock() const override { return environment_.clock; }
  void synchronise_at(std::uint64_t cycle) override;
  void stall_until(std::uint64_t cycle);

  const Environment& environment_;
  CoreState& state_;
  MemoryPort& memory_;
  Coprocessor* latest_ = nullptr;
  /// Among several, the order of asking matters, so there are no shortcuts.
  Coprocessor* only_ = nullptr;
  Coprocessor* quick_ = nullptr;
};

}  // namespace tandem
