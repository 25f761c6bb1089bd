#include "platform/python/bindings/faults.hpp"

#include <pybind11/stl.h>

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "platform/config/files.hpp"
#include "platform/config/json_reader.hpp"
#include "platform/faults/fault_runner.hpp"
#include "platform/python/bindings/convert.hpp"
#include "platform/python/bindings/opened.hpp"

namespace tandem {
namespace {

/// The cycle, the target unless it is a skip, the kind and the bits. They have been checked.
using CheckedFault =
    std::tuple<std::uint64_t, std::optional<std::string>, std::string, std::vector<unsigned>>;

/// Looks for Ctrl-C, but seldom, as that takes the GIL.
std::function<void()> signal_checker() {
  using Wall = std::chrono::steady_clock;
  return [next = Wall::time_point()]() mutable {
    if (Wall::now() < next) return;
    next = Wall::now() + std::chrono::milliseconds(50);
    const py::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  };
}

/// Each as `read_injection` gives it, once its target and its bits have been found.
py::object checked_faults(Opened& simulation, const Json& written) {
  return to_python(without_gil([&] {
    const auto use = simulation.use();
    written.expect(Json::Kind::kArray, R"(a list of faults, as for "inject")");
    Json faults = Json::array();
    for (const Json& each : written.children)
      find_injection(simulation, faults.children.emplace_back(read_injection(each)));
    return faults;
  }));
}

py::list run_faults(FaultRunner& runner, std::vector<CheckedFault> faults) {
  const auto trials = without_gil([&] {
    std::vector<FaultRunner::Trial> all;
    all.reserve(faults.size());
    for (auto& [cycle, target, kind, bits] : faults) {
      all.push_back(
          runner.run({.cycle = cycle,
                      .kind = read_injection_kind(Json::string(kind)),
                      .target = target ? runner.target(Json::string(*target)) : InjectionTarget{},
                      .bits = std::move(bits)}));
    }
    return all;
  });
  py::list rows;
  for (const auto& [pc, outcome, exit_code, outputs] : trials)
    rows.append(py::make_tuple(pc, static_cast<int>(outcome), exit_code, to_python(outputs)));
  return rows;
}

}  // namespace

void bind_faults(py::module_& module) {
  module.attr("fault_kinds") = py::tuple(py::cast(kInjectionKinds));
  module.attr("fault_outcomes") = py::tuple(py::cast(FaultRunner::kOutcomes));
  module.def("inject", [](Opened& simulation, const std::string& fault) {
    without_gil([&] {
      simulation.control.inject(read_json_value(fault, option_text("", "inject").place));
    });
  });
  module.def("check_fault_kind", [](const Option& kind) { read_injection_kind(named(kind)); });
  module.def("checked_faults", [](Opened& simulation, const std::string& faults) {
    return checked_faults(simulation, read_json_value(faults, option_text("", "faults").place));
  });
  module.def("faults_in_file", [](Opened& simulation, const Option& path) {
    constexpr std::size_t kMostMebibytes = 64;
    const std::string text = read_file(path.first, kMostMebibytes, named(path));
    const auto origin = std::make_shared<const Origin>(Origin{.name = path.first, .directory = {}});
    JsonTally tally;
    return checked_faults(simulation, read_json(text, origin, tally));
  });
  module.def("register_targets", [](Opened& simulation) {
    return without_gil([&] {
      const auto use = simulation.use();
      return register_targets(simulation);
    });
  });
  module.def("bits_of_target", [](Opened& simulation, const Option& name) {
    return without_gil([&] {
      const auto use = simulation.use();
      return find_injection_target(simulation, named(name)).bits;
    });
  });

  py::class_<FaultRunner>(module, "FaultRunner")
      .def(py::init([](Opened& simulation) {
             return without_gil(
                 [&] { return std::make_unique<FaultRunner>(simulation, signal_checker()); });
           }),
           py::keep_alive<1, 2>())
      .def("spans", &FaultRunner::spans)
      .def("run", run_faults);
}

}  // namespace tandem
