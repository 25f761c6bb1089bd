#include "platform/python/bindings/simulation.hpp"

#include <pybind11/stl.h>

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <tuple>
#include <vector>

#include "platform/config/catalogue.hpp"
#include "platform/config/document.hpp"
#include "platform/config/files.hpp"
#include "platform/config/json_reader.hpp"
#include "platform/config/saved_result.hpp"
#include "platform/python/bindings/convert.hpp"
#include "platform/python/bindings/opened.hpp"

namespace tandem {
namespace {

/// Path, value as JSON or text, and what to call the override in a message.
using Override = std::tuple<std::string, std::string, std::string>;

/// A garbage collection in a callback may drop a simulation, which cannot be torn down within
/// another's run. The GIL guards this.
std::vector<Opened*> dropped;

void destroy_dropped() {
  if (dropped.empty() || Kernel::is_running_on_this_thread()) return;
  // Another thread's callback may be waiting for this one. That run ends by coming here.
  const std::unique_lock kernel(KernelLock::instance(), std::try_to_lock);
  if (!kernel) return;
  for (const Opened* each : std::exchange(dropped, {})) delete each;
}

struct Dropper {
  void operator()(Opened* simulation) const {
    dropped.push_back(simulation);
    destroy_dropped();
  }
};
using Holder = std::unique_ptr<Opened, Dropper>;

Json read_document(const std::string& config, const std::string& bundled,
                   const std::vector<Override>& overrides, const std::optional<Option>& firmware,
                   const std::vector<Option>& regions) {
  Json document = load_document(config, bundled);
  for (const auto& [path, value, source] : overrides) apply_override(document, path, value, source);
  if (firmware) override_firmware(document, named(*firmware));
  for (const Option& region : regions) add_region(document, named(region));
  find_in_package(document, std::filesystem::path(bundled).parent_path());
  return document;
}

/// The resolved config and the files that were read for it. It builds no chip.
py::tuple resolve(const std::string& config, const std::string& bundled,
                  const std::vector<Override>& overrides, const std::optional<Option>& firmware,
                  const std::vector<Option>& regions) {
  FilesRead files;
  const Json document = read_document(config, bundled, overrides, firmware, regions);
  const Config read = without_gil([&] { return read_config(document); });
  return py::make_tuple(config_to_python(read.resolved),
                        std::vector<py::bytes>(files.paths.begin(), files.paths.end()));
}

Holder open(const std::string& config, const std::string& bundled,
            const std::vector<Override>& overrides, const std::optional<Option>& firmware,
            const std::vector<Option>& regions, bool load, bool timeline) {
  Kernel::refuse_nesting();
  FilesRead files;
  const Json document = read_document(config, bundled, overrides, firmware, regions);
  const Simulation::Options options{.load_firmware = load, .keep_timeline = timeline};
  Holder simulation(without_gil([&] { return new Opened(read_config(document), options); }));
  simulation->files_read = std::move(files.paths);
  return simulation;
}

/// Views, which last as long as the simulation does: a copy could take 256 MiB.
py::dict loaded_files(Opened& simulation) {
  const auto view = [](std::string_view bytes) { return py::memoryview::from_memory(bytes); };
  py::dict images;
  for (const Program& program : simulation.programs())
    images[to_text(program.view().config.name())] = view(program.image().file_bytes());
  for (const ComponentConfig& component : simulation.config().components) {
    for (const auto& [parameter, contents] : component.file_contents)
      images[to_text(component.name() + "." + parameter)] = view(contents);
  }
  for (int index = 0; const Plugin& plugin : simulation.config().catalogue->plugins()) {
    const std::string key = "plugins." + std::to_string(index++);
    if (!plugin.contents.empty()) images[to_text(key)] = view(plugin.contents);
  }
  return images;
}

template <class Driver>
void resume(Driver& driver) {
  while (without_gil([&] { return driver.run_a_while(); })) {
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  }
  destroy_dropped();
}

py::dict timeline(Opened& simulation) {
  using namespace py::literals;
  py::list tracks;
  for (const Simulation::Track& track : without_gil([&] { return simulation.tracks(); })) {
    py::list spans;
    for (const auto& [what, first, end] : track.spans)
      spans.append(py::make_tuple(to_text(what), first, end));
    tracks.append(py::dict("component"_a = track.component, "kind"_a = track.kind,
                           "clock_hz"_a = track.clock_hertz, "spans"_a = spans));
  }
  return py::dict("truncated"_a = simulation.timeline_is_truncated(), "tracks"_a = tracks);
}

py::bytes to_bytes(const std::vector<std::uint8_t>& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Its kind, its size, and its element's type or None.
py::tuple describe_type(const VariableType& type) {
  static constexpr std::array kKinds{"unsigned",  "signed", "integer", "boolean",
                                     "character", "real",   "array",   "opaque"};
  return py::make_tuple(kKinds.at(static_cast<std::size_t>(type.kind)), type.size,
                        type.element ? py::object(describe_type(*type.element)) : py::none());
}

py::tuple read_variable(Opened& simulation, const Option& name) {
  const auto [type, bytes] = without_gil([&] {
    const auto use = simulation.use();
    const Variable variable = simulation.control.variable(named(name));
    return std::pair(variable.type(), variable.read());
  });
  return py::make_tuple(describe_type(type), to_bytes(bytes));
}

void write_variable(Opened& simulation, const Option& name, const std::string& value) {
  const auto use = simulation.use();
  const Variable variable = simulation.control.variable(named(name));
  variable.write(variable.encode(read_json_value(value, named(name).place)));
}

/// Python ends its other threads as it exits by unwinding them, which a core's stack cannot bear.
std::atomic<std::thread::id> exiting_thread;

void guard_exit_and_fork() {
  using namespace py::literals;
  const py::cpp_function lock([] { without_gil([] { KernelLock::instance().lock(); }); });
  const py::cpp_function unlock([] { KernelLock::instance().unlock(); });
  py::module_::import("atexit").attr("register")(py::cpp_function([] {
    exiting_thread = std::this_thread::get_id();
    without_gil([] { const std::scoped_lock callback_has_ended(KernelLock::instance()); });
  }));
  // The kernel's own handler for a fork would wait with the GIL held.
  py::module_::import("os").attr("register_at_fork")(
      "before"_a = lock, "after_in_parent"_a = unlock, "after_in_child"_a = unlock);
}

}  // namespace

void call_back(const std::function<void()>& with_gil) {
  const std::thread::id exiting = exiting_thread;
  if (exiting != std::thread::id() && exiting != std::this_thread::get_id()) return;
  const py::gil_scoped_acquire gil;
  with_gil();
}

namespace {

/// The caller keeps `callback` alive for as long as it listens, so that the collector sees it.
template <class... Arguments>
void call(py::handle callback, const Arguments&... arguments) {
  call_back([&] { callback(arguments...); });
}

/// Views that are valid as long as the samples are.
py::dict to_arrays(const Signals& samples, const Config& config) {
  const auto view = [](const auto& values) {
    return py::memoryview::from_memory(values.data(),
                                       static_cast<py::ssize_t>(values.size_bytes()));
  };
  // They are made once, and never freed: the interpreter may be gone by then.
  static const std::array kNames{PyUnicode_InternFromString("chip_a"),
                                 PyUnicode_InternFromString("pin_a"),
                                 PyUnicode_InternFromString("vdd_v")};
  py::dict arrays;
  const py::memoryview chip = view(samples.chip);
  arrays[py::handle(kNames[0])] = chip;
  arrays[py::handle(kNames[1])] =
      samples.pin.data() == samples.chip.data() ? chip : view(samples.pin);
  arrays[py::handle(kNames[2])] = view(samples.core);
  if (!samples.serial.empty()) arrays["serial_v"] = view(samples.serial);
  if (samples.components.empty()) return arrays;
  arrays["pc"] = view(samples.pc);
  const py::dict shares;
  for (std::size_t place = 0; place < samples.components.size(); ++place)
    shares[to_text(config.components[place].name())] = view(samples.components[place]);
  arrays["components"] = shares;
  return arrays;
}

void listen_to_power(Opened& simulation, py::handle callback, const std::vector<Option>& regions,
                     bool detail) {
  std::vector<Json> names(regions.size());
  std::ranges::transform(regions, names.begin(), named);
  SampleSink sink;
  if (!callback.is_none()) {
    sink = [callback, &simulation](std::uint64_t first, const Signals& samples) {
      call_back([&] { callback(first, to_arrays(samples, simulation.config())); });
    };
  }
  without_gil([&] { simulation.control.listen_to_power(std::move(sink), names, detail); });
}

/// Binds a function of plain C++ values that runs without the GIL.
template <class Result, class... Arguments>
auto released(Result (*function)(Opened&, Arguments...)) {
  return [function](Opened& simulation, Arguments... arguments) {
    return without_gil([&] { return function(simulation, arguments...); });
  };
}

void bind_running(py::class_<Opened, Holder>& type) {
  type.def("reset", released(+[](Opened& self, const std::string& inputs) {
             self.reset(read_json_value(inputs, option_text("", "inputs").place));
           }))
      .def("pause_at_function", released(+[](Opened& self, const Option& name) {
             self.control.pause_at_function(named(name));
           }))
      .def("pause_at_address", released(+[](Opened& self, std::uint32_t address) {
             self.control.pause_at_address(address);
           }))
      .def("pause_at_time", released(+[](Opened& self, const Option& time) {
             self.control.pause_at_time(named(time));
           }))
      .def("pause_nowhere", released(+[](Opened& self) { self.control.pause_nowhere(); }))
      .def("resume", [](Opened& self) { resume(self.control); })
      .def("resume_to_hit",
           [](Opened& self) {
             resume(self.debugger);
             return to_python(self.debugger.pause());
           })
      .def("has_ended", &Opened::has_ended)
      .def("result",
           [](Opened& self) { return to_python(without_gil([&] { return self.result(); })); })
      .def("translated_instructions",
           [](Opened& self) {
             std::uint64_t sum = 0;
             for (const Program& program : self.programs())
               sum += program.view().core.engine().translated_instructions();
             return sum;
           })
      .def("timeline", timeline)
      .def("snapshot", released(+[](Opened& self) { return self.control.snapshot(); }))
      .def("restore",
           released(+[](Opened& self, const Simulation::Snapshot& saved) { self.restore(saved); }));
}

void bind_inspection(py::class_<Opened, Holder>& type) {
  type.def("read",
           [](Opened& self, const Option& core, std::uint32_t address, std::uint32_t size) {
             return to_bytes(
                 without_gil([&] { return self.control.read(named(core), address, size); }));
           })
      .def("write", released(+[](Opened& self, const Option& core, std::uint32_t address,
                                 const std::string& bytes) {
             self.control.write(named(core), address, {bytes.begin(), bytes.end()});
           }))
      .def("read_variable", read_variable)
      .def("write_variable", released(write_variable))
      .def("address_of",
           [](Opened& self, const Option& name) { return self.control.address_of(named(name)); })
      .def("extent_of",
           [](Opened& self, const Option& name) { return self.control.extent_of(named(name)); })
      .def("registers", released(+[](Opened& self, const Option& core) {
             return self.control.registers(named(core));
           }))
      .def("set_register",
           released(+[](Opened& self, const Option& core, const Option& name, std::uint32_t value) {
             self.control.set_register(named(core), named(name), value);
           }))
      .def("send",
           released(+[](Opened& self, const std::optional<Option>& to, const std::string& bytes) {
             self.control.send(to ? std::optional(named(*to)) : std::nullopt, bytes);
           }))
      .def("console",
           [](Opened& self) { return py::bytes(without_gil([&] { return self.console(); })); });
}

py::tuple describe_passed(const PassedType& type) {
  static constexpr std::array kKinds{"unknown", "void", "unsigned", "signed",     "boolean",
                                     "bit",     "real", "pointer",  "unsupported"};
  return py::make_tuple(kKinds.at(static_cast<std::size_t>(type.kind)), type.size, type.detail);
}

py::object describe_home(const std::optional<Home>& home) {
  if (!home) return py::none();
  return py::make_tuple(home->is_internal, home->address, home->size);
}

py::dict describe_function(Opened& simulation, const Option& name) {
  using namespace py::literals;
  const Calling::Function function =
      without_gil([&] { return simulation.calling.find(named(name)); });
  const Signature& signature = function.signature;
  py::list parameters;
  for (const auto& each : signature.parameters) {
    parameters.append(
        py::make_tuple(to_text(each.name), describe_passed(each.type), describe_home(each.home)));
  }
  return py::dict("entry"_a = function.entry, "return_address"_a = function.return_address,
                  "result"_a = describe_passed(signature.result), "parameters"_a = parameters,
                  "required"_a = signature.required, "takes_more"_a = signature.takes_more,
                  "first_on_stack"_a = signature.first_on_stack,
                  "overlay"_a = describe_home(signature.overlay));
}

using Loan = std::tuple<bool, std::uint32_t, std::uint32_t, std::string>;

void begin_call(Opened& simulation, const Calling::Registers& registers,
                const std::vector<Loan>& given) {
  std::vector<Calling::Loan> loans;
  loans.reserve(given.size());
  for (const auto& [is_internal, address, size, bytes] : given) {
    loans.push_back({.home = {.is_internal = is_internal, .address = address, .size = size},
                     .bytes = {bytes.begin(), bytes.end()}});
  }
  simulation.calling.begin(registers, std::move(loans));
}

py::object end_call(Opened& simulation, const std::vector<std::string>& wanted) {
  const auto returned = without_gil([&] { return simulation.calling.end(wanted); });
  if (!returned) return py::none();
  py::list contents;
  for (const auto& bytes : returned->contents) contents.append(to_bytes(bytes));
  return py::make_tuple(returned->registers, contents, returned->cycles, returned->seconds,
                        to_text(returned->console));
}

void bind_calling(py::class_<Opened, Holder>& type) {
  type.def("describe_function", describe_function)
      .def("architecture", [](Opened& self) { return std::string(self.core().architecture()); })
      .def("free_memory", [](Opened& self) { return self.calling.free_memory(); })
      .def("prepare_call", released(+[](Opened& self) { return self.calling.prepare(); }))
      .def("begin_call", released(begin_call))
      .def("end_call", end_call)
      .def("backtrace", [](Opened& self) {
        return to_python(without_gil([&] { return self.calling.backtrace(); }));
      });
}

void bind_listening(py::class_<Opened, Holder>& type) {
  type.def("listen_to_calls",
           released(+[](Opened& self, const Option& function, py::handle callback) {
             return self.control.listen_to_calls(named(function), [callback] { call(callback); });
           }))
      .def("listen_to_accesses", released(+[](Opened& self, std::uint32_t first, std::uint32_t last,
                                              py::handle callback) {
             return self.control.listen_to_accesses(
                 first, last, [callback](const Control::Heard& heard) {
                   const Access& access = heard.access;
                   call(callback, heard.initiator, access.is_write, access.address, access.bytes,
                        access.value, heard.seconds);
                 });
           }))
      .def("listen_to_power", listen_to_power)
      .def("stop_listening",
           released(+[](Opened& self, int number) { self.control.stop_listening(number); }));
}

}  // namespace

void bind_simulation(py::module_& module) {
  guard_exit_and_fork();
  module.def("resolve", resolve);
  module.def("refuse_nesting", Kernel::refuse_nesting);
  const py::class_<Simulation::Snapshot> snapshot(module, "Snapshot");
  py::class_<Opened, Holder> type(module, "Simulation");
  type.def(py::init(&open))
      .def("describe", [](const Opened& self) { return to_python(self.describe()); })
      .def("loaded_files", loaded_files)
      .def("files_read", [](const Opened& self) {
        return std::vector<py::bytes>(self.files_read.begin(), self.files_read.end());
      });
  bind_running(type);
  bind_inspection(type);
  bind_calling(type);
  bind_listening(type);
}

}  // namespace tandem
