#pragma once

#include <cstddef>

namespace tandem {

/// Numbers that the compiler keeps in vector registers, for loops that it cannot vectorise itself.
/// Their count is the same on every host, and so are the results.
template <class Number, std::size_t kCount = 32 / sizeof(Number)>
using Lanes [[gnu::vector_size(kCount * sizeof(Number))]] = Number;

/// The same at any address of a number.
template <class Number, std::size_t kCount = 32 / sizeof(Number)>
using LanesInMemory
    [[gnu::vector_size(kCount * sizeof(Number)), gnu::aligned(alignof(Number)), gnu::may_alias]] =
        Number;

// By reference, as the instruction sets differ in how they pass vectors. With memcpy, GCC would
// take them apart.

template <class Vector, class Number>
[[gnu::always_inline]] inline void load_lanes(Vector& to, const Number* from) {
  to = *reinterpret_cast<const LanesInMemory<Number, sizeof to / sizeof *from>*>(from);
}

template <class Vector, class Number>
[[gnu::always_inline]] inline void store_lanes(Number* to, const Vector& from) {
  using Stored = LanesInMemory<Number, sizeof from / sizeof *to>;
  *reinterpret_cast<Stored*>(to) = reinterpret_cast<Stored>(from);
}

}  // namespace tandem
