"""Joye, Paillier and Vaudenay, "Efficient Generation of Prime Numbers", section 6: primes of 512
bits on a smart card at 3.57 MHz. Ours are means over 1,000 seeded primes on `joye`, an 8051 with
`pk.kato`.
"""

import math
import random
from collections.abc import Iterator

from tandem import Error, sweep
from tandem._studies._figure import Figure

PRIMES = 1000
BITS = 512
ETA = math.prod(n for n in range(3, 374) if all(n % factor for factor in range(2, n)))
PI = 1729 * ETA
CALIBRATION = "pk.product_cycles is fitted to the test's time, which includes loading the unit."


def figures() -> Iterator[Figure]:
    source = random.Random(0)
    starts = [f"{source.randrange(1, PI):#x}" for _ in range(PRIMES)]
    rows = sweep("joye", {"inputs.start": starts})
    if "exit_code" not in rows or (rows["exit_code"] != 0).any():
        raise Error("the firmware of the study joye failed; try `tandem run joye`")
    tests = rows["regions.test.count"]
    testing_s = rows["regions.test.time_s"]
    prime_s = rows["regions.operation.time_s"]

    note = f"The standard deviation is {tests.std():.0f}, and the most {tests.max()}."
    yield Figure("tests for a prime", "count", 33.29, float(tests.mean()), "firmware", 0.1, note)
    test_ms = float(1000 * testing_s.sum() / tests.sum())
    yield Figure("one test", "ms", 90, test_ms, "calibrated", 0.01, CALIBRATION)
    note = (
        f"{CALIBRATION} So this checks the number of tests and the overheads. Ours has the paper's "
        f"generator without tables, which takes {1000 * (prime_s - testing_s).mean():.0f} ms where "
        "the one with tables takes under 40."
    )
    yield Figure("one prime", "s", 3.15, float(prime_s.mean()), "calibrated", 0.15, note)

    good = sum(is_good(int(prime, 16)) for prime in rows["outputs.prime"])
    note = "By a strong test to the base 3 on the host, and such that any two make 1,024 bits."
    yield Figure("primes within the window", "count", PRIMES, good, "firmware", 0, note)


def is_good(q: int) -> bool:
    if (q * q).bit_length() != 2 * BITS or q % 2 == 0:
        return False
    twos = ((q - 1) & (1 - q)).bit_length() - 1
    power = pow(3, (q - 1) >> twos, q)
    return power == 1 or any(pow(power, 1 << step, q) == q - 1 for step in range(twos))
