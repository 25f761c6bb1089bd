"""Hasan's loops and key randomisations on K-163, and the config that counts their operations."""

import itertools
from collections import Counter
from random import Random

import numpy as np
import pytest

import openssl
import tandem
from support import numbers
from tandem._studies import _koblitz_attacks as attacks

CURVE = openssl.parameters("K-163")
N = CURVE.order
SIMPLE = ["binary", "naf", "always-binary", "always-tau", "always-reduced"]
WAYS = [{"loop": loop} for loop in SIMPLE] + [
    {"mask": mask, "rotate": rotate, "insertions": insertions}
    for mask, rotate, insertions in itertools.product([0, 1], [0, 1], [0, 40])
]


@pytest.fixture(scope="module")
def chip():
    return tandem.Platform("hasan")


def keys(count):
    return [Random(seed).randrange(1, N) for seed in range(count)]


def digits_of_runs(count, **inputs):
    """What the loop is about to read, in runs with one key and other random numbers."""
    chip = tandem.Platform("hasan", set={"outputs": ["digits"]})
    batches = chip.capture(count, region="look_up", calls=1, inputs=inputs, jobs=1)
    rows = np.concatenate([batch.outputs["digits"] for batch in batches]).view(np.int8)
    return [tuple(row) for row in rows[:, : 163 + 4 * inputs.get("insertions", 0)].tolist()]


@pytest.mark.parametrize("way", WAYS, ids=str)
def test_a_product_is_openssls(chip, way):
    p = openssl.multiply("K-163", 0xC0FFEE)
    for k in [1, 2, 3, 4, N - 2, N - 1, *keys(10)]:
        outputs = numbers(chip.run({"k": k, "px": p[0], "py": p[1], **way}))
        assert (outputs["x"], outputs["y"]) == openssl.multiply("K-163", k, p), hex(k)


def test_the_reduced_digits_have_the_keys_value_even_where_the_naf_is_longer(chip):
    carried = 0
    for k in keys(2000):
        chip.reset({"k": k})
        chip.run_until("hasan_tabulate")
        digits = attacks.digits_read(chip)
        assert (attacks.value_of(digits), set(digits)) == (k, {1, 2, 3}), hex(k)
        # Only a carry leaves two neighbours that are both other than 0, which the bias makes 2.
        carried += digits[-1] == 2 != digits[-2] and digits[-3] != 2
    assert carried > 0


@pytest.mark.parametrize(
    ("way", "table", "loop"),
    [
        # 0b10111 takes 4 doublings and 3 additions, and as 32 - 8 - 1 it takes 5 and 2.
        ({"loop": "binary"}, 0, 4 + 3),
        ({"loop": "naf"}, 0, 5 + 2),
        ({"loop": "always-binary", "k": 0b110001}, 0, 5 + 5),
        ({"k": keys(1)[0]}, 2, 162),
        ({"k": keys(1)[0], "mask": 1, "rotate": 1, "insertions": 3}, 7, 162 + 4 * 3),
    ],
)
def test_the_counts_are_the_formulas(chip, way, table, loop):
    outputs = numbers(chip.run({"k": 0b10111} | way))
    assert (outputs["table_operations"], outputs["loop_operations"]) == (table, loop)


def test_masking_gives_new_digits_of_the_same_value():
    runs = digits_of_runs(20, k=keys(1)[0], mask=1)
    assert len(set(runs)) == 20
    assert {attacks.value_of(run) for run in runs} == set(keys(1))
    assert {(min(run), max(run)) for run in runs} == {(1, 7), (2, 8)}


def test_rotation_reaches_every_place_about_as_often():
    (plain,) = digits_of_runs(1)
    seen = Counter(digits_of_runs(1400, rotate=1))
    assert set(seen) == {plain[r:] + plain[:r] for r in range(163)}
    assert max(seen.values()) < 25


def test_insertions_move_about():
    places = {np.argmax(np.array(run) < 0) for run in digits_of_runs(40, insertions=1)}
    assert len(places) > 30


@pytest.mark.parametrize("way", [{}, {"mask": 1, "insertions": 16}])
def test_the_steps_of_the_table_loop_take_the_same_time_for_all_keys(chip, way):
    assert len({chip.run({"k": k} | way).regions.step.cycles for k in keys(10)}) == 1


def test_the_attacks_images_of_a_point_are_openssls_multiples():
    images = attacks.orbits([CURVE.generator])
    for power in 0, 1, 2, 162:
        assert images[power] == openssl.multiply("K-163", pow(attacks.TAU, power, N))


def test_a_point_of_even_order_is_refused(chip):
    for k in keys(8):
        x, y = openssl.add("K-163", openssl.multiply("K-163", k), (0, 1))
        result = chip.run({"px": x, "py": y})
        assert (result.exit_code, result.console) == (1, "px and py must be a multiple of G\n")


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"loop": "ladder"}, "loop must be binary, naf, "),
        ({"loop": "naf", "rotate": 1}, "need loop = table"),
        ({"mask": 2}, "mask and rotate must each be 0 or 1"),
        ({"insertions": 41}, "insertions must be from 0 to 40"),
        ({"k": 0}, "k must be from 1 to n - 1"),
        ({"k": N}, "k must be from 1 to n - 1"),
        ({"px": 1}, "px and py must be a point of K-163"),
        ({"px": CURVE.generator[0] + 2**192}, "px and py must be a point of K-163"),
        ({"px": 0, "py": 1}, "px and py must be a multiple of G"),
    ],
)
def test_a_bad_input_is_refused(chip, inputs, message):
    result = chip.run(inputs)
    assert result.exit_code == 1
    assert message in result.console
