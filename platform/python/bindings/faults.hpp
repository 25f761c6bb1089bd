#pragma once

#include <pybind11/pybind11.h>

namespace tandem {

void bind_faults(pybind11::module_& module);

}  // namespace tandem
