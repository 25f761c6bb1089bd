#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace tandem {

/// The recurrence y[n] = present x[n] + previous x[n - 1] + decay y[n - 1], in float or double. It
/// is a value.
///
/// Each output is worked out from the one 16 before it, so that 16 are under way at once. All are
/// made by the same operations, so they do not depend on how the input is cut.
template <class Real>
class LowPass {
 public:
  /// It takes this many inputs at a time, which stay in the first cache.
  static constexpr std::size_t kMost = 1024;

  LowPass() = default;
  LowPass(double present, double previous, double decay);

  /// As if input and output had always had this value. At first it is 0.
  void settle(float value);
  /// Writes an output for each input.
  void feed(std::span<const float> input, Real* output);

  /// A sum covers four steps of the recurrence, and an output four sums.
  struct Weights {
    std::array<Real, 5> of_inputs;
    std::array<Real, 3> of_earlier_sums;
    Real of_output;
  };

 private:
  void feed_piece(std::span<const float> input, Real* output);

  Weights weights_{};
  // The latest of each, the oldest first.
  std::array<float, 4> inputs_{};
  std::array<Real, 16> sums_{};
  std::array<Real, 16> outputs_{};
};

extern template class LowPass<float>;
extern template class LowPass<double>;

}  // namespace tandem
