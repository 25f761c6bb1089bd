"""Seeded machine code that loops for ever, for comparing engines. It need not make sense.

Each writer gives a prologue, a loop of pieces with forward branches between them, and functions
that the loop calls. Accesses stay near three pointers: to data around a page's edge, to constants,
and to the code itself.
"""

import random
import struct


class Writer:
    """A piece is a list of instructions, or a function of its own and another piece's offset."""

    entry_mark = 0

    def __init__(self, seed):
        self.draw = random.Random(seed)
        self.bits, self.pick, self.below = (
            self.draw.getrandbits,
            self.draw.choice,
            self.draw.randrange,
        )
        # Some programs have few registers and so long chains, and others too many for the host.
        self.registers = self.draw.sample(self.usable, self.pick([2, 4, len(self.usable)]))
        self.plain = []
        self.code = bytearray()
        self.fixes = []

    def register(self):
        return self.pick(self.registers)

    def put(self, *instructions):
        for instruction in instructions:
            self.code += self.encoded(instruction)

    def refer(self, make, piece):
        self.fixes.append((len(self.code), make, piece))
        self.put(*make(len(self.code), len(self.code)))

    def write(self):
        """Gives the code, and words that may replace some of its own."""
        count, starts = self.pick([3, 10, 40, 150]), {}
        weights = [self.below(1, 12), self.below(5), self.below(3), self.below(2)]
        self.prologue()
        for index in range(count):
            starts[index] = len(self.code)
            if index == 0:
                self.reload()
            kind = self.draw.choices(range(4), weights)[0]
            if kind == 0:
                self.plain.append(len(self.code))
                self.compute()
            elif kind == 1:
                self.access()
            elif kind == 2:
                self.branch(min(count, index + self.below(1, 5)))
            else:
                self.call(f"function {self.below(2)}")
        starts[count] = len(self.code)
        self.jump(0)
        for number in range(2):
            starts[f"function {number}"] = len(self.code)
            self.function([self.pick([self.compute, self.access]) for _ in range(self.below(4))])
        for place, make, piece in self.fixes:
            made = b"".join(map(self.encoded, make(place, starts[piece])))
            self.code[place : place + len(made)] = made
        return bytes(self.code)

    def patches(self):
        """The first instructions of computing pieces, as they might have been."""
        found = []
        for _ in range(16):
            spare = type(self)(self.bits(32))
            spare.single()
            place = self.pick([*self.plain, 8000])
            code = bytearray(self.code.ljust(8192, b"\0"))
            code[place : place + len(spare.code)] = spare.code
            found += [place // 4, *struct.unpack_from("<I", code, place // 4 * 4)]
        return found

    def compute(self):
        for _ in range(self.below(1, 5)):
            self.single()


class Arm(Writer):
    usable = range(9)
    DATA, TABLE, OWN, MOVING = 9, 10, 11, 12
    ALWAYS = 0xE << 28

    def encoded(self, word):
        return struct.pack("<I", word)

    def condition(self):
        return self.ALWAYS if self.below(3) else self.below(14) << 28

    def move(self, to, source):
        self.put(self.ALWAYS | 0x1A0_0000 | to << 12 | source)

    def prologue(self):
        for source, to in enumerate([self.DATA, self.TABLE, self.OWN]):
            self.move(to, source)

    def reload(self):
        self.move(self.MOVING, self.DATA)
        self.put(self.ALWAYS | 0x599_0000 | self.register() << 12 | self.below(64) * 4)

    def single(self):
        r, kind = self.register, self.below(10)
        if kind == 0:
            high, low = self.draw.sample(self.registers, 2)
            form = self.pick([0, 1, 2, 3, *range(8, 16)]) << 20
            return self.put(
                self.condition() | form | high << 16 | low << 12 | r() << 8 | 0x90 | r()
            )
        if kind == 1 and self.below(4) == 0:
            return self.put(self.pick([0xE10F_0000 | r() << 12, 0xE128_F000 | r()]))  # The flags.
        operation = self.pick([*range(16), 2, 4, 10, 10, 13])
        flags = 1 if 8 <= operation <= 11 else self.bits(1)
        second = self.pick(
            [
                1 << 25 | self.pick([0, 1, 3, 31, 255, 0x102, self.bits(12)]),
                r(),
                self.pick([1, 2, 31, self.bits(5)]) << 7 | self.bits(2) << 5 | r(),
                r() << 8 | self.bits(2) << 5 | 0x10 | r(),
            ]
        )
        return self.put(
            self.condition() | operation << 21 | flags << 20 | r() << 16 | r() << 12 | second
        )

    def access(self):
        r, load, kind = self.register, self.bits(1), self.below(12)
        base = self.pick([self.DATA, self.MOVING, self.TABLE if load else self.DATA])
        indexing = self.pick([0x10, 0x12, 0]) if base == self.MOVING else 0x10
        head = self.condition() | (indexing | self.bits(1) << 3 | load) << 20 | base << 16
        offset = self.below(6) * 4 + (self.bits(2) if self.below(20) == 0 else 0)
        if kind < 4:
            self.put(head | 1 << 26 | self.bits(1) << 22 | r() << 12 | offset)
        elif kind < 6:
            form = self.below(1, 4) if load else 1
            self.put(head | 1 << 22 | r() << 12 | offset >> 4 << 8 | 0x90 | form << 5 | offset & 15)
        elif kind < 9:
            index, mask = r(), self.pick([3, 15, 63]) if indexing == 0x10 else 3
            self.put(self.ALWAYS | 0x200_0000 | r() << 16 | index << 12 | mask)
            self.put(head | 3 << 25 | self.bits(1) << 22 | r() << 12 | 2 << 7 | index)
        elif kind < 11:
            self.put(head | 4 << 25 | sum({1 << r() for _ in range(self.below(1, 5))}))
        elif self.below(8) != 0:
            self.put(self.condition() | 0x109_0090 | self.bits(1) << 22 | r() << 12 | r())
        else:  # It rewrites the constant of the next instruction.
            place = len(self.code) + 4
            self.put(
                self.ALWAYS | 0x5CB_0000 | r() << 12 | place, self.ALWAYS | 0x3A0_0000 | r() << 12
            )

    def relative(self, head, piece):
        self.refer(lambda at, to: [head | (to - at - 8) >> 2 & 0xFF_FFFF], piece)

    def branch(self, piece):
        self.relative(self.below(14) << 28 | 0xA00_0000, piece)

    def jump(self, piece):
        self.relative(self.ALWAYS | 0xA00_0000, piece)

    def call(self, piece):
        self.relative(self.condition() | 0xB00_0000, piece)

    def function(self, pieces):
        pushes = self.bits(1)
        self.put(*[0xE92D_4010] * pushes)
        for piece in pieces:
            piece()
        back = 0x8BD_8010 if pushes else 0x12F_FF1E
        self.put(self.condition() | back, self.ALWAYS | back)


class Thumb(Writer):
    entry_mark = 1
    usable = range(6)
    DATA, TABLE = 6, 7

    def encoded(self, half):
        return struct.pack("<H", half)

    def prologue(self):
        self.put(0x4680, 0x460F)  # mov r8, r0; mov r7, r1

    def reload(self):
        self.put(0x4646, 0x6830 | self.bits(5) << 6 | self.register())  # mov r6, r8; ldr

    def single(self):
        r = self.register
        self.put(
            self.pick(
                [
                    self.below(3) << 11 | self.bits(5) << 6 | r() << 3 | r(),
                    0x1800 | self.bits(2) << 9 | r() << 6 | r() << 3 | r(),
                    0x2000 | self.bits(2) << 11 | r() << 8 | self.pick([0, 1, self.bits(8)]),
                    *[0x4000 | self.bits(4) << 6 | r() << 3 | r()] * 2,
                    0x4480 | self.below(3) << 8 | r() << 3 | self.below(1, 5),
                    0x4440 | self.below(3) << 8 | self.below(1, 5) << 3 | r(),
                ]
            )
        )

    def access(self):
        r, load, kind = self.register, self.bits(1), self.below(4)
        base = self.pick([self.DATA, self.TABLE if load else self.DATA])
        if kind < 2:
            self.put(
                self.pick([0x6000, 0x7000, 0x8000])
                | load << 11
                | self.bits(5) << 6
                | base << 3
                | r()
            )
        elif kind == 2:
            index = r()
            self.put(
                0x0800 | 27 << 6 | r() << 3 | index, self.pick([0, 2, 2]) << 6 | index << 3 | index
            )
            self.put(0x5000 | self.bits(3) << 9 | index << 6 | self.DATA << 3 | r())
        else:
            self.put(0x3E08, 0xC600 | load << 11 | sum({1 << r() for _ in range(3)}))

    def branch(self, piece):
        head = 0xD000 | self.below(14) << 8
        self.refer(lambda at, to: [head | (to - at - 4) >> 1 & 0xFF], piece)

    def jump(self, piece):
        self.refer(lambda at, to: [0xE000 | (to - at - 4) >> 1 & 0x7FF], piece)

    def call(self, piece):
        def halves(at, to):
            return [0xF000 | (to - at - 4) >> 12 & 0x7FF, 0xF800 | (to - at - 4) >> 1 & 0x7FF]

        self.refer(halves, piece)

    def function(self, pieces):
        pushes = self.bits(1)
        self.put(*[0xB510] * pushes)
        for piece in pieces:
            piece()
        self.put(0xBD10 if pushes else 0x4770)


class Rv32(Writer):
    usable = (0, *range(5, 28))
    DATA, TABLE, OWN, MOVING = 28, 29, 30, 31
    # funct7 and funct3 of the base, M, Zba, Zbb and Zbc.
    OPERATIONS = (
        *((seven, three) for seven in (0, 0, 1, 5) for three in range(seven == 5, 8)),
        *((32, three) for three in (0, 0, 4, 5, 6, 7)),
        *((16, 2), (16, 4), (16, 6), (48, 1), (48, 5)),
    )

    def encoded(self, word):
        return struct.pack("<I" if word & 3 == 3 else "<H", word)

    def immediate(self, three, to, source, number, opcode=0x13):
        self.put((number & 0xFFF) << 20 | source << 15 | three << 12 | to << 7 | opcode)

    def store(self, three, value, base, offset):
        self.put(
            (offset & 0xFE0) << 20
            | value << 20
            | base << 15
            | three << 12
            | (offset & 31) << 7
            | 0x23
        )

    def prologue(self):
        for source, to in enumerate([self.DATA, self.TABLE, self.OWN], 10):
            self.immediate(0, to, source, 0)

    def reload(self):
        self.immediate(0, self.MOVING, self.DATA, 0)
        self.immediate(2, self.register(), self.DATA, self.below(64) * 4, 3)

    def single(self):
        r, kind = self.register, self.below(8)
        if kind < 4:
            seven, three = self.pick(self.OPERATIONS)
            self.put(seven << 25 | r() << 20 | r() << 15 | three << 12 | r() << 7 | 0x33)
        elif kind < 6:
            number = self.pick([0, 1, 3, -1, -4, 31, 255, self.bits(12)])
            self.immediate(self.pick([0, 0, 2, 3, 4, 6, 7]), r(), r(), number)
        elif kind == 6:
            three, high = self.pick([(1, 0), (5, 0), (5, 0x400), (5, 0x600)])
            self.immediate(three, r(), r(), high | self.pick([1, 2, 31, self.bits(5)]))
        elif self.bits(1):
            self.immediate(1, r(), r(), self.pick([0x600, 0x601, 0x602, 0x604, 0x605]))
        else:
            self.put(self.pick([1 << 19, self.bits(20)]) << 12 | r() << 7 | self.pick([0x17, 0x37]))

    def access(self):
        r, load, kind = self.register, self.bits(1), self.below(40)
        base = self.pick([self.DATA, self.MOVING, self.TABLE if load else self.DATA])
        offset = self.below(-6, 6) * 4 + (self.bits(2) if self.below(20) == 0 else 0)
        if kind == 0:  # It rewrites the constant of the next instruction.
            self.store(
                0, r(), self.OWN, min(len(self.code) + 7, 2047) if len(self.code) < 2040 else -1
            )
            return self.immediate(0, r(), r(), 0)
        if kind == 1:
            return self.put(
                self.pick([0, 1, 4, 8, 12]) << 27 | r() << 20 | self.DATA << 15 | 0x202F | r() << 7
            )
        if kind < 10:
            self.put(0x0F91)  # c.addi x31, 4, after which words straddle words.
        elif kind < 20:
            self.immediate(7, 4, r(), self.pick([12, 60, 252]))
            self.put(base << 20 | 4 << 15 | 4 << 7 | 0x33)
            base = 4
        if load:
            return self.immediate(self.pick([0, 1, 2, 2, 4, 5]), r(), base, offset, 3)
        return self.store(self.below(3), r(), base, offset)

    def patches(self):
        self.plain = [place for place in self.plain if place % 4 == 0]
        return super().patches()

    def branch(self, piece):
        head = self.register() << 20 | self.register() << 15 | self.pick([0, 1, 4, 5, 6, 7]) << 12
        self.refer(lambda at, to: [head | (to - at) >> 5 << 25 | (to - at) % 32 << 7 | 0x63], piece)

    def jump(self, piece, link=0):
        def word(at, to):
            n = to - at
            return [
                (n >> 20 & 1) << 31
                | (n & 0x7FE) << 20
                | (n & 0x800) << 9
                | n & 0xFF000
                | link << 7
                | 0x6F
            ]

        self.refer(word, piece)

    def call(self, piece):
        self.jump(piece, link=1)

    def function(self, pieces):
        self.immediate(0, 2, 2, -16)
        self.store(2, 1, 2, 12)
        for piece in pieces:
            piece()
        self.immediate(2, 1, 2, 12, 3)
        self.immediate(0, 2, 2, 16)
        self.put(0x8082)


class Mcs51(Writer):
    """A whole image. Timer 0 interrupts it, and the stack lies above all that it writes."""

    usable = range(8)
    DIRECT = (*range(0x30), 0xE0, 0xE0, 0xE0, 0xF0, 0x82, 0xD0)
    ALONE = (
        3,
        4,
        0x13,
        0x14,
        0x23,
        0x33,
        0x83,
        0x84,
        0xA3,
        0xA4,
        0xB3,
        0xC3,
        0xC4,
        0xD3,
        0xD4,
        0xF4,
    )
    WITH_REGISTER = (0x08, 0x18, 0x28, 0x38, 0x48, 0x58, 0x68, 0x98, 0xC8, 0xE8, 0xF8)

    def encoded(self, byte):
        return bytes([byte & 0xFF])

    def prologue(self):
        self.put(0x80, 0x0C, *[0] * 9, 0x05, 0x7F, 0x32)  # The handler counts.
        self.put(
            0x75,
            0x81,
            0xC0,
            0x75,
            0x89,
            2,
            0x75,
            0x8C,
            self.below(128),
            0xD2,
            0x8C,
            0x75,
            0xA8,
            0x82,
        )

    def reload(self):
        self.put(0x90, 0x0F, 0xFA, 0x24, self.bits(8))

    def single(self):
        direct, bit = self.pick(self.DIRECT), self.pick([self.bits(7), 0xE0 | self.bits(3), 0xD2])
        self.put(
            *self.pick(
                [
                    [self.pick(self.ALONE)],
                    [self.pick(self.WITH_REGISTER) | self.register()],
                    [self.pick(self.WITH_REGISTER) - 3, direct],
                    [self.pick([0x24, 0x34, 0x44, 0x54, 0x64, 0x74, 0x94]), self.bits(8)],
                    [self.pick([0x72, 0x82, 0x92, 0xA0, 0xA2, 0xB0, 0xB2, 0xC2, 0xD2]), bit],
                    [0xC0, direct, 0xD0, self.pick(self.DIRECT)],
                ]
            )
        )

    def access(self):
        pointer = self.bits(1)
        if self.bits(1):
            self.put(self.pick([0xE0, 0xF0]), 0xA3)
        else:
            self.put(
                0x54, 0xBF, 0xF8 | pointer, self.pick([*self.WITH_REGISTER, 0xD8]) - 2 | pointer
            )

    def branch(self, piece):
        head = self.pick(
            [
                [self.pick([0x40, 0x50, 0x60, 0x70, 0xD8 | self.register()])],
                [self.pick([0x10, 0x20, 0x30, 0xB4, 0xB8 | self.register()]), self.bits(7)],
            ]
        )
        self.refer(lambda at, to: [*head, to - at - len(head) - 1], piece)

    def jump(self, piece):
        self.refer(lambda _, to: [0x02, to >> 8, to], piece)

    def call(self, piece):
        self.refer(lambda _, to: [0x12, to >> 8, to], piece)

    def function(self, pieces):
        for piece in pieces:
            piece()
        self.put(0x22)
