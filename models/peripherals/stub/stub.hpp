#pragma once

#include <cstdint>

#include "models/base/parameter.hpp"
#include "models/base/target.hpp"

namespace tandem {

/// Stands in for hardware that firmware touches and the experiment does not care about. Unlike a
/// Peripheral it takes any access, so it is also the base of models that know only a few registers.
class Stub : public Target {
 public:
  struct Settings {
    std::uint32_t size = 0x100;
    std::uint32_t value = 0;
    WordTable values{};
    std::uint32_t wait_states = 0;

    void declare(ParameterBinder& binder);
    /// Throws ParameterError unless `offset` is a multiple of `alignment` within the range.
    void check_offset(const char* parameter, std::uint32_t offset, std::uint32_t alignment) const;
    void check_values() const;
    std::uint32_t word(std::uint32_t offset) const;
  };

  static constexpr Counter kReads{"reads", "Read accesses."};
  static constexpr Counter kWrites{"writes", "Write accesses."};

  Stub(const sc_core::sc_module_name& name, Environment environment, const Settings& settings);

  Counts counts() override { return {{kReads, state_.reads}, {kWrites, state_.writes}}; }
  std::any save() override { return state_; }

 protected:
  /// Offsets are multiples of 4. `mask` has the bytes that were written; the others are 0 in
  /// `value`. A word changes only when something is written.
  virtual std::uint32_t read_word(std::uint32_t offset) const { return settings_.word(offset); }
  virtual void write_word(std::uint32_t /*offset*/, std::uint32_t /*value*/,
                          std::uint32_t /*mask*/) {}

  void load(const std::any& state) override { state_ = std::any_cast<const State&>(state); }

  void check_offset(const char* parameter, std::uint32_t offset, std::uint32_t alignment) const {
    settings_.check_offset(parameter, offset, alignment);
  }

 private:
  struct State {
    std::uint64_t reads = 0;
    std::uint64_t writes = 0;
  };

  tlm::tlm_response_status read(std::uint64_t offset, Bytes data,
                                const sc_core::sc_time& delay) final;
  tlm::tlm_response_status write(std::uint64_t offset, Bytes data,
                                 const sc_core::sc_time& delay) final;
  std::size_t peek(std::uint64_t offset, Bytes data) final;
  std::optional<SteadyRead> steady_read(std::uint64_t offset) override;

  Settings settings_;
  State state_;
};

}  // namespace tandem
