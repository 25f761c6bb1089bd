"""A plain reference for GF(p)[t]/(t^m - 2), and for curves y^2 = x^3 - 3x + b over it.

An element is a list of coefficients from degree 0 up. A point is (x, y), or None at infinity.
"""

import json
import re
from dataclasses import dataclass
from pathlib import Path

CURVES = Path(__file__).parents[2] / "sw" / "crypto" / "study-curves.json"


@dataclass(frozen=True)
class Field:
    p: int
    m: int

    def constant(self, value):
        return [value % self.p] + [0] * (self.m - 1)

    def random(self, generator):
        return [generator.randrange(self.p) for _ in range(self.m)]

    def add(self, a, b):
        return [(x + y) % self.p for x, y in zip(a, b, strict=True)]

    def sub(self, a, b):
        return [(x - y) % self.p for x, y in zip(a, b, strict=True)]

    def scale(self, a, factor):
        return [x * factor % self.p for x in a]

    def mul(self, a, b):
        wide = [0] * (2 * self.m)
        for i, x in enumerate(a):
            for j, y in enumerate(b):
                wide[i + j] += x * y
        return [(wide[i] + 2 * wide[i + self.m]) % self.p for i in range(self.m)]

    def pow(self, a, exponent):
        result = self.constant(1)
        for bit in f"{exponent:b}":
            result = self.mul(result, result)
            if bit == "1":
                result = self.mul(result, a)
        return result

    def inv(self, a):
        """By Euclid's algorithm, which shares nothing with the firmware's Frobenius maps."""
        if not any(a):
            raise ZeroDivisionError("0 has no inverse")
        # Throughout, u = g * a and v = h * a in the field.
        u, g = [*a, 0], self.constant(1)
        v, h = [*self.constant(-2), 1], self.constant(0)
        while _degree(u) > 0:
            if _degree(u) < _degree(v):
                u, g, v, h = v, h, u, g
            shift = _degree(u) - _degree(v)
            factor = u[_degree(u)] * pow(v[_degree(v)], -1, self.p)
            u = self.sub(u, self.scale([0] * shift + v[: len(v) - shift], factor))
            wrapped = self.scale(h[self.m - shift :], 2) + h[: self.m - shift]
            g = self.sub(g, self.scale(wrapped, factor))
        return self.scale(g, pow(u[0], -1, self.p))


def _degree(polynomial):
    return max(i for i, coefficient in enumerate(polynomial) if coefficient)


@dataclass(frozen=True)
class Curve:
    field: Field
    b: list
    generator: tuple
    order: int
    known_multiples: dict  # k: (x, y), from PARI/GP

    @classmethod
    def named(cls, name):
        entry = json.loads(CURVES.read_text())["curves"][name]
        p, m = map(int, re.fullmatch(r"oef(\d+)-(\d+)", name).groups())
        known = {int(each["k"], 16): (each["x"], each["y"]) for each in entry["multiples"]}
        generator = (entry["gx"], entry["gy"])
        return cls(Field(p, m), entry["b"], generator, int(entry["order"], 16), known)

    def add(self, first, second):
        if first is None or second is None:
            return first or second
        f, (x1, y1), (x2, y2) = self.field, first, second
        if x1 != x2:
            rise, run = f.sub(y2, y1), f.sub(x2, x1)
        elif any(f.add(y1, y2)):
            rise, run = f.scale(f.sub(f.mul(x1, x1), f.constant(1)), 3), f.add(y1, y1)
        else:
            return None
        slope = f.mul(rise, f.inv(run))
        x3 = f.sub(f.mul(slope, slope), f.add(x1, x2))
        return x3, f.sub(f.mul(slope, f.sub(x1, x3)), y1)

    def multiply(self, k):
        """k times the generator."""
        result = None
        for bit in f"{k:b}":
            result = self.add(result, result)
            if bit == "1":
                result = self.add(result, self.generator)
        return result

    @property
    def coefficient_bits(self):
        return self.field.p.bit_length()

    def pack(self, coefficients):
        """One integer, as the firmware's outputs are."""
        return sum(each << self.coefficient_bits * i for i, each in enumerate(coefficients))

    def unpack(self, integer):
        bits = self.coefficient_bits
        return [integer >> bits * i & (1 << bits) - 1 for i in range(self.field.m)]
