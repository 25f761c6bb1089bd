// GCC's -fsanitize-coverage=trace-pc calls a hook in each basic block, and libFuzzer wants a table
// of counters. This joins the two, in the sanitized libtandem only.
#include <cstdint>

extern "C" {

// NOLINTBEGIN: GCC and guided.py give these names and types.
std::uint8_t tandem_edge_counters[1 << 18];

#if __has_cpp_attribute(gnu::no_sanitize_coverage)  // The linter does not know it.
[[gnu::no_sanitize_coverage]]
#endif
[[gnu::no_sanitize("address", "undefined")]] void __sanitizer_cov_trace_pc() {
  // Relative to the library, so that a seed gives the same run wherever that is loaded.
  const auto block = reinterpret_cast<std::uintptr_t>(__builtin_return_address(0)) -
                     reinterpret_cast<std::uintptr_t>(tandem_edge_counters);
  std::uint8_t& counter = tandem_edge_counters[block * 0x9E37'79B9'7F4A'7C15 >> (64 - 18)];
  if (counter != UINT8_MAX) ++counter;
}
// NOLINTEND
}
