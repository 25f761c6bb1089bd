"""The X25519 and Kummer cores."""

from hypothesis import given, settings

from pk_support import below, command, uniform, unit
from tandem._studies._kummer import LADDER, LADDER_PAIR, ORDER, POINT

PRIME = 2**127 - 1
THETAS = (-11, 22, 19, 3)


def little(text):
    return int.from_bytes(bytes.fromhex(text), "little")


@settings(max_examples=10)
@given(uniform(1, 2**255 - 20))
def test_x25519_gives_rfc_7748s_result_for_any_lambda(randomiser):
    scalar = little("a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4")
    u = little("e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c")
    result = unit("x25519").run(
        command(LADDER, 2, 0, 1), exponents=[scalar % 2**255], operands=[u, randomiser]
    )
    assert result == little("c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552")


@settings(max_examples=10)
@given(below(2**255), below(2**255))
def test_x25519_takes_the_same_time_for_every_input(scalar, u):
    pk = unit("x25519")
    pk.run(command(LADDER, 2, 0, 1), exponents=[scalar], operands=[u, 1])
    assert pk.counts.busy_cycles == 10_465


def times(scalar, point=POINT):
    return unit("kummer").run(command(LADDER, 2), exponents=[scalar], operands=[point])


def packed(elements):
    return sum(element % PRIME << 128 * index for index, element in enumerate(elements))


def test_kummer_multiples_of_known_value():
    assert times(1) == POINT
    assert times(ORDER) == packed(THETAS[0] * pow(each, -1, PRIME) for each in THETAS[1:])
    assert times(2**250 + 12345) == packed(
        [
            0x63B5AFC8AAA26BB59C475E05B7846A74,
            0x6E90FE711359C72824E019CD4104D3F2,
            0x322576F116FFD604BD72D3F60BD49C49,
        ]
    )


def lies_on_the_surface(point):
    a, b, c, d = THETAS
    x = 1
    y, z, t = (pow(point >> 128 * index & PRIME, -1, PRIME) for index in range(3))
    over = [pow(each, -1, PRIME) for each in (a * d - b * c, a * c - b * d, a * b - c * d)]
    f = (a * a - b * b - c * c + d * d) * over[0]
    g = (a * a - b * b + c * c - d * d) * over[1]
    h = (a * a + b * b - c * c - d * d) * over[2]
    duals = (a + b + c + d) * (a + b - c - d) * (a - b + c - d) * (a - b - c + d)
    e = 4 * a * b * c * d * (duals * over[0] * over[1] * over[2]) ** 2
    inner = x * x + y * y + z * z + t * t
    inner -= f * (x * t + y * z) + g * (x * z + y * t) + h * (x * y + z * t)
    return (e * x * y * z * t - inner**2) % PRIME == 0


@settings(max_examples=10)
@given(uniform(1, 2**251 - 1), uniform(1, 2**251 - 1))
def test_kummer_lanes_are_independent_and_cost_nothing(first, second):
    pk = unit("kummer")
    public = [times(first), times(second)]
    alone = pk.counts.busy_cycles
    assert all(map(lies_on_the_surface, public))
    assert not lies_on_the_surface(public[0] + 1)
    pk.run(command(LADDER_PAIR), exponents=[second, first], operands=public)
    assert pk.counts.busy_cycles == alone
    assert pk.operand(0) == pk.operand(1) == times(first * second % ORDER)
