#pragma once

#include <pybind11/pybind11.h>

#include <future>
#include <string_view>

#include "platform/config/json.hpp"

namespace tandem {

namespace py = pybind11;

/// Firmware may print, and files may be named with, bytes that are no UTF-8.
py::object to_text(std::string_view bytes);
/// A member named "config" is converted as one.
py::object to_python(const Json& value);
/// Keeps the bytes of a path that is no UTF-8, as `os.fsdecode` does, so that it can be read again.
py::object config_to_python(const Json& config);

/// For all that takes the kernel's lock, whose holder may be waiting for the GIL in a callback.
///
/// Not gil_scoped_release: as Python exits, it ends a daemon thread by unwinding from the call that
/// takes the GIL back, which inside a destructor would abort the process.
template <class Work>
auto without_gil(Work work) {
  std::packaged_task<decltype(work())()> task(std::move(work));
  PyThreadState* const thread = PyEval_SaveThread();
  task();
  PyEval_RestoreThread(thread);
  return task.get_future().get();
}

}  // namespace tandem
