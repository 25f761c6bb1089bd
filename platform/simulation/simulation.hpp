#pragma once

#include <any>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "platform/config/config.hpp"
#include "platform/simulation/chip.hpp"
#include "platform/simulation/injector.hpp"
#include "platform/simulation/kernel.hpp"
#include "platform/simulation/program.hpp"
#include "platform/simulation/timeline.hpp"
#include "platform/simulation/transcript.hpp"

namespace tandem {

/// A chip with its firmware, in a kernel of its own. Its methods throw Error for bad input.
class Simulation {
 public:
  /// It fits only the simulation that made it.
  struct Snapshot {
    /// The main core's.
    std::uint64_t cycle = 0;
    std::vector<std::any> components;
    std::vector<Program::State> programs;
    std::shared_ptr<const Json> inputs;
    Transcript console;
    std::uint64_t limit_picoseconds = 0;
    std::optional<Meter::State> power{};
    Injector injector{};
  };

  struct Options {
    /// Firmware is skipped to learn the memory map for which it is yet to be built.
    bool load_firmware;
    bool keep_timeline;
  };

  struct Track {
    std::string component;
    std::string_view kind;
    std::uint64_t clock_hertz;
    Timeline::Spans spans;
  };

  /// Builds the chip, loads the firmware if the config names it, and leaves it at reset.
  explicit Simulation(Config config,
                      Options options = {.load_firmware = true, .keep_timeline = false});

  /// Whoever touches the chip or the programs holds one.
  Kernel::Use use() const { return Kernel::Use(kernel_); }
  const Chip& chip() const { return *chip_; }

  /// The clocks, the memory map and the resolved config.
  Json describe() const;
  /// One for each core, the main one first. None without firmware.
  std::deque<Program>& programs() { return programs_; }
  Program& main_program();
  /// The one whose stop is the run's.
  const Program& deciding_program() const;
  /// Whose name this is, and the name without its prefix.
  std::pair<Program&, std::string_view> split(std::string_view name, const Json& named_by);

  /// Returns to reset. `inputs` is an object of values that replace the config's.
  void reset(const Json& inputs = Json::object());
  /// Runs until the firmware stops, up to the config's limit, or to the main core's first
  /// instruction boundary at or after `cycle`. Returns whether there is more to run.
  bool run_until(std::uint64_t cycle);
  /// The same for a fraction of a second of the host's time, after which a caller can look for
  /// Ctrl-C. It also returns at `next_injection`.
  bool run_a_while(std::optional<std::uint64_t> until = std::nullopt);
  bool has_ended() const;
  /// The time since reset at which the run ends. It is the config's, until a script's calls move
  /// it.
  std::uint64_t limit_picoseconds() const { return limit_picoseconds_; }
  void set_limit(std::uint64_t picoseconds);
  const Config& config() const { return config_; }

  /// Adds a fault to the run that is under way. One whose cycle has come strikes at once.
  void inject(Injection fault);
  std::uint64_t next_injection() const { return injector_.next_cycle(); }

  /// It first runs on until every core is between two instructions.
  Snapshot snapshot();
  void restore(const Snapshot& snapshot);

  /// The result's fields that the simulation decides, as they stand.
  Json result();
  std::string console() const;
  const Transcript& transcript() const { return console_; }
  /// Since the last restore, if a timeline is kept.
  std::vector<Track> tracks() const;
  bool timeline_is_truncated() const { return timeline_ && timeline_->filled_at(); }

  /// From the next reset on, `sink` gets the samples within the calls of those regions, or all if
  /// none is named. Without a sink, it stops.
  void listen_to_power(SampleSink sink, const std::vector<Json>& regions, bool detail);
  /// The same as the meter takes it. There must be one.
  void listen_to_power(Meter::Listening listening);

  /// A debug read, which is cut short where nothing answers.
  std::vector<std::uint8_t> peek(std::uint32_t address, std::size_t size);

  /// The main one.
  Core& core() const { return chip_->cores().front().core; }

 private:
  struct Output {
    std::string name;
    Variable variable;
    std::optional<std::vector<std::uint8_t>> expected{};
  };
  struct Region {
    std::string name;
    Program* program;
    std::size_t index;
  };

  void load_firmware();
  void find_regions();
  void find_replacements();
  void find_outputs();
  /// For each program.
  std::vector<Program::Inputs> encode(const Json& inputs);
  void set_inputs(Json inputs, std::vector<Program::Inputs> encoded);
  void require_firmware() const;
  /// The core without firmware, or null.
  const ComponentConfig* bare_core() const;

  bool run(std::uint64_t cycle, std::optional<std::uint64_t> most_cycles);
  void strike_if_parked();
  std::uint64_t limit_of(const Core& core) const;
  std::size_t place_of(const Program& program) const;
  void report_stop(Json& result) const;
  void report_outputs(Json& result) const;

  Config config_;
  Kernel kernel_;
  Chip* chip_ = nullptr;
  std::uint64_t limit_picoseconds_ = 0;

  std::deque<Program> programs_;
  std::vector<Region> regions_;
  std::vector<Output> outputs_;

  std::shared_ptr<const Json> inputs_;
  Transcript console_;
  std::optional<Timeline> timeline_;
  Injector injector_;
  Snapshot at_reset_;
};

}  // namespace tandem
