#include "models/crypto/function/function_accelerator.hpp"

#include <algorithm>

#include "models/base/activity.hpp"
#include "models/base/component_type.hpp"

namespace tandem {
namespace {

using sc_core::sc_time;

constexpr Counter kCalls{"calls", "Calls of the function."};
constexpr Counter kBusyCycles{"busy_cycles", "Its cycles, over all calls."};
constexpr Counter kArea{kAreaCounter, "As the config states it."};

const Declaration<FunctionAccelerator> kFunctionAccelerator({
    .name = "accelerator.function",
    .help =
        "Imagined hardware in place of a function of the firmware. The function's own code gives "
        "the result, in no time, and the core is charged what is stated here.",
    .ports = {{"socket", PortKind::kFunction, "Takes the transfers. It has no address."}},
    .counters = {kCalls, kBusyCycles, kArea},
    .power = unit_power({}),
});

}  // namespace

void FunctionAccelerator::Settings::declare(ParameterBinder& binder) {
  binder.bind(replaces, {.name = "replaces",
                         .unit = Unit::kName,
                         .help = "The function, named as for a region.",
                         .required = true});
  binder.bind(cycles, {.name = "cycles",
                       .unit = Unit::kCycles,
                       .help = "What the hardware takes for a call, while the core sleeps.",
                       .maximum = 1'000'000'000});
  binder.bind(transfer_words,
              {.name = "transfer_words",
               .help = "The 32-bit words that a call moves over the bus, both ways together.",
               .maximum = 65'536});
  binder.bind(
      area_ge,
      {.name = "area_ge", .help = "Its area in gate equivalents.", .maximum = 1'000'000'000});
}

FunctionAccelerator::FunctionAccelerator(const sc_core::sc_module_name& name,
                                         Environment environment, const Settings& settings)
    : Target(name, std::move(environment), 4, 0, 0), settings_(checked(settings)) {}

sc_time FunctionAccelerator::work(const sc_time& start) {
  ++calls_;
  const std::uint64_t first = clock().cycles_covering(start);
  environment().note(settings_.replaces, first, first + settings_.cycles);
  if (Activity* activity = environment().activity) {
    activity->set_doing(first, Activity::Doing::kWorking);
    activity->set_doing(first + settings_.cycles, Activity::Doing::kIdle);
  }
  return clock().duration(settings_.cycles);
}

tlm::tlm_response_status FunctionAccelerator::read(std::uint64_t offset, Bytes data,
                                                   const sc_time& /*delay*/) {
  peek(offset, data);
  return tlm::TLM_OK_RESPONSE;
}

tlm::tlm_response_status FunctionAccelerator::write(std::uint64_t /*offset*/, Bytes /*data*/,
                                                    const sc_time& /*delay*/) {
  return tlm::TLM_OK_RESPONSE;
}

std::size_t FunctionAccelerator::peek(std::uint64_t /*offset*/, Bytes data) {
  std::ranges::fill(data, 0);
  return data.size();
}

Counts FunctionAccelerator::counts() {
  return {{kCalls, calls_}, {kBusyCycles, calls_ * settings_.cycles}, {kArea, settings_.area_ge}};
}

}  // namespace tandem
