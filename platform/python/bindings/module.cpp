#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <filesystem>
#include <string>

#include "models/base/error.hpp"
#include "platform/config/describe.hpp"
#include "platform/config/document.hpp"
#include "platform/python/bindings/catalogue.hpp"
#include "platform/python/bindings/convert.hpp"
#include "platform/python/bindings/debugging.hpp"
#include "platform/python/bindings/faults.hpp"
#include "platform/python/bindings/replay.hpp"
#include "platform/python/bindings/simulation.hpp"
#include "platform/python/bindings/traces.hpp"

namespace tandem {
namespace {

void raise_error(const std::exception& error, const char* type = "Error") {
  py::set_error(py::module_::import("tandem._error").attr(type), to_text(error.what()));
}

void translate_error(std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param):
                                                   // pybind11's signature
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const ModelFailure& error) {
    raise_error(error, "ModelFailure");
  } catch (const Error& error) {
    raise_error(error);
  } catch (const std::filesystem::filesystem_error& error) {
    raise_error(error);
  } catch (const sc_core::sc_report& error) {
    raise_error(error);
  } catch (const py::builtin_exception&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    raise_error(Error(std::string("a model has thrown an exception: ") + error.what()),
                "ModelFailure");
  }
}

}  // namespace
}  // namespace tandem

PYBIND11_MODULE(_core, module) {
  using namespace tandem;
  py::register_local_exception_translator(translate_error);
  module.attr("version") = TANDEM_VERSION;

  module.def("bundled_configs",
             [](const std::string& directory) { return bundled_configs(directory); });
  module.def("probe_parameters", [] { return to_python(describe_probe()); });

  bind_catalogue(module);
  bind_simulation(module);
  bind_debugging(module);
  bind_traces(module);
  bind_replay(module);
  bind_faults(module);
}
