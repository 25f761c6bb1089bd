"""The constants of curve.h: the order, and the stored multiples of G."""

import json
from pathlib import Path

from assembly import Code, data
from gf239 import OMEGA, M, P

CURVES = Path(__file__).parents[2] / "study-curves.json"
STORED_POINTS = 18

Element = list[int]
Point = tuple[Element, Element]


def code() -> Code:
    curve = json.loads(CURVES.read_text("utf-8"))["curves"]["oef239-17"]
    order = int(curve["order"], 16)
    yield "_curve_order::"
    yield from data(order.to_bytes(M, "big"))
    yield "_curve_stored_points::"
    point, doublings = (curve["gx"], curve["gy"]), 0
    for index in range(STORED_POINTS):
        while doublings < index * order.bit_length() // STORED_POINTS:
            point, doublings = _double(point), doublings + 1
        for coordinate in point:
            yield from data(coordinate[::-1])


def _double(point: Point) -> Point:
    x, y = point
    rise = _combine(3, _multiply(x, x), -3, [1] + [0] * (M - 1))
    slope = _multiply(rise, _invert(_combine(1, y, 1, y)))
    new_x = _combine(1, _multiply(slope, slope), -2, x)
    return new_x, _combine(1, _multiply(slope, _combine(1, x, -1, new_x)), -1, y)


def _combine(s: int, a: Element, t: int, b: Element) -> Element:
    return [(s * x + t * y) % P for x, y in zip(a, b, strict=True)]


def _multiply(a: Element, b: Element) -> Element:
    return [sum(a[i] * b[k - i] * (OMEGA if i > k else 1) for i in range(M)) % P for k in range(M)]


def _invert(a: Element) -> Element:
    """The product of a's other conjugates, over its norm."""
    others = [1] + [0] * (M - 1)
    for power in range(1, M):
        conjugate = [each * pow(OMEGA, i * P**power // M, P) for i, each in enumerate(a)]
        others = _multiply(others, conjugate)
    scale = pow(_multiply(others, a)[0], -1, P)
    return [each * scale % P for each in others]
