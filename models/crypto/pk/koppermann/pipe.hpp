#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "models/crypto/pk/run.hpp"

namespace tandem::pk::koppermann {

/// A field element, and the cycle from which it can be used.
struct Value {
  Number number;
  std::uint64_t ready = 0;
  /// A lane that has no work keeps its turns, but nothing switches in them.
  bool idle = false;
};

/// The field of the prime 2^bits - offset.
class Field {
 public:
  Field(unsigned bits, unsigned offset)
      : bits_(bits), offset_(offset), ones_(two_to(bits) - 1), prime_(two_to(bits) - offset) {}

  const Number& prime() const { return prime_; }
  /// Of a number that is not negative, by folding its top onto its bottom.
  Number reduced(Number number) const;

 private:
  unsigned bits_;
  unsigned offset_;
  Number ones_;
  Number prime_;
};

/// A pipelined unit, which begins one operation in a cycle. Each begins in the first free cycle in
/// which its operands are ready.
class Pipe {
 public:
  Pipe(Run& run, const Field& field, Place place, unsigned latency)
      : run_(run), field_(field), place_(place), latency_(latency), start_(run.now()) {}

  Value add(const Value& a, const Value& b) { return issue(a, b, a.number + b.number); }
  Value subtract(const Value& a, const Value& b) {
    return issue(a, b, a.number + (field_.prime() << 1) - b.number);
  }
  Value multiply(const Value& a, const Value& b) { return issue(a, b, a.number * b.number); }
  Value square(Value value, unsigned times = 1);
  Value scale(const Value& a, int constant);

  /// Reports what has switched at its output, now that the order is known.
  void report();

 private:
  Value issue(const Value& a, const Value& b, Number unreduced);

  Run& run_;
  const Field& field_;
  Place place_;
  unsigned latency_;
  std::uint64_t start_;
  /// By the cycle since the start.
  std::vector<bool> taken_;
  std::map<std::uint64_t, Number> traced_;
};

}  // namespace tandem::pk::koppermann
