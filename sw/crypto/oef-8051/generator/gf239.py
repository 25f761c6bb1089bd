"""The routines of gf239.h, unrolled.

Since 256 = 239 + 17, a carry out of a byte is worth 17, and adding 17 tests for 239 or more.
"""

from collections.abc import Sequence
from itertools import pairwise

from assembly import Code, data, function, label, unless, variable

P, M, OMEGA = 239, 17, 2
FOLD = 256 - P
A, B, C, SPARE = (variable(f"gf239_{name}", M) for name in ("a", "b", "c", "spare"))
FROBENIUS_POWERS = (1, 2, 4, 8)
LOW, MIDDLE, HIGH = "r2", "r3", "r4"  # A column's sum, which is below 2^21.
USE_FOLD_TABLE = "mov dptr, #times_256"

Product = tuple[str, str]


def code() -> Code:
    yield from function("gf239_load_a", _load(A))
    yield from function("gf239_load_b", _load(B))
    yield from function("gf239_store", _store())
    yield from function("gf239_add", _sums(A, B))
    yield from function("gf239_twice", _sums(A, A))
    yield from function("gf239_thrice", _sums(A, A, A))
    yield from function("gf239_subtract", _subtract())
    yield from function("gf239_scale", _scale())
    yield from function("gf239_multiply", _columns([_product_terms(k) for k in range(M)], C))
    yield from function("gf239_square", _columns([_square_terms(k) for k in range(M)], C))
    yield from function("gf239_multiply_lowest", _columns([_product_terms(0)], ["dpl"]))
    for power in FROBENIUS_POWERS:
        yield from function(f"gf239_frobenius_{power}", _frobenius(power))
    yield from function("gf239_invert", _invert())
    # From A to A. The RET stands where the inverse of 0 would.
    yield from function("gf239_invert_coefficient", ["movc a, @a+pc"])
    yield from data([pow(value, -1, P) for value in range(1, P)])
    yield "times_256:"
    yield from data([256 * value % P for value in range(256)])


def _copy(target: Sequence[str], source: Sequence[str]) -> Code:
    return (f"mov {to}, {byte}" for to, byte in zip(target, source, strict=True))


def _walk(element: Sequence[str], step: str, *move: str) -> Code:
    """Moves each byte, in the order of memory."""
    for index, byte in enumerate(reversed(element)):
        if index:
            yield step
        yield from (line.format(byte) for line in move)


def _load(target: Sequence[str]) -> Code:
    """SDCC's pointer is in DPTR, with bit 7 of B set for code and bit 6 for internal RAM."""
    elsewhere, in_code = label(), label()
    yield from (f"jnb b.6, {elsewhere}", "mov r0, dpl")
    yield from _walk(target, "inc r0", "mov {}, @r0")
    yield from ("ret", f"{elsewhere}:", f"jb b.7, {in_code}")
    yield from _walk(target, "inc dptr", "movx a, @dptr", "mov {}, a")
    yield from ("ret", f"{in_code}:")
    for offset, byte in enumerate(reversed(target)):
        yield from (f"mov a, #{offset}", "movc a, @a+dptr", f"mov {byte}, a")


def _store() -> Code:
    yield "mov r0, dpl"
    yield from _walk(C, "inc r0", "mov @r0, {}")


def _add_reduced(operand: str) -> Code:
    """A = (A + operand) mod p, where the sum is below 2p and A below p."""
    yield from (f"add a, #{FOLD}", f"add a, {operand}")
    yield from unless("jc", f"add a, #{P}")


def _sums(first: Sequence[str], *others: Sequence[str]) -> Code:
    for i in range(M):
        yield f"mov a, {first[i]}"
        for other in others:
            yield from _add_reduced(other[i])
        yield f"mov {C[i]}, a"


def _subtract() -> Code:
    yield "clr c"
    for a, b, c in zip(A, B, C, strict=True):
        yield from (f"mov a, {a}", f"subb a, {b}")
        yield from unless("jnc", f"subb a, #{FOLD - 1}")  # This takes the borrow, and clears it.
        yield f"mov {c}, a"


def _fold(byte: str) -> Code:
    """A = 256 A + byte, less some multiple of p that makes it fit."""
    yield from ("movc a, @a+dptr", f"add a, {byte}")
    yield from unless("jnc", f"add a, #{FOLD}")


def _store_reduced(target: str) -> Code:
    yield f"add a, #{FOLD}"
    yield from unless("jc", f"add a, #{P}")
    yield f"mov {target}, a"


def _multiply_coefficient(target: str, source: str, factor: str) -> Code:
    yield from (f"mov a, {source}", f"mov b, {factor}", "mul ab", "xch a, b")
    yield from _fold("b")
    yield from _store_reduced(target)


def _scale() -> Code:
    yield from ("mov r2, dpl", USE_FOLD_TABLE)
    for b, c in zip(B, C, strict=True):
        yield from _multiply_coefficient(c, b, "r2")


def _frobenius(power: int) -> Code:
    """t^(i p^power) is t^i times a constant, because p = 1 mod 17."""
    yield from (USE_FOLD_TABLE, f"mov {B[0]}, {A[0]}")
    for i in range(1, M):
        yield from _multiply_coefficient(B[i], A[i], f"#{pow(OMEGA, i * P**power // M, P)}")


def _product_terms(k: int) -> list[tuple[int, Product]]:
    """The products in coefficient k, each with how often it is doubled. t^17 = 2 doubles once."""
    return [(int(i > k), (A[i], B[(k - i) % M])) for i in range(M)]


def _square_terms(k: int) -> list[tuple[int, Product]]:
    pairs = ((i, (k - i) % M) for i in range(M))
    return [((i > k) + (i < j), (A[i], A[j])) for i, j in pairs if i <= j]


def _columns(columns: Sequence[list[tuple[int, Product]]], targets: Sequence[str]) -> Code:
    yield USE_FOLD_TABLE
    for terms, target in zip(columns, targets, strict=True):
        yield from _column_sum(sorted(terms, reverse=True))
        yield f"mov a, {HIGH}"
        yield from _fold(MIDDLE)
        yield from _fold(LOW)
        yield from _store_reduced(target)


def _column_sum(terms: list[tuple[int, Product]]) -> Code:
    """By Horner's rule, the most doubled terms first.

    The XCH that takes a product's high byte out of B also puts the next factor in.
    """
    yield from (f"mov {HIGH}, #0", f"mov b, {terms[0][1][0]}")
    last: tuple[int, Product] = (0, ("", ""))
    for index, ((doublings, (_, y)), (doublings_left, (x, _))) in enumerate(
        pairwise([*terms, last])
    ):
        take_high = [f"mov a, {x}", "xch a, b"] if x else ["mov a, b"]
        yield from (f"mov a, {y}", "mul ab")
        if index == 0:
            yield from (f"mov {LOW}, a", *take_high, f"mov {MIDDLE}, a")
        else:
            yield from (f"add a, {LOW}", f"mov {LOW}, a", *take_high)
            yield from (f"addc a, {MIDDLE}", f"mov {MIDDLE}, a")
            yield from unless("jnc", f"inc {HIGH}")
        for _ in range(doublings - doublings_left):
            for add, byte in (("add", LOW), ("addc", MIDDLE), ("addc", HIGH)):
                yield from (f"mov a, {byte}", f"{add} a, {byte}", f"mov {byte}, a")


def _invert() -> Code:
    """With r = 1 + p + ... + p^16, a^r lies in GF(p), and 1/a = a^(r - 1) / a^r."""
    yield from _copy(SPARE, A)
    for power in FROBENIUS_POWERS:  # Each doubles the number of the exponent's terms.
        yield from (f"lcall _gf239_frobenius_{power}", "lcall _gf239_multiply")
        yield from _copy(A, C)
    yield "lcall _gf239_frobenius_1"
    yield from _copy(A, SPARE)
    yield from ("lcall _gf239_multiply_lowest", "mov a, dpl", "lcall _gf239_invert_coefficient")
    yield from ("mov dpl, a", "lcall _gf239_scale")
