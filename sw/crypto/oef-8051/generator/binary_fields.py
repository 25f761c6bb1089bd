"""The multiplications of apps/oef-8051/binary_fields.c, unrolled as those of GF(239^17) are."""

from collections.abc import Sequence

from assembly import Code, data, function, label, unless, variable

BYTES = 17
A, B, C = (variable(f"binary_{name}", BYTES) for name in "abc")
WIDE = C + variable("binary_upper", BYTES)  # An unreduced product.
DEGREE, TAP = 135, 11  # t^135 + t^11 + 1
COMPOSITE_TAP = 3  # t^17 + t^3 + 1
SUBFIELD = 0x11D  # u^8 + u^4 + u^3 + u^2 + 1, in which u is primitive


def code() -> Code:
    yield from function("gf2_135_shift_and_add", _shift_and_add())
    yield from function("gf2_135_comb", _comb(), _reduce_135())
    yield from function("gf256_17_multiply", _composite())
    powers = [1]
    while len(powers) < 255:
        powers.append(2 * powers[-1] ^ (SUBFIELD if powers[-1] & 0x80 else 0))
    # Logarithms run from 1 to 255, which leaves 0 to stand for that of 0.
    yield "logarithms:"
    yield from data([0, *(powers.index(value) or 255 for value in range(1, 256))])
    yield "powers:"
    yield from data([powers[exponent % 255] for exponent in range(2 * 255 + 1)])


def _clear(target: Sequence[str]) -> Code:
    yield "clr a"
    yield from (f"mov {byte}, a" for byte in target)


def _xor(target: Sequence[str], source: Sequence[str]) -> Code:
    for to, byte in zip(target, source, strict=True):
        yield from (f"mov a, {byte}", f"xrl {to}, a")


def _shift_left(target: Sequence[str]) -> Code:
    """Takes in the carry."""
    for byte in target:
        yield from (f"mov a, {byte}", "rlc a", f"mov {byte}, a")


def _repeat(counter: str, body: Code) -> Code:
    """The body is too long for DJNZ to jump over."""
    start, again, end = label(), label(), label()
    yield from (f"{start}:", *body, f"djnz {counter}, {again}", f"sjmp {end}")
    yield from (f"{again}:", f"ljmp {start}", f"{end}:")


def _reduce_top_bit() -> Code:
    """A holds the top byte of c."""
    modulus = (f"xrl {C[at // 8]}, #{1 << at % 8}" for at in (DEGREE, TAP, 0))
    return unless(f"jnb acc.{DEGREE % 8},", *modulus)


def _shift_and_add() -> Code:
    """c = c t + (the next bit of a) b, reduced at every step."""

    def bit() -> Code:
        yield "clr c"
        yield from _shift_left(C)
        yield from _reduce_top_bit()
        yield from ("mov a, @r0", "rl a", "mov @r0, a")
        yield from unless("jnb acc.0,", *_xor(C, B))

    def byte() -> Code:
        yield "mov r3, #8"
        yield from _repeat("r3", bit())
        yield "inc r0"

    yield from _clear(C)
    yield from ("mov r0, #_binary_a", f"mov r2, #{BYTES}")
    yield from _repeat("r2", byte())


def _comb() -> Code:
    """Lopez and Dahab's, from the left: one bit of every byte of a for each shift."""

    def bit() -> Code:
        yield "clr c"
        yield from _shift_left(WIDE)
        for i, byte in enumerate(A):
            yield from (f"mov a, {byte}", "rl a", f"mov {byte}, a")
            yield from unless("jnb acc.0,", *_xor(WIDE[i : i + BYTES], B))

    yield from _clear(WIDE)
    yield "mov r2, #8"
    yield from _repeat("r2", bit())


def _reduce_135() -> Code:
    """t^136 = t^12 + t folds whole bytes, from the top. Bit 135 is then left."""
    for i in reversed(range(BYTES)):
        for shift, rotate in ((1, "rl a"), (TAP + 1, "swap a")):
            at, wrapped = i + shift // 8, (1 << shift % 8) - 1
            yield from (f"mov a, {WIDE[BYTES + i]}", rotate, f"xrl {WIDE[at]}, a")
            yield from (f"anl a, #{wrapped}", f"xrl {WIDE[at]}, a")
            yield f"xrl {WIDE[at + 1]}, a"
    yield f"mov a, {C[-1]}"
    yield from _reduce_top_bit()


def _composite() -> Code:
    """Row by row, with each coefficient's logarithm looked up once."""
    yield from _clear(WIDE[:-1])
    yield "mov dptr, #logarithms"
    for byte in A + B:
        yield from (f"mov a, {byte}", "movc a, @a+dptr", f"mov {byte}, a")
    for i, byte in enumerate(A):
        end = label()
        yield f"mov a, {byte}"
        yield from unless("jnz", f"ljmp {end}")
        yield from ("add a, #powers", "mov dpl, a", "clr a", "addc a, #(powers >> 8)", "mov dph, a")
        for j, other in enumerate(B):
            yield f"mov a, {other}"
            yield from unless("jz", "movc a, @a+dptr", f"xrl {WIDE[i + j]}, a")
        yield f"{end}:"
    for i in reversed(range(BYTES - 1)):
        yield f"mov a, {WIDE[BYTES + i]}"
        yield from (f"xrl {WIDE[i]}, a", f"xrl {WIDE[i + COMPOSITE_TAP]}, a")
