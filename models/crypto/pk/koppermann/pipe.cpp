#include "models/crypto/pk/koppermann/pipe.hpp"

#include <algorithm>

namespace tandem::pk::koppermann {

Number Field::reduced(Number number) const {
  while (number > ones_) number = (number >> bits_) * offset_ + (number & ones_);
  if (number >= prime_) number -= prime_;
  return number;
}

Value Pipe::square(Value value, unsigned times) {
  for (; times > 0; --times) value = multiply(value, value);
  return value;
}

Value Pipe::scale(const Value& a, int constant) {
  // The constant is stored without its sign.
  return issue(a, a,
               (constant < 0 ? (field_.prime() << 1) - a.number : a.number) * std::abs(constant));
}

Value Pipe::issue(const Value& a, const Value& b, Number unreduced) {
  std::uint64_t turn = std::max({a.ready, b.ready, start_}) - start_;
  while (turn < taken_.size() && taken_[turn]) ++turn;
  taken_.resize(std::max<std::size_t>(taken_.size(), turn + 1));
  taken_[turn] = true;
  const std::uint64_t ready = start_ + turn + latency_;
  if (a.idle) return {0, ready, true};

  Number result = field_.reduced(std::move(unreduced));
  // Its last stage holds the result for that one cycle.
  run_.move_to(ready - 1);
  run_.suffer(place_, kWidest, ready - 1, result);
  if (run_.traced(1)) traced_.emplace(ready - 1, result);
  return {std::move(result), ready};
}

void Pipe::report() {
  Number held;
  for (const auto& [cycle, result] : traced_) {
    run_.spend(cycle, held, result);
    held = result;
  }
}

}  // namespace tandem::pk::koppermann
