"""dsp.mac2424 in plain integers, written from docs/mac2424.md and not from the model."""

import copy
import functools
from dataclasses import dataclass
from enum import IntEnum, IntFlag

POINTERS = ["X0", "X1", "Y0", "Y1"]
MOVES = ["AT", "INC", "DEC", "BY_STEP"]
Place = IntEnum(
    "Place",
    {name: code for code, name in enumerate(["A", "B", "AL", "BL", "AH", "BH", "AG", "BG"])}
    | {f"R{index}": 8 + index for index in range(8)}
    | {"DATA": 16, "MODE": 18, "FLAGS": 19}
    | {name: 20 + index for index, name in enumerate(POINTERS)}
    | {f"{name}_STEP": 24 + index for index, name in enumerate(POINTERS)}
    | {f"{name}_MODULO": 28 + index for index, name in enumerate(POINTERS)}
    | {f"{POINTERS[n // 4]}_{MOVES[n % 4]}": 32 + n for n in range(16)},
)
Op = IntEnum(
    "Op",
    "NOP MOVE LOAD ADD SUB COMPARE MUL MAC MSU SHIFT DIVIDE NEGATE ABS ROUND LIMIT "
    "LOOP JUMP CALL RETURN",
)
Condition = IntEnum(
    "Condition",
    "ALWAYS IF_ZERO IF_NOT_ZERO IF_NEGATIVE IF_NOT_NEGATIVE IF_POSITIVE IF_NOT_POSITIVE "
    "IF_GUARD IF_OVERFLOW",
    start=0,
)
Cause = IntEnum("Cause", "WHILE_BUSY BAD_INSTRUCTION BAD_OPERAND BAD_ADDRESS STACK_FULL")
Mode = IntFlag("Mode", "NARROW FRACTIONAL SATURATE CONVERGENT")
ZERO, NEGATIVE, GUARD, OVERFLOW = 1, 2, 4, 8

UNSIGNED = 64
STACK_ENTRIES = 8
PLACES, OPS = frozenset(Place), frozenset(Op)
PRODUCTS = (Op.MUL, Op.MAC, Op.MSU)
# Each instruction's arguments, in the order in which it is written.
ARGUMENTS = (
    dict.fromkeys([Op.NOP, Op.RETURN], ())
    | dict.fromkeys([Op.LOAD, Op.ADD, Op.SUB, Op.COMPARE, Op.SHIFT, Op.DIVIDE], ("acc", "s"))
    | dict.fromkeys(PRODUCTS, ("acc", "s", "t"))
    | dict.fromkeys([Op.NEGATE, Op.ABS, Op.ROUND, Op.LIMIT], ("acc",))
    | {Op.MOVE: ("t", "s"), Op.LOOP: ("s", "t"), Op.JUMP: ("t", "s"), Op.CALL: ("s",)}
)


@dataclass(frozen=True)
class Number:
    value: int


def encode(op, *arguments):
    fields = dict(zip(ARGUMENTS[op], arguments, strict=True))
    s = fields.get("s", 0)
    if isinstance(s, Number):
        s = 1 << 18 | s.value % 2**18
    return op | fields.get("acc", 0) << 5 | fields.get("t", 0) << 6 | s << 13


def signed(value, bits):
    return (value + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


def nearest(value, bits):
    return max(-(2 ** (bits - 1)), min(value, 2 ** (bits - 1) - 1))


class Refused(Exception):
    pass


def require(condition, cause):
    if not condition:
        raise Refused(cause)


@functools.lru_cache(1024)
def decode(word):
    """Gives op, acc, s and t."""
    require(word % 32 in OPS, Cause.BAD_INSTRUCTION)
    op, acc, t = Op(word % 32), word >> 5 & 1, word >> 6 & 127
    s = Number(signed(word >> 13, 18)) if word >> 31 else word >> 13 & 127
    fields = {"acc": acc, "s": s, "t": t}
    require(encode(op, *(fields[name] for name in ARGUMENTS[op])) == word, Cause.BAD_INSTRUCTION)
    require(op != Op.LOOP or t > 0, Cause.BAD_INSTRUCTION)
    require(op != Op.JUMP or t <= max(Condition), Cause.BAD_INSTRUCTION)
    return op, acc, s, t


def in_memory(place):
    return not isinstance(place, Number) and place % UNSIGNED >= Place.X0_AT


def pointer_of(place):
    return (place % UNSIGNED - Place.X0_AT) // 4


@dataclass(frozen=True)
class Loop:
    start: int
    end: int
    turns: int


@dataclass(frozen=True)
class Failure:
    cause: Cause
    instruction: int
    address: int | None  # None for the host's.


class Unit:
    def __init__(self, data_words, program_words):
        self.accumulators = [0, 0]
        self.registers = [0] * 32  # By the code of their place.
        self.memories = [[0] * data_words, [0] * data_words]
        self.program = [0] * program_words
        self.pc = None  # While no program runs.
        self.stack = []  # Loops and return addresses.
        self.done = False
        self.failure = None
        self.cycles = 0
        self.seen = set()  # What has happened, so that tests can tell what they reach.

    def copy(self):
        other = copy.copy(self)
        for name in ("accumulators", "registers", "program", "stack", "seen"):
            setattr(other, name, getattr(self, name).copy())
        other.memories = [memory.copy() for memory in self.memories]
        return other

    # The host's side.

    def issue(self, word):
        """Gives the number that a MOVE has moved, or None if the word was refused."""
        return self._attempt(word, None)

    def put(self, place, value):
        self.registers[Place.DATA] = value % 2**24
        self.issue(encode(Op.MOVE, place, Place.DATA))

    def get(self, place):
        return self.issue(encode(Op.MOVE, Place.DATA, place)) or 0

    def step(self):
        """Runs one instruction of the stored program."""
        if self.pc == len(self.program):
            self.cycles += 1
            self.fail(Cause.BAD_ADDRESS, 0, self.pc)
            self.pc = None
        elif self._attempt(self.program[self.pc], self.pc) is None:
            self.pc = None
        self.done |= self.pc is None

    def finish(self, most_cycles):
        """Whether the program has ended within so many cycles."""
        end = self.cycles + most_cycles
        while self.pc is not None and self.cycles < end:
            self.step()
        return self.pc is None

    def fail(self, cause, instruction, address=None):
        self.seen.add(("cause", cause, address is not None))
        self.failure = self.failure or Failure(cause, instruction, address)

    # The mode.

    def _is(self, bit):
        return self.registers[Place.MODE] & bit.value != 0

    @property
    def width(self):
        return 16 if self._is(Mode.NARROW) else 24

    @property
    def accumulator_bits(self):
        return 32 + 8 if self._is(Mode.NARROW) else 48 + 4

    @property
    def _alignment(self):
        return self.width if self._is(Mode.FRACTIONAL) else 0

    # Places.

    def _check_operands(self, op, s, t):
        places = [t] if op == Op.MOVE or op in PRODUCTS else []
        if isinstance(s, Number):
            require(self.width == 24 or -32768 <= s.value <= 65535, Cause.BAD_OPERAND)
        elif "s" in ARGUMENTS[op]:
            places.insert(0, s)
        for place in places:
            require(place % UNSIGNED in PLACES, Cause.BAD_OPERAND)
            if place >= UNSIGNED:
                require(place % UNSIGNED > Place.B, Cause.BAD_OPERAND)
                require(op not in PRODUCTS or self.width == 16, Cause.BAD_OPERAND)
        require(op != Op.MOVE or Place.B < t < UNSIGNED, Cause.BAD_OPERAND)
        indirect = [place for place in places if in_memory(place)]
        memories = {pointer_of(place) // 2 for place in indirect}
        require(len(memories) == len(indirect), Cause.BAD_OPERAND)
        return indirect

    def _ring(self, pointer):
        """Its first address and its length."""
        length = self.registers[Place.X0_MODULO + pointer] or 2**16
        span = 1 << (length - 1).bit_length()
        return self.registers[Place.X0 + pointer] // span * span, length

    def can_reach(self, pointer):
        ends = len(self.memories[pointer // 2]), sum(self._ring(pointer))
        return self.registers[Place.X0 + pointer] < min(ends)

    def _cell(self, place):
        pointer = pointer_of(place)
        require(self.can_reach(pointer), Cause.BAD_ADDRESS)
        return self.memories[pointer // 2], self.registers[Place.X0 + pointer]

    def _move_pointer(self, place):
        pointer = pointer_of(place)
        by = [0, 1, -1, signed(self.registers[Place.X0_STEP + pointer], 16)][place % 4]
        start, length = self._ring(pointer)
        laps, offset = divmod(self.registers[Place.X0 + pointer] - start + by, length)
        self.registers[Place.X0 + pointer] = start + offset
        if laps:
            self.seen.add(("wrap", length < 2**16, max(-2, min(laps, 2))))

    def _part(self, place):
        """The lowest bit and the width of a part of an accumulator."""
        part = place // 2 - 1
        return part * self.width, self.width if part < 2 else self.accumulator_bits - 2 * self.width

    def _word(self, source):
        if isinstance(source, Number):
            return source.value
        place = source % UNSIGNED
        if place <= Place.B:
            return self._fit(self.accumulators[place] >> self._alignment, self.width, quiet=True)
        if place <= Place.BG:
            lowest, bits = self._part(place)
            value = self.accumulators[place % 2] >> lowest
        elif place >= Place.X0_AT:
            memory, address = self._cell(place)
            value, bits = memory[address], self.width
        else:
            value, bits = self.registers[place], self.width if place <= Place.DATA else 16
        return value % 2**bits if source >= UNSIGNED else signed(value, bits)

    def _store(self, place, value):
        if place <= Place.BG:
            lowest, bits = self._part(place)
            mask = (2**bits - 1) << lowest
            merged = self.accumulators[place % 2] & ~mask | value << lowest & mask
            self.accumulators[place % 2] = signed(merged, self.accumulator_bits)
        else:
            bits = 24 if place <= Place.DATA else 4 if place <= Place.FLAGS else 16
            self.registers[place] = value % 2**bits
        if place == Place.MODE:
            self.accumulators = [signed(each, self.accumulator_bits) for each in self.accumulators]

    # Arithmetic.

    def _fit(self, value, bits, quiet=False):
        """With `quiet`, wrapping around is no overflow."""
        if value == signed(value, bits):
            return value
        saturate = self._is(Mode.SATURATE)
        self.registers[Place.FLAGS] |= OVERFLOW * (saturate or not quiet)
        self.seen.add(("too wide", bits, saturate, value < 0))
        return nearest(value, bits) if saturate else signed(value, bits)

    def _exact(self, op, acc, s, t):
        w = self.width

        def operand(shift):
            return self.accumulators[s] if s in (Place.A, Place.B) else self._word(s) << shift

        match op:
            case Op.LOAD:
                return operand(self._alignment)
            case Op.ADD:
                return acc + operand(self._alignment)
            case Op.SUB | Op.COMPARE:
                return acc - operand(self._alignment)
            case Op.MUL | Op.MAC | Op.MSU:
                product = self._word(s) * self._word(t) * (2 if self._is(Mode.FRACTIONAL) else 1)
                return {Op.MUL: product, Op.MAC: acc + product, Op.MSU: acc - product}[op]
            case Op.SHIFT:
                by = min(self._word(s), 1000)  # Further changes nothing, but takes megabytes.
                return acc << by if by >= 0 else acc >> -by
            case Op.DIVIDE:
                d = operand(w - 1)
                return 2 * (acc - d) + 1 if acc >= d else 2 * acc
            case Op.NEGATE:
                return -acc
            case Op.ABS:
                return abs(acc)
            case Op.ROUND:
                high, low = divmod(acc, 2**w)
                if 2 * low != 2**w:
                    return (high + (2 * low > 2**w)) << w
                self.seen.add(("half", w, self._is(Mode.CONVERGENT), high % 2))
                return (high + (high % 2 if self._is(Mode.CONVERGENT) else 1)) << w
            case Op.LIMIT:
                self.registers[Place.FLAGS] |= OVERFLOW * (nearest(acc, 2 * w) != acc)
                return nearest(acc, 2 * w)

    def _calculate(self, op, acc, s, t):
        result = self._exact(op, self.accumulators[acc], s, t)
        if op != Op.COMPARE:
            result = self.accumulators[acc] = self._fit(result, self.accumulator_bits)
        self.registers[Place.FLAGS] = (
            self.registers[Place.FLAGS] & OVERFLOW
            | ZERO * (result == 0)
            | NEGATIVE * (result < 0)
            | GUARD * (result != signed(result, 2 * self.width))
        )

    # Control.

    def _holds(self, condition):
        flags = self.registers[Place.FLAGS]
        zero, negative = flags & ZERO, flags & NEGATIVE
        by_code = [True, zero, not zero, negative, not negative]
        by_code += [not (zero or negative), zero or negative, flags & GUARD, flags & OVERFLOW]
        return bool(by_code[condition])

    def _push(self, entry):
        require(len(self.stack) < STACK_ENTRIES, Cause.STACK_FULL)
        self.stack.append(entry)

    def _steer(self, op, s, t, here):
        """Gives the next address, or None at the end, and the cycles. Refuses before it pushes."""
        size = len(self.program)
        if op == Op.RETURN:
            while self.stack and isinstance(self.stack[-1], Loop):
                self.stack.pop()
                self.seen.add("return from a loop")
            return self.stack.pop() if self.stack else None, 2
        value = self._word(s)
        if op == Op.LOOP:
            end = here + 1 + t
            require(end <= size, Cause.BAD_ADDRESS)
            if value <= 0:
                self.seen.add("no turn")
                return end, 1
            self._push(Loop(here + 1, end, value))
            return here + 1, 1
        if op == Op.JUMP:
            taken = self._holds(t)
            require(not taken or 0 <= here + value < size, Cause.BAD_ADDRESS)
            self.seen.add(("condition", t, taken))
            return (here + value, 2) if taken else (here + 1, 1)
        require(0 <= value < size, Cause.BAD_ADDRESS)
        if here is None:
            self.stack, self.done = [], False
        else:
            self._push(here + 1)
        return value, 2

    def _arrive(self, address):
        while self.stack and isinstance(self.stack[-1], Loop) and self.stack[-1].end == address:
            loop = self.stack.pop()
            if loop.turns > 1:
                self.stack.append(Loop(loop.start, loop.end, loop.turns - 1))
                return loop.start
        return address

    def _attempt(self, word, here):
        flags = self.registers[Place.FLAGS]
        try:
            return self._execute(word, here)
        except Refused as refusal:
            self.registers[Place.FLAGS] = flags  # Reading a CALL's target may have saturated.
            self.cycles += 1
            self.fail(refusal.args[0], word, here)
            return None

    def _execute(self, word, here):
        op, acc, s, t = decode(word)
        require(here is not None or op not in (Op.LOOP, Op.JUMP, Op.RETURN), Cause.BAD_INSTRUCTION)
        indirect = self._check_operands(op, s, t)
        cells = {place: self._cell(place) for place in indirect}
        mode = self.registers[Place.MODE]

        moved, following, cycles = 0, None if here is None else here + 1, 1
        if op >= Op.LOOP:
            following, cycles = self._steer(op, s, t, here)
        elif op == Op.MOVE:
            moved = self._word(s)
        elif op != Op.NOP:
            self._calculate(op, acc, s, t)
        for place in indirect:
            self._move_pointer(place)
        if op == Op.MOVE and t in cells:
            memory, address = cells[t]
            memory[address] = moved % 2**24
        elif op == Op.MOVE:
            self._store(t, moved)
        self.cycles += cycles
        self.pc = self._arrive(following)

        self.seen.add(("op", op, mode))
        if "s" in ARGUMENTS[op] and not isinstance(s, Number):
            self.seen.add(("source", s))
        if op == Op.MOVE or op in PRODUCTS:
            self.seen.add(("destination" if op == Op.MOVE else "factor", t))
        return moved
