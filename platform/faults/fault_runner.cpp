#include "platform/faults/fault_runner.hpp"

#include <algorithm>

#include "models/base/error.hpp"

namespace tandem {
namespace {

/// A run hangs once it has taken so many times the clean one's cycles, and so many more.
constexpr std::uint64_t kHangFactor = 4;
constexpr std::uint64_t kHangMargin = 10'000;

constexpr std::size_t kMostSnapshots = 64;
constexpr std::uint64_t kShortestInterval = 256;

std::optional<std::int32_t> exit_code_of(const std::optional<Stop>& stop) {
  if (!stop || stop->reason != Stop::Reason::kExit) return std::nullopt;
  return stop->exit_code;
}

}  // namespace

FaultRunner::FaultRunner(Simulation& simulation, std::function<void()> attend)
    : simulation_(simulation), attend_(std::move(attend)) {
  const auto use = simulation_.use();
  simulation_.reset();
  find_what_is_compared();
  run_clean();
  clean_ = ending();
  hangs_at_ = kHangFactor * simulation_.core().state().cycles + kHangMargin;
}

void FaultRunner::find_what_is_compared() {
  const Config& config = simulation_.config();
  const auto add = [this](const std::string& name, const Json& named_by) {
    if (std::ranges::any_of(outputs_, [&](const auto& each) { return each.first == name; })) return;
    const auto [program, plain] = simulation_.split(name, named_by);
    outputs_.emplace_back(name, program.variable(plain, named_by));
  };
  for (const Json& name : config.resolved.find("outputs")->children) add(name.text, name);
  for (const Json& value : config.resolved.find("expect")->children) add(value.key, value);
  for (std::size_t place = 0; place < config.components.size(); ++place) {
    if (std::ranges::count(config.components[place].type->counters, kAlarms.name, &Counter::name) !=
        0)
      with_alarms_.push_back(simulation_.chip().components()[place].get());
  }
}

void FaultRunner::run_clean() {
  const Core& main = simulation_.core();
  const std::vector<Json>& regions = simulation_.config().resolved.find("regions")->children;
  if (regions.empty()) {
    run_with_snapshots();
    spans_.emplace_back(0, main.state().cycles);
    return;
  }
  Program& program = simulation_.split(regions.front().text, regions.front()).first;
  const auto in_main_cycles = [&main, &own = program.view().core.clock()](std::uint64_t cycle) {
    return main.clock().cycles_covering(own.duration(cycle));
  };
  std::vector<Span> calls;
  RegionMeter& meter = program.regions();
  meter.on_close = [&calls](std::size_t, std::uint64_t first, std::uint64_t end) {
    calls.emplace_back(first, end);
  };
  try {
    run_with_snapshots();
  } catch (...) {
    meter.on_close = nullptr;
    throw;
  }
  meter.on_close = nullptr;
  for (const auto& [first, end] : calls)
    spans_.emplace_back(in_main_cycles(first), std::min(in_main_cycles(end), main.state().cycles));
  if (const auto& open = meter.save().front().open)
    spans_.emplace_back(in_main_cycles(open->start), main.state().cycles);
  std::erase_if(spans_, [](const Span& span) { return span.first >= span.second; });
}

void FaultRunner::run_with_snapshots() {
  std::uint64_t interval = kShortestInterval;
  do {
    if (snapshots_.size() == kMostSnapshots) {
      // The run's length is not known yet, so they are thinned out as it grows.
      for (std::size_t kept = 1; kept < kMostSnapshots / 2; ++kept)
        snapshots_[kept] = std::move(snapshots_[2 * kept]);
      snapshots_.resize(kMostSnapshots / 2);
      interval *= 2;
    }
    try {
      snapshots_.push_back(simulation_.snapshot());
    } catch (const ModelFailure&) {
      throw;
    } catch (const Error&) {
      // It has ended while another core was in the middle of an instruction.
      if (!simulation_.has_ended()) throw;
    }
  } while (run_to(simulation_.core().state().cycles + interval));
}

bool FaultRunner::run_to(std::uint64_t cycle) {
  const Core& main = simulation_.core();
  while (!simulation_.has_ended() && (!main.is_parked() || main.state().cycles < cycle)) {
    simulation_.run_a_while(cycle);
    attend_();
  }
  return !simulation_.has_ended();
}

const InjectionTarget& FaultRunner::target(const Json& name) {
  auto known = targets_.find(name.text);
  if (known == targets_.end()) {
    const auto use = simulation_.use();
    known = targets_.emplace(name.text, find_injection_target(simulation_, name)).first;
  }
  return known->second;
}

FaultRunner::Trial FaultRunner::run(Injection fault) {
  const auto use = simulation_.use();
  const std::uint64_t cycle = fault.cycle;
  const auto too_late = std::ranges::lower_bound(snapshots_.begin() + 1, snapshots_.end(), cycle,
                                                 {}, &Simulation::Snapshot::cycle);
  simulation_.restore(*(too_late - 1));
  // A model must hear of it ahead of time, but the pc must be read before it is struck.
  const bool comes_first = fault.is_in_a_datapath();
  if (!comes_first) run_to(cycle);
  std::uint32_t pc = simulation_.core().pc();
  simulation_.inject(std::move(fault));
  if (comes_first) {
    run_to(cycle);
    pc = simulation_.core().pc();
  }
  run_to(hangs_at_);

  const Ending found = ending();
  Trial trial{.pc = pc, .outcome = judge(found), .exit_code = exit_code_of(found.stop)};
  if (found.outputs == clean_.outputs) return trial;
  trial.outputs = Json::object();
  for (std::size_t index = 0; const auto& [name, variable] : outputs_)
    trial.outputs.set(name, variable.decode(found.outputs[index++]));
  return trial;
}

FaultRunner::Ending FaultRunner::ending() {
  Ending found{.stop = simulation_.deciding_program().view().core.state().stop,
               .console = simulation_.console()};
  for (const auto& [name, variable] : outputs_) found.outputs.push_back(variable.read());
  for (Component* component : with_alarms_) {
    for (const auto& [counter, count] : component->counts()) {
      if (counter.name == kAlarms.name) found.alarms += count;
    }
  }
  return found;
}

FaultRunner::Outcome FaultRunner::judge(const Ending& found) const {
  if (!found.stop) return Outcome::kHang;
  if (found.stop->reason == Stop::Reason::kFault) return Outcome::kCrash;
  const auto exit_code = exit_code_of(found.stop);
  if (exit_code != exit_code_of(clean_.stop))
    return exit_code ? Outcome::kDetected : Outcome::kHang;
  if (found.outputs != clean_.outputs || found.console != clean_.console) return Outcome::kWrong;
  return found.alarms > clean_.alarms ? Outcome::kDetected : Outcome::kHarmless;
}

}  // namespace tandem
