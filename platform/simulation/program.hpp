#pragma once

#include <cstdint>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "platform/firmware/image.hpp"
#include "platform/simulation/breakpoints.hpp"
#include "platform/simulation/core_view.hpp"
#include "platform/simulation/profiler.hpp"
#include "platform/simulation/regions.hpp"
#include "platform/simulation/sites.hpp"
#include "platform/simulation/variables.hpp"

namespace tandem {

class FunctionAccelerator;

/// A core's firmware: loaded, given its inputs at `main`, and measured as it runs.
class Program : private CoreObserver {
 public:
  using Inputs = std::vector<std::pair<Variable, std::vector<std::uint8_t>>>;

  struct State {
    /// Null once they have been written.
    std::shared_ptr<const Inputs> inputs;
    std::vector<RegionMeter::Tally> regions;
    std::optional<Profiler::State> profile;
    Breakpoints::State breakpoints;
    std::uint64_t restarts;
    unsigned skips;
  };

  /// Loads the firmware that the core's config names. `meter` may be null. Throws Error.
  Program(const CoreView& view, Meter* meter);

  const CoreView& view() const { return view_; }
  const Image& image() const { return *image_; }
  /// What a name of its firmware begins with in a config or a result: "" or, say, "cpu2:".
  const std::string& prefix() const { return prefix_; }

  /// Each takes a name without the prefix, and blames `named_by` for it.
  Variable variable(std::string_view name, const Json& named_by) const;
  Variable input(std::string_view name, const Json& named_by) const;
  void measure(std::string_view region, const Json& named_by);
  void profile(const Json& named_by);
  /// The accelerator takes its transfers at `address`. The function's code may run
  /// `most_instructions` in all.
  void replace(std::string_view function, const Json& named_by, FunctionAccelerator& accelerator,
               std::uint64_t address, std::uint64_t most_instructions);

  /// For whoever stands between the core and this.
  CoreObserver& observer() { return *this; }
  Breakpoints& breakpoints() { return breakpoints_; }
  bool has_reached_main() const { return !inputs_; }
  RegionMeter& regions() { return regions_; }

  /// How often it has come back to where it began, since it reached `main`.
  std::uint64_t restarts() const { return restarts_; }

  /// The next one that the core would run. It is done on the core's thread, after all else that
  /// happens at that address, such as the writing of the inputs.
  void skip_an_instruction() { ++skips_; }

  void set_inputs(Inputs inputs) { inputs_ = std::make_shared<const Inputs>(std::move(inputs)); }
  State save() const;
  void restore(const State& state);

  /// The region's report, by the order of the calls to `measure`.
  Json report_region(std::size_t index) const { return regions_.report(index); }
  void report_profile(Json& all) const {
    if (profiler_) profiler_->report(all, prefix_);
  }

 private:
  struct Replacement {
    FunctionAccelerator* accelerator;
    std::uint64_t address;
    std::uint64_t most_instructions;
  };

  void run_replaced(const Replacement& replacement);
  void reached(std::uint32_t pc) override;
  void executing(std::uint32_t pc) override;
  void visited(const Visits& visits) override;
  bool counts_visits(std::uint32_t pc) override;
  /// `executing` where there may be more to do than to measure.
  void attend(std::uint32_t pc);
  /// Its part where a function or a region begins.
  void open_calls(std::uint32_t pc, const Site& site);
  void set_stack_alarm();

  Sites sites_;
  const CoreView& view_;
  Core& core_;
  Meter* meter_;
  std::string prefix_;
  std::unique_ptr<Image> image_;
  std::vector<std::uint32_t> main_;
  std::shared_ptr<const Inputs> inputs_;
  RegionMeter regions_;
  std::optional<Profiler> profiler_;
  std::map<std::uint32_t, Replacement> replacements_;
  Breakpoints breakpoints_;
  std::uint32_t reset_pc_;
  std::uint64_t restarts_ = 0;
  unsigned skips_ = 0;
};

}  // namespace tandem
