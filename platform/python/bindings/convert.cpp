#include "platform/python/bindings/convert.hpp"

#include <string>

namespace tandem {
namespace {

py::object decoded(std::string_view bytes, const char* errors) {
  PyObject* text =
      PyUnicode_DecodeUTF8(bytes.data(), static_cast<Py_ssize_t>(bytes.size()), errors);
  if (text == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(text);
}

py::object converted(const Json& value, const char* errors) {
  switch (value.kind) {
    case Json::Kind::kNull: return py::none();
    case Json::Kind::kBoolean: return py::bool_(value.text == "true");
    case Json::Kind::kString: return decoded(value.text, errors);
    case Json::Kind::kNumber:
      if (value.text.find_first_of(".eE") != std::string::npos)
        return py::float_(py::str(value.text));
      return py::int_(py::str(value.text));
    case Json::Kind::kArray: {
      py::list list;
      for (const Json& element : value.children) list.append(converted(element, errors));
      return list;
    }
    default: {
      py::dict dict;
      for (const Json& member : value.children) {
        dict[to_text(member.key)] =
            member.key == "config" ? config_to_python(member) : converted(member, errors);
      }
      return dict;
    }
  }
}

}  // namespace

py::object to_text(std::string_view bytes) { return decoded(bytes, "replace"); }

py::object to_python(const Json& value) { return converted(value, "replace"); }

py::object config_to_python(const Json& config) { return converted(config, "surrogateescape"); }

}  // namespace tandem
