#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "platform/simulation/simulation.hpp"

namespace tandem {

/// What a script does to a simulation besides running it whole: it stops it, looks into it, changes
/// it and listens to it. Each Json is what the user gave, and is blamed for an Error.
class Control {
 public:
  using Bytes = std::vector<std::uint8_t>;
  struct Heard {
    std::string initiator;
    Access access;
    double seconds;
  };

  explicit Control(Simulation& simulation) : simulation_(simulation) {}

  /// Where the runs that follow pause: at a function or an address of the main core, at a time, or
  /// nowhere.
  void pause_at_function(const Json& name);
  void pause_at_address(std::uint32_t address);
  void pause_at_time(const Json& time);
  void pause_nowhere();
  /// As Simulation::run_a_while, up to that pause or `until`. It throws what a listener has thrown.
  bool run_a_while(std::optional<std::uint64_t> until = std::nullopt);
  Simulation::Snapshot snapshot();

  const CoreView& view_of(const Json& core) const;
  Bytes read(const Json& core, std::uint32_t address, std::uint32_t size);
  void write(const Json& core, std::uint32_t address, const Bytes& bytes);
  Variable variable(const Json& name);
  /// Of a variable on the bus, or else of a function.
  std::uint32_t address_of(const Json& name);
  std::vector<std::pair<std::string, std::uint32_t>> registers(const Json& core);
  void set_register(const Json& core, const Json& name, std::uint32_t value);
  /// Gives bytes to a component's serial input: by default the first UART's, or else the main
  /// core's.
  void send(const std::optional<Json>& to, std::string_view bytes);
  /// A fault as a config has it, but its cycle is the present unless it gives a later one.
  void inject(Json fault);

  /// A listener runs on the core's thread. If it throws, the run pauses. Each returns a number for
  /// `stop_listening`.
  int listen_to_calls(const Json& function, std::function<void()> listener);
  int listen_to_accesses(std::uint32_t first, std::uint32_t last,
                         std::function<void(const Heard&)> listener);
  /// As Simulation::listen_to_power, but `sink` may throw.
  void listen_to_power(SampleSink sink, const std::vector<Json>& regions, bool detail);
  /// The addresses of a component or a variable.
  std::pair<std::uint32_t, std::uint32_t> extent_of(const Json& name);
  void stop_listening(int number);

 private:
  struct AccessListener {
    std::uint32_t first;
    std::uint32_t last;
    std::function<void(const Heard&)> listener;
  };

  void guarded(const std::function<void()>& listener);
  void rethrow();
  void renew_watches();

  Simulation& simulation_;
  std::optional<std::uint64_t> pause_cycle_;
  int listeners_ = 0;
  std::map<int, AccessListener> access_listeners_;
  std::exception_ptr thrown_;
};

}  // namespace tandem
