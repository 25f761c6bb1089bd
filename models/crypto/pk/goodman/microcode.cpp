#include "models/crypto/pk/goodman/microcode.hpp"

namespace tandem::pk::goodman {

Number Microcode::montgomery_product(const Number& a, const Number& b) {
  datapath_.set(kRegA, a);
  datapath_.set(kRegB, b);
  return datapath_.montgomery_resolved(Datapath::By::kB);
}

Number Microcode::reduced(const Number& low, const Number& high, const Number& scale) {
  datapath_.set(kRegA, low);
  const Number lowered = datapath_.montgomery_resolved(Datapath::By::kOne);
  run_.tick();
  return montgomery_product(datapath_.modular_sum(lowered + high), scale);
}

Number Microcode::inverse(const Number& value) {
  // Euclid's binary algorithm keeps R2 * value = R0 and R3 * value = R1, modulo N.
  datapath_.set(kR0, value);
  datapath_.set(kR1, datapath_.modulus());
  datapath_.set(kR2, 1);
  datapath_.set(kR3, 0);
  const auto halve = [this](Place number, Place follower) {
    datapath_.set(number, datapath_.added(datapath_.read(number) >> 1));
    const Number old = datapath_.read(follower);
    datapath_.set(follower, datapath_.added((is_odd(old) ? old + datapath_.modulus() : old) >> 1));
  };
  const auto subtract = [this](Place number, Place other) {
    datapath_.set(number, datapath_.added(datapath_.read(number) - datapath_.read(other)));
    datapath_.set(number + 2, datapath_.modular_difference(datapath_.read(number + 2),
                                                           datapath_.read(other + 2)));
  };
  // Every second turn drops a bit at least, unless an upset is in the way.
  for (unsigned turns = 4 * run_.length(); turns > 0 && datapath_.read(kR0) != 0; --turns) {
    if (!is_odd(datapath_.read(kR0))) {
      halve(kR0, kR2);
    } else if (!is_odd(datapath_.read(kR1))) {
      halve(kR1, kR3);
    } else if (datapath_.compare(datapath_.read(kR0), datapath_.read(kR1)) >= 0) {
      subtract(kR0, kR1);
    } else {
      subtract(kR1, kR0);
    }
  }
  return datapath_.compare(datapath_.read(kR1), 1) == 0 ? datapath_.read(kR3) : 0;
}

Number Microcode::raise(const Times& times) {
  datapath_.set(kR2, times(datapath_.read(kR1), datapath_.read(kR1)));
  datapath_.set(kR3, times(datapath_.read(kR1), datapath_.read(kR2)));
  const unsigned bits = run_.storage().exponent_length;
  const auto bit = [&](unsigned index) -> Place {
    return index < bits && run_.storage().bit(kExponentPlace, index) ? 1 : 0;
  };
  Number result = datapath_.read(kR0);
  for (unsigned pair = digits_in(bits, 2); pair-- > 0 && run_.may_go_on();) {
    result = times(result, result);
    result = times(result, result);
    // Two zeros multiply by one, so that every exponent takes the same time.
    result = times(result, datapath_.read(kR0 + 2 * bit(2 * pair + 1) + bit(2 * pair)));
  }
  return result;
}

Number Microcode::power(const Number& base, const Number& scale) {
  datapath_.set(kR1, montgomery_product(base, scale));
  datapath_.set(kRegA, scale);
  datapath_.set(kR0, datapath_.montgomery_resolved(Datapath::By::kOne));
  datapath_.set(kRegA, raise(std::bind_front(&Microcode::montgomery_product, this)));
  return datapath_.montgomery_resolved(Datapath::By::kOne);
}

Number Microcode::gf_power(const Number& base) {
  datapath_.set(kR1, base);
  datapath_.set(kR0, 1);
  return raise(std::bind_front(&Microcode::gf_product, this));
}

Number Microcode::gf_product(const Number& a, const Number& b) {
  datapath_.set(kRegA, a);
  datapath_.set(kRegB, b);
  datapath_.gf_multiply();
  return datapath_.read(kPc);
}

Number Microcode::gf_sum(const Number& a, const Number& b) {
  datapath_.set(kPs, a ^ b);
  return datapath_.read(kPs);
}

Number Microcode::gf_quotient(const Number& dividend, const Number& divisor) {
  datapath_.set(kRegB, dividend);
  datapath_.set(kPc, divisor);
  datapath_.gf_divide();
  return datapath_.read(kRegA);
}

Microcode::Point Microcode::third_point(const Point& p, const Number& slope, const Number& xs) {
  const Number square = gf_product(slope, slope);
  const Number x = gf_sum(gf_sum(gf_sum(square, slope), xs), datapath_.read(kR6));
  const Number rise = gf_product(gf_sum(p.x, x), slope);
  return {x, gf_sum(gf_sum(rise, x), p.y)};
}

Microcode::Point Microcode::sum(const Point& p, const Point& q) {
  if (p.is_infinity()) return q;
  if (q.is_infinity()) return p;
  const Number xs = gf_sum(p.x, q.x);
  const Number ys = gf_sum(p.y, q.y);
  if (xs == 0) return ys == 0 ? doubled(p) : Point{};
  return third_point(p, gf_quotient(ys, xs), xs);
}

Microcode::Point Microcode::doubled(const Point& p) {
  if (p.x == 0) return {};
  return third_point(p, gf_sum(p.x, gf_quotient(p.y, p.x)), 0);
}

void Microcode::set_point(Place first, const Point& point) {
  datapath_.set(first, point.x);
  datapath_.set(first + 1, point.y);
}

void Microcode::multiply_point() {
  datapath_.clear(1U << kR4 | 1U << kR5);
  for (unsigned index = run_.storage().exponent_length; index-- > 0 && run_.may_go_on();) {
    set_point(kR4, doubled(point_at(kR4)));
    const Point more = sum(point_at(kR4), point_at(kR2));
    if (run_.storage().bit(kExponentPlace, index)) {
      set_point(kR4, more);
    } else {
      datapath_.set(kR7, more.x);
      datapath_.set(kR7, more.y);
    }
  }
}

}  // namespace tandem::pk::goodman
