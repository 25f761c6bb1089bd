"""Wu, "Montgomery Multiplier and Squarer in GF(2^m)", Theorems 1 and 2. Ours are counted in the
generated netlists. NIST's two trinomials enter as their reciprocals.
"""

import math
from collections.abc import Iterator

from tandem._studies._commands import GF_MULTIPLY, command, counters, unit
from tandem._studies._figure import Figure

TRINOMIALS = [(233, 159), (409, 322), (162, 81)]
SHARED = "For k = m / 2, pairs of columns share a sum."
BOUND = "The paper's figure is its bound, the logarithm of m and two more."
BOTH_ODD = "The paper is one gate short where m and k are both odd."


def figures() -> Iterator[Figure]:
    for m, k in TRINOMIALS:
        inputs = {"length": m, "moduli": [2**k + 1], "operands": [2**k, 2**m - 1]}
        chip = unit("wu", {"m": m, "k": k})
        gates = counters(chip, 2**m - 1, commands=[command(GF_MULTIPLY, 2, 0, 1)], **inputs)
        field = f"x^{m} + x^{k} + 1"
        yield Figure(f"{field}, AND", "gates", m * m, gates["and_gates"], "derived", 0)
        saved, note = (m // 2, SHARED) if 2 * k == m else (1, "")
        yield Figure(
            f"{field}, XOR", "gates", m * m - saved, gates["xor_gates"], "derived", 0, note
        )
        if 2 * k == m:
            continue
        depth = math.ceil(math.log2(m)) + 2
        ours = gates["xor_depth"]
        yield Figure(f"{field}, depth", "XORs", depth, ours, "derived", note=BOUND, below=depth + 1)
        exact, note = (m // 2 + 1, BOTH_ODD) if m % 2 and k % 2 else (None, "")
        ours = gates["squarer_xor_gates"]
        yield Figure(f"{field}, squarer", "gates", m // 2, ours, "derived", 0, note, exact=exact)
        yield Figure(
            f"{field}, squarer's depth", "XORs", 1, gates["squarer_xor_depth"], "derived", 0
        )
