#include "models/rtl/adapter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "models/base/error.hpp"

namespace tandem::rtl {
namespace {

using sc_core::sc_time;

constexpr Counter kBusyCycles{"busy_cycles", "Cycles in which its output `busy` was high."};
constexpr Counter kArea{kAreaCounter, "As the config states it."};

constexpr std::uint64_t kUsualSize = 0x1000;
/// An access spoils the forecast, so the scout goes only a little way after one, and then further.
constexpr std::uint64_t kLeastReach = 4;
constexpr std::uint64_t kMostReach = 4096;
/// How long a design that is not busy is tried for work that it has not owned up to.
constexpr int kTrialCycles = 64;

std::uint64_t size_of(const Design& design, const std::vector<const Register*>& registers) {
  const unsigned bits = design.shape().address_bits;
  const std::uint64_t most = std::uint64_t{1} << std::min(bits, 32U);
  std::uint64_t size = std::min(kUsualSize, most);
  for (const Register* each : registers) {
    const std::uint64_t end = each->offset + 4 * std::uint64_t{each->words};
    if (end > most) {
      throw Error(fmt::format("its register {} lies beyond the {} bits of PADDR; widen that",
                              each->name, bits));
    }
    size = std::max(size, std::bit_ceil(end));
  }
  return size;
}

/// Makes a transfer for each word, up to the first that fails. Returns the bytes moved.
template <class Make>
std::size_t move(bool write, std::uint64_t offset, std::span<std::uint8_t> data, Make make) {
  std::size_t done = 0;
  while (done < data.size()) {
    const auto lane = static_cast<unsigned>((offset + done) % 4);
    const auto part = data.subspan(done, std::min<std::size_t>(4 - lane, data.size() - done));
    Bench::Transfer transfer{.write = write,
                             .address = static_cast<std::uint32_t>(offset + done - lane)};
    if (write) {
      std::memcpy(&transfer.data, part.data(), part.size());
      transfer.data <<= 8 * lane;
      transfer.strobes = static_cast<std::uint8_t>(((1U << part.size()) - 1) << lane);
    }
    const std::optional<std::uint32_t> answer = make(transfer);
    if (!answer) break;
    const std::uint32_t value = *answer >> (8 * lane);
    if (!write) std::memcpy(part.data(), &value, part.size());
    done += part.size();
  }
  return done;
}

}  // namespace

struct Adapter::Saved {
  State state;
  Bench::Saved bench;
};

void Adapter::Settings::declare(ParameterBinder& binder) {
  binder.bind(max_wait_states, {.name = "max_wait_states",
                                .unit = Unit::kCycles,
                                .help = "An access faults if PREADY stays low for longer.",
                                .maximum = 10'000'000});
  binder.bind(area_ge, {.name = "area_ge",
                        .help = "Its area in gate equivalents, which its clock's energy and its "
                                "static power follow.",
                        .maximum = 1'000'000'000});
}

ComponentType Adapter::declared(ComponentType own, const Maker& make, bool has_interrupt) {
  own.ports = {{"socket", PortKind::kTarget, "The APB port."}};
  if (has_interrupt) own.ports.push_back({"irq", PortKind::kInterruptOutput, "Its output `irq`."});
  own.counters = {kBusyCycles, kArea};
  own.power = unit_power({kSignalsSource});
  own.parameters = parameters_of<Settings>();
  own.create = [make, registers = own.registers](const char* name, const Environment& environment,
                                                 const ParameterValues& values) {
    return std::make_unique<Adapter>(name, environment, settings_from<Settings>(values), make,
                                     registers);
  };
  return own;
}

Adapter::Adapter(const sc_core::sc_module_name& name, Environment environment,
                 const Settings& settings, const Maker& make,
                 const std::vector<const Register*>& registers)
    : Adapter(name, std::move(environment), checked(settings), make(), make(), registers) {}

Adapter::Adapter(const sc_core::sc_module_name& name, Environment environment,
                 const Settings& settings, std::unique_ptr<Design>&& design,
                 std::unique_ptr<Design> scout, const std::vector<const Register*>& registers)
    : InterruptSource(name, std::move(environment), size_of(*design, registers), {}),
      settings_(settings),
      bench_(std::move(design), settings.max_wait_states),
      scout_(std::move(scout), settings.max_wait_states) {
  bench_.design().audible = true;
  bench_.reset();
  bench_.clocked = [this](std::uint64_t first, bool was_busy) { clocked(first, was_busy); };
  state_.interrupt = bench_.state().outputs.interrupt;
  state_.horizon = 0;
  if (activity() != nullptr) {
    toggles_.emplace(*activity(), bench_.design().signals());
    // The meter may ask for the cycle under way, in which an access can yet begin.
    activity()->catch_up = [this](std::uint64_t cycle) {
      advance_to(std::min(cycle, clock().cycle()));
    };
  }
}

tlm::tlm_response_status Adapter::read(std::uint64_t offset, Bytes data, const sc_time& delay) {
  return access(/*write=*/false, offset, data, delay);
}

tlm::tlm_response_status Adapter::write(std::uint64_t offset, Bytes data, const sc_time& delay) {
  if (bench_.design().shape().has_strobes || (offset % 4 == 0 && data.size() % 4 == 0))
    return access(/*write=*/true, offset, data, delay);
  if (!state_.first_refusal) {
    state_.first_refusal = fmt::format(
        "refused a write to part of a word at offset {:#x}; write whole words, or give it PSTRB",
        offset);
  }
  return tlm::TLM_BURST_ERROR_RESPONSE;
}

tlm::tlm_response_status Adapter::access(bool write, std::uint64_t offset, Bytes data,
                                         const sc_time& delay) {
  advance_to(clock().cycle(delay));
  const std::uint64_t first = bench_.state().cycle;
  const std::size_t done = move(write, offset, data, [this](const Bench::Transfer& transfer) {
    state_.repeated = std::exchange(state_.last_transfer, transfer) == transfer;
    const std::optional<std::uint32_t> answer = bench_.transfer(transfer);
    if (!answer && !state_.first_refusal) {
      state_.first_refusal = fmt::format("answered a {} at offset {:#x} with PSLVERR",
                                         transfer.write ? "write" : "read", transfer.address);
    }
    return answer;
  });
  set_access_time(clock().duration(bench_.state().cycle - first));
  state_.reach = 0;
  look_ahead();
  changed(delay);
  return done == data.size() ? tlm::TLM_OK_RESPONSE : tlm::TLM_GENERIC_ERROR_RESPONSE;
}

std::size_t Adapter::peek(std::uint64_t offset, Bytes data) {
  advance_to(clock().cycle());
  // Each word comes from a new copy, so that all are of the same cycle.
  return move(/*write=*/false, offset, data,
              [this](const Bench::Transfer& transfer) { return scout().transfer(transfer); });
}

std::optional<SteadyRead> Adapter::steady_read(std::uint64_t /*offset*/) {
  // Reads of two words may each change nothing by themselves, and yet do so in turn.
  if (!state_.repeated || !state_.last_transfer) return std::nullopt;
  const Bench::Saved before = bench_.save();
  scout_.load(before);
  if (scout_.busy() && scout_.tick_changes()) return std::nullopt;
  if (!scout_.transfer(*state_.last_transfer)) return std::nullopt;
  const Bench::Saved after = scout_.save();
  const std::uint64_t as_if_unread = bench_.busy() ? after.state.cycle - before.state.cycle : 0;
  if (after.design != before.design ||
      after.state.busy_cycles != before.state.busy_cycles + as_if_unread)
    return std::nullopt;
  return SteadyRead{};
}

void Adapter::advance_to(std::uint64_t cycle) {
  state_.now = std::max(state_.now, cycle);
  while (state_.horizon && *state_.horizon <= state_.now) {
    bench_.run_to(*state_.horizon);
    look_ahead();
  }
  bench_.run_to(state_.now);
  const auto future = std::ranges::upper_bound(state_.changes, state_.now);
  if ((future - state_.changes.begin()) % 2 != 0) state_.interrupt = !state_.interrupt;
  state_.changes.erase(state_.changes.begin(), future);
}

std::optional<std::uint64_t> Adapter::deadline() const {
  return state_.changes.empty() ? state_.horizon : state_.changes.front();
}

void Adapter::look_ahead() {
  state_.horizon.reset();
  if (irq.size() == 0 || !bench_.busy() || !scout().tick_changes()) return;
  state_.reach = std::clamp(4 * state_.reach, kLeastReach, kMostReach);
  const Bench::State& from = bench_.state();
  const Bench::State& ahead = scout_.state();
  while (ahead.cycle < from.cycle + state_.reach && scout_.busy() &&
         ahead.outputs.interrupt == from.outputs.interrupt)
    scout_.tick();
  state_.horizon = ahead.cycle;
}

Bench& Adapter::scout() const {
  scout_.load(bench_.save());
  return scout_;
}

void Adapter::clocked(std::uint64_t first, bool was_busy) {
  const std::uint64_t end = bench_.state().cycle;
  const bool last_level = state_.interrupt != (state_.changes.size() % 2 != 0);
  if (bench_.state().outputs.interrupt != last_level) state_.changes.push_back(end);
  if (was_busy) environment().note("busy", first, end);
  if (!toggles_) return;
  activity()->set_doing(first, Activity::Doing::kWorking);
  if (!bench_.busy()) activity()->set_doing(end, Activity::Doing::kIdle);
  // Several cycles pass at once only if nothing changes in them.
  activity()->add(first, toggles_->take());
}

Counts Adapter::counts() {
  catch_up();
  return {{kBusyCycles, bench_.state().busy_cycles}, {kArea, settings_.area_ge}};
}

std::optional<std::string> Adapter::warning() const {
  if (bench_.state().failure) return bench_.state().failure;
  if (state_.first_refusal) return state_.first_refusal;
  Bench& trial = scout();
  if (trial.busy()) {
    if (trial.tick_changes()) return std::nullopt;
    return "is stuck: `busy` is high, but the clock changes nothing in it";
  }
  for (int cycle = 0; cycle < kTrialCycles; ++cycle) {
    trial.tick();
    if (trial.busy() || trial.state().outputs.interrupt != bench_.state().outputs.interrupt)
      return "had work left when `busy` fell and its clock stopped; keep `busy` high until all is "
             "done";
  }
  return std::nullopt;
}

std::any Adapter::save() { return Saved{state_, bench_.save()}; }

void Adapter::load(const std::any& state) {
  const auto& saved = std::any_cast<const Saved&>(state);
  state_ = saved.state;
  bench_.load(saved.bench);
  if (toggles_) toggles_->take();
  changed(sc_core::SC_ZERO_TIME);
}

}  // namespace tandem::rtl
