"""NIST's and RFC 6979's vectors, on the ten binary curves with SHA-1 and SHA-256."""

import os
import random

import pytest

import ecdsa_vectors
import openssl
from ecdsa_support import ENGINES, chip, run


@pytest.mark.parametrize("file", ecdsa_vectors.FILES)
@pytest.mark.parametrize("curve", openssl.CURVES)
@pytest.mark.parametrize("engine", ENGINES)
def test_vectors(engine, curve, file):
    cases = ecdsa_vectors.cases(file, curve)
    if engine == "software" and not os.environ.get("TANDEM_ALL_VECTORS"):
        cases = random.Random(curve + file).sample(cases, 1)
    for case in cases:
        made = run(chip(engine, curve), **case.inputs)
        assert {name: made[name] for name in case.outputs} == case.outputs, case.inputs
        assert case.printed in made["console"]
