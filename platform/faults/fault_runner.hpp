#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "platform/simulation/simulation.hpp"

namespace tandem {

/// Runs a simulation once as it is, and then with one fault at a time, each from the last snapshot
/// before it. It keeps the simulation for itself.
class FaultRunner {
 public:
  enum class Outcome : std::uint8_t { kHarmless, kDetected, kWrong, kCrash, kHang };
  static constexpr std::array<std::string_view, 5> kOutcomes{"harmless", "detected", "wrong",
                                                             "crash", "hang"};

  struct Trial {
    /// Of the instruction that was next when the fault came.
    std::uint32_t pc;
    Outcome outcome;
    std::optional<std::int32_t> exit_code;
    /// Null if they are the clean run's.
    Json outputs{};
  };
  /// A first cycle, and the one after the last.
  using Span = std::pair<std::uint64_t, std::uint64_t>;

  /// It leaves the simulation at the end of the clean run. `attend` is called often, and may throw.
  FaultRunner(Simulation& simulation, std::function<void()> attend);

  /// The calls of the config's first region in the clean run, or else all of that run.
  const std::vector<Span>& spans() const { return spans_; }
  const InjectionTarget& target(const Json& name);
  Trial run(Injection fault);

 private:
  using Bytes = std::vector<std::uint8_t>;
  /// What is compared of a run that has ended.
  struct Ending {
    std::optional<Stop> stop;
    std::vector<Bytes> outputs{};
    std::string console{};
    std::uint64_t alarms = 0;
  };

  void find_what_is_compared();
  void run_clean();
  void run_with_snapshots();
  /// Returns whether there is more to run.
  bool run_to(std::uint64_t cycle);
  Ending ending();
  Outcome judge(const Ending& found) const;

  Simulation& simulation_;
  std::function<void()> attend_;
  std::vector<std::pair<std::string, Variable>> outputs_;
  std::vector<Component*> with_alarms_;
  std::map<std::string, InjectionTarget> targets_;

  /// By cycle.
  std::vector<Simulation::Snapshot> snapshots_;
  std::vector<Span> spans_;
  Ending clean_;
  std::uint64_t hangs_at_ = 0;
};

}  // namespace tandem
