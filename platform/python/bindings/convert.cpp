#include "platform/python/bindings/convert.hpp"

#include <string>

namespace tandem {

py::object to_text(std::string_view bytes) {
  PyObject* text =
      PyUnicode_DecodeUTF8(bytes.data(), static_cast<Py_ssize_t>(bytes.size()), "replace");
  if (text == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(text);
}

py::object to_python(const Json& value) {
  switch (value.kind) {
    case Json::Kind::kNull: return py::none();
    case Json::Kind::kBoolean: return py::bool_(value.text == "true");
    case Json::Kind::kString: return to_text(value.text);
    case Json::Kind::kNumber:
      if (value.text.find_first_of(".eE") != std::string::npos)
        return py::float_(py::str(value.text));
      return py::int_(py::str(value.text));
    case Json::Kind::kArray: {
      py::list list;
      for (const Json& element : value.children) list.append(to_python(element));
      return list;
    }
    default: {
      py::dict dict;
      for (const Json& member : value.children) dict[to_text(member.key)] = to_python(member);
      return dict;
    }
  }
}

}  // namespace tandem
