#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/base/component_type.hpp"
#include "models/base/interrupt_source.hpp"
#include "models/rtl/bench.hpp"
#include "models/rtl/toggles.hpp"

namespace tandem::rtl {

/// Puts a Design on the bus. It clocks the design when somebody looks, up to that cycle. A second
/// instance, the scout, takes a copy of the state to answer debug reads and to forecast the
/// interrupt, so neither leaves a trace.
class Adapter : public InterruptSource {
 public:
  struct Settings {
    std::uint32_t max_wait_states = 10'000;
    std::uint64_t area_ge = 0;

    void declare(ParameterBinder& binder);
  };
  using Maker = std::function<std::unique_ptr<Design>()>;

  /// Completes a type that has a name, help and registers.
  static ComponentType declared(ComponentType own, const Maker& make, bool has_interrupt);

  /// The registers only tell how large it is.
  Adapter(const sc_core::sc_module_name& name, Environment environment, const Settings& settings,
          const Maker& make, const std::vector<const Register*>& registers = {});

  void catch_up() override { advance_to(clock().cycle()); }
  Counts counts() override;
  std::optional<std::string> warning() const override;
  std::any save() override;

 private:
  struct State {
    std::uint64_t now = 0;
    /// The line in cycle `now`, and the later cycles in which it is known to change: a transfer
    /// takes the design beyond the present.
    bool interrupt = false;
    std::vector<std::uint64_t> changes;
    /// The line has no other change before this. Nothing, if it will have none.
    std::optional<std::uint64_t> horizon;
    std::uint64_t reach = 0;

    std::optional<Bench::Transfer> last_transfer;
    bool repeated = false;
    std::optional<std::string> first_refusal;
  };
  struct Saved;

  Adapter(const sc_core::sc_module_name& name, Environment environment, const Settings& settings,
          std::unique_ptr<Design>&& design, std::unique_ptr<Design> scout,
          const std::vector<const Register*>& registers);

  tlm::tlm_response_status read(std::uint64_t offset, Bytes data,
                                const sc_core::sc_time& delay) override;
  tlm::tlm_response_status write(std::uint64_t offset, Bytes data,
                                 const sc_core::sc_time& delay) override;
  tlm::tlm_response_status access(bool write, std::uint64_t offset, Bytes data,
                                  const sc_core::sc_time& delay);
  std::size_t peek(std::uint64_t offset, Bytes data) override;
  std::optional<SteadyRead> steady_read(std::uint64_t offset) override;

  void advance_to(std::uint64_t cycle) override;
  bool interrupting() const override { return state_.interrupt; }
  std::optional<std::uint64_t> deadline() const override;
  std::uint64_t reaction_cycles() const override { return 1; }
  void load(const std::any& state) override;

  void clocked(std::uint64_t first, bool was_busy);
  void look_ahead();
  /// As a copy of the design as it is now.
  Bench& scout() const;

  Settings settings_;
  Bench bench_;
  mutable Bench scout_;
  std::optional<Toggles> toggles_;
  State state_;
};

}  // namespace tandem::rtl
