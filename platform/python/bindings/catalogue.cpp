#include "platform/python/bindings/catalogue.hpp"

#include <pybind11/stl.h>

#include <string>
#include <vector>

#include "platform/config/catalogue.hpp"
#include "platform/config/describe.hpp"
#include "platform/config/document.hpp"
#include "platform/config/json_reader.hpp"
#include "platform/config/macro_name.hpp"
#include "platform/config/saved_result.hpp"
#include "platform/python/bindings/convert.hpp"
#include "platform/python/bindings/models.hpp"
#include "platform/python/bindings/opened.hpp"

namespace tandem {
namespace {

using Paths = std::vector<std::string>;

Catalogue catalogue_with(const Paths& plugins) {
  Json list{.kind = Json::Kind::kArray, .place = option_text("", "--plugin").place};
  for (const std::string& path : plugins) list.children.push_back(option_text(path, "--plugin"));
  return Catalogue(&list);
}

py::object describe_one(const std::string& type, const Paths& plugins) {
  return to_python(describe(catalogue_with(plugins).find(Json::string(type))));
}

/// A component's type, which may be a plug-in's.
py::object describe_type_of(const Opened& simulation, const std::string& name) {
  for (const ComponentConfig& component : simulation.config().components) {
    if (component.name() == name) return to_python(describe(*component.type));
  }
  throw py::key_error(name);
}

py::list describe_all(const Paths& plugins) {
  const Catalogue catalogue = catalogue_with(plugins);
  py::list types;
  for (const auto& [name, type] : catalogue.types()) types.append(to_python(describe(*type)));
  return types;
}

py::list recorded_files_of(const Opened& simulation) {
  py::list files;
  for (const auto& [key, path, sha256, result] : recorded_files(simulation.config()))
    files.append(py::make_tuple(to_text(key), to_text(path), to_text(sha256), to_text(result)));
  return files;
}

py::object option_value(const Option& option) {
  return config_to_python(read_json_or_text(option.first, named(option).place));
}

}  // namespace

void bind_catalogue(py::module_& module) {
  using namespace py::literals;
  set_script_loader(load_python_models);
  module.def("describe", describe_one, "type"_a, "plugins"_a = Paths{});
  module.def("describe_type_of", describe_type_of);
  module.def("component_types", describe_all, "plugins"_a = Paths{});
  module.def("config_keys", [] { return to_python(describe_keys()); });
  module.def("macro_name", macro_name);
  module.def("option_value", option_value);
  module.def("recorded_files", recorded_files_of);
  module.attr("in_package") = kInPackage;
  module.attr("result_format") = kResultFormat;
}

}  // namespace tandem
