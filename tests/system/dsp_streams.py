"""Seeded streams of DSP instructions and stored programs, with operands that favour the edges."""

import random

from dsp_reference import (
    ARGUMENTS,
    PRODUCTS,
    UNSIGNED,
    Condition,
    Mode,
    Number,
    Op,
    Place,
    encode,
    in_memory,
    pointer_of,
)

EDGES = [sign * 2**bit + near for bit in (0, 3, 7, 15, 16, 22, 23) for sign in (1, -1)
         for near in (-1, 0, 1)]  # fmt: skip
PARTS = [Place(code) for code in range(Place.AL, Place.BG + 1)]
WORDS = [place for place in Place if Place.AL <= place <= Place.DATA or in_memory(place)]
ARITHMETIC = [op for op in Op if op < Op.LOOP]


class Stream:
    """Adds to a Script, and looks at its reference to keep most instructions valid."""

    def __init__(self, script, seed):
        self.script = script
        self.random = random.Random(seed)

    def chance(self, share):
        return self.random.random() < share

    def value(self):
        pick = self.random
        if self.chance(0.4):
            return pick.choice(EDGES)
        return pick.randint(-60, 60) if self.chance(0.3) else pick.getrandbits(32) - 2**31

    def place(self, unsigned):
        if self.chance(0.15):
            return self.random.choice([Place.A, Place.B])
        place = self.random.choice(list(Place) if self.chance(0.6) else WORDS)
        return place | UNSIGNED if unsigned and self.chance(0.4) else place

    def number(self):
        edges = [-131072, -32769, -32768, 32767, 32768, 65535, 65536, 131071]
        pick = self.random
        return Number(
            pick.choice([pick.choice(edges), pick.randint(-60, 60), pick.randint(-32768, 65535)])
        )

    def fields(self, op):
        """The arguments of an instruction, which now and then is a refused one."""
        unsigned = op not in PRODUCTS or self.script.unit.width == 16 or self.chance(0.05)
        fields = {
            "acc": self.random.choice([Place.A, Place.B]),
            "s": self.number() if self.chance(0.15) else self.place(unsigned),
            "t": self.place(unsigned and (op != Op.MOVE or self.chance(0.05))),
        }
        return [fields[name] for name in ARGUMENTS[op]]

    def instruction(self, op=None):
        op = op or self.random.choice([*ARITHMETIC, Op.MOVE, Op.MOVE, *PRODUCTS])
        return encode(op, *self.fields(op))

    def any_word(self):
        pick = self.random
        if self.chance(0.5):
            return self.instruction(pick.choice(list(Op))) ^ 1 << pick.randrange(32)
        return pick.getrandbits(32) & pick.choice([0xFFFFFFFF, 0x800FFFFF, 0xFFFFF, 0xFE03F, 0x3F])

    def aim(self, pointer):
        """Sets a pointer near the ends of its memory or ring, or anywhere."""
        pick, put = self.random, self.script.put
        size = len(self.script.unit.memories[pointer // 2])
        modulo = pick.choice([0, 0, 1, 2, 3, 5, 8, 9, 31, 32, 33, pick.randrange(size), 65535])
        put(Place.X0_MODULO + pointer, modulo)
        put(Place.X0_STEP + pointer, pick.choice([pick.randint(-9, 9), self.value()]))
        put(Place.X0 + pointer, pick.choice([0, 0, 64, size - 1, pick.randrange(size)]))

    def mend_pointers(self):
        unit = self.script.unit
        for pointer in range(4):
            if not unit.can_reach(pointer) and self.chance(0.7):
                self.aim(pointer)

    def stir(self):
        """Fills an accumulator, so that edges in all three parts meet."""
        acc, half = self.random.randrange(2), 2 ** (self.script.unit.width - 1)
        guard = 2 ** (self.script.unit.accumulator_bits - 2 * self.script.unit.width - 1)
        for part, edge in ((Place.AL, half), (Place.AH, half), (Place.AG, guard)):
            choices = [0, -1, edge, edge - 1, self.value()]
            self.script.put(part + acc, self.random.choice(choices))

    def fill(self):
        for memory, pointer in enumerate((0, 2)):
            self.script.put(Place.X0_MODULO + pointer, 0)
            self.script.put(Place.X0 + pointer, 0)
            for _ in self.script.unit.memories[memory]:
                self.script.put(Place.X0_INC + 4 * pointer, self.value())
        for pointer in range(4):
            self.aim(pointer)

    def observe(self, word):
        """Reads back what an instruction may have changed."""
        script = self.script
        script.get(Place.DATA)
        script.get(Place.FLAGS)
        for part in PARTS[word >> 5 & 1 :: 2]:
            script.get(part)
        for place in (word >> 6 & 63, word >> 13 & 63):
            if Place.X0_AT <= place <= max(Place):
                script.get(Place.X0 + pointer_of(place))
            elif place:
                script.get(place)
        script.check_status()

    def instructions(self, count, mode):
        for _ in range(count):
            unit = self.script.unit
            if unit.registers[Place.MODE] != mode:
                self.script.put(Place.MODE, mode)
            if self.chance(0.5):
                self.stir()
            if self.chance(0.5):
                self.script.put(Place.FLAGS, self.random.randrange(16))
            self.script.put(self.random.choice(WORDS), self.value())
            self.mend_pointers()
            word = self.instruction()
            self.script.issue(word)
            self.observe(word)
        self.script.check_state()

    def words(self, count):
        for index in range(count):
            word = self.any_word()
            if word % 32 == Op.CALL and not self._ends(word):
                continue
            self.script.issue(word)
            self.script.wait()
            self.observe(word)
            self.script.put(self.random.randrange(128), self.value())
            self.script.check_status()
            self.script.get(self.random.randrange(128))
            self.script.check_status()
            self.mend_pointers()
            if index % 50 == 0:
                self.script.check_state(memories=False)
        self.script.check_state()

    def _ends(self, call, words=(), address=0):
        trial = self.script.unit.copy()
        trial.program[address : address + len(words)] = words
        trial.issue(call)
        return trial.finish(400)

    def _plain(self):
        """An instruction that is seldom refused, so that programs get somewhere."""
        while True:
            word, trial = self.instruction(), self.script.unit.copy()
            aims = word % 32 == Op.MOVE and Place.MODE <= word >> 6 & 127 < Place.X0_AT
            if (trial.issue(word) is not None and not aims) or self.chance(0.03):
                return word

    def _block(self, depth, routine):
        pick, words = self.random, []
        for _ in range(pick.randint(1, 3)):
            kind = pick.choice("....ljjcrw" if depth else "..")
            if kind == ".":
                words.append(self._plain())
            elif kind == "l":
                body = self._block(depth - 1, routine)
                turns = pick.choice([Number(pick.randint(-1, 4)), Number(2), Place.FLAGS])
                words += [encode(Op.LOOP, turns, len(body)), *body]
            elif kind == "j":
                body = self._block(depth - 1, routine)
                words += [encode(Op.JUMP, pick.choice(list(Condition)), Number(len(body) + 1))]
                words += body
            elif kind == "c":
                words.append(encode(Op.CALL, Number(routine)))
            elif kind == "r" and self.chance(0.4):
                words.append(encode(Op.RETURN))
            elif kind == "w":
                words.append(self._wild())
        return words or [self._plain()]

    def _wild(self):
        """Control that no structure keeps in bounds."""
        pick = self.random
        s = pick.choice([Number(pick.randint(-6, 6)), self.number(), self.place(True)])
        return pick.choice(
            [
                encode(Op.JUMP, pick.choice(list(Condition)), s),
                encode(Op.LOOP, s, pick.choice([1, 2, 3, 127])),
                encode(Op.CALL, s),
                self.any_word(),
            ]
        )

    def programs(self, count):
        """Each is a routine, which may call itself, and behind it the code that starts."""
        script, size = self.script, len(self.script.unit.program)
        while count:
            script.put(Place.MODE, self.random.randrange(2 * max(Mode)))
            script.put(Place.FLAGS, self.random.randrange(16))
            self.stir()
            self.mend_pointers()
            address = self.random.randrange(size // 2)
            routine = [*self._block(1, address), encode(Op.RETURN)]
            words = [*routine, *self._block(3, address), *self._block(2, address)]
            words = [*words, encode(Op.RETURN)][: size - address]
            call = encode(Op.CALL, Number(address + len(routine)))
            if self._ends(call, words, address):
                script.load(address, words)
                script.issue(call)
                script.wait()
                script.check_state(memories=False)
                count -= 1
        script.check_state()
