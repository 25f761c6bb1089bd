"""A quick, seeded share of `./dev fuzz`, without its guidance."""

import functools
import random

import pytest

from fuzz.targets import TARGETS

MUTANTS = {"config": 300, "sdcc": 60, "gdb": 60, "firmware": 50}


@pytest.fixture(scope="module")
def targets(tmp_path_factory):
    return functools.cache(lambda name: TARGETS[name](tmp_path_factory.mktemp(name)))


@pytest.mark.parametrize("name", TARGETS)
def test_mutants_of_good_inputs(name, targets):
    target, draw, accepted = targets(name), random.Random(1), 0
    for data in target.seeds:
        target.use(data)
    pool, count = list(target.seeds), MUTANTS.get(name, 100)
    for _ in range(count):
        data = target.mended(target.mutated(draw.choice(pool), draw), draw)
        target.write(f"{name}-last", data)  # For ./dev fuzz --replay, after a crash too.
        if target.accepts(data):
            pool.append(data)
            accepted += 1
    assert accepted > count / 10
