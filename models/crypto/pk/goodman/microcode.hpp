#pragma once

#include <functional>

#include "models/crypto/pk/goodman/datapath.hpp"

namespace tandem::pk::goodman {

/// The instructions that are sequences of others. Each gives its result for the caller to write,
/// and may overwrite A, B, Pc and Ps. `scale` is 2^(2 n) modulo N.
class Microcode {
 public:
  /// (0, 0) lies on none of the curves, and stands for infinity.
  struct Point {
    Number x;
    Number y;

    bool is_infinity() const { return x == 0 && y == 0; }
  };

  explicit Microcode(Datapath& datapath) : datapath_(datapath), run_(datapath.run()) {}

  Number montgomery_product(const Number& a, const Number& b);
  Number reduced(const Number& low, const Number& high, const Number& scale);
  /// These three overwrite R0 to R3.
  Number inverse(const Number& value);
  Number power(const Number& base, const Number& scale);
  Number gf_power(const Number& base);

  Number gf_product(const Number& a, const Number& b);
  /// The curve's a is in R6.
  Point sum(const Point& p, const Point& q);
  Point doubled(const Point& p);
  /// (R4, R5) = Exp * (R2, R3). It overwrites R7.
  void multiply_point();

  Point point_at(Place first) { return {datapath_.read(first), datapath_.read(first + 1)}; }
  void set_point(Place first, const Point& point);

 private:
  using Times = std::function<Number(const Number&, const Number&)>;

  /// R0 holds one, and R1 the base.
  Number raise(const Times& times);
  Number gf_sum(const Number& a, const Number& b);
  Number gf_quotient(const Number& dividend, const Number& divisor);
  /// The point that the line through `p` of this slope gives, where `xs` is the sum of both x.
  Point third_point(const Point& p, const Number& slope, const Number& xs);

  Datapath& datapath_;
  Run& run_;
};

}  // namespace tandem::pk::goodman
