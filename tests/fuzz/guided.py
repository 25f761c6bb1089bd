"""One target under libFuzzer, by way of Atheris. It ends the process."""

import ctypes
import os
import random
import sys
import time
from pathlib import Path

import atheris

import tandem
from tandem import _gdb

COUNTERS = 1 << 18  # As in edges.cpp.
HANG_S, RUNAWAY_MB = 60, 2048


def fuzz(name, target, store, seconds, seed):
    """`store` keeps the inputs that reached new code, for the next run too, and any that fails."""
    corpus = store / name
    corpus.mkdir(parents=True, exist_ok=True)
    for index, data in enumerate(target.seeds):
        (corpus / f"seed-{index}").write_bytes(data)
    counts, end = {True: 0, False: 0}, time.process_time() + seconds

    def try_one(data):
        counts[target.accepts(data)] += 1
        if time.process_time() > end:
            runs = sum(counts.values())
            summary = f"{runs} inputs in {seconds} s of CPU, {counts[True] / runs:.0%} accepted"
            print(f"{name}: nothing found; {summary}", flush=True)
            os._exit(0)

    def mutate(data, longest, number):
        draw = random.Random(number)
        by_bytes = draw.random() < 0.3
        data = atheris.Mutate(data, longest) if by_bytes else target.mutated(data, draw)
        return target.mended(data, draw)[:longest]

    options = {
        "seed": seed,
        "max_len": target.longest,
        "timeout": HANG_S,
        "rss_limit_mb": RUNAWAY_MB,
        "artifact_prefix": f"{store / name}-",
        "print_funcs": 0,
        "entropic_scale_per_exec_time": 1,
    }
    flags = [f"-{option}={value}" for option, value in options.items()]
    atheris.Setup([sys.argv[0], *flags, str(corpus)], try_one, custom_mutator=mutate)
    _follow_the_stub()
    _follow_the_library()
    atheris.Fuzz()


def _follow_the_stub():
    for holder in (_gdb.packets, _gdb.Link, _gdb.Session, _gdb.Target, _gdb.motion.Motion):
        for member in vars(holder).values():
            if hasattr(member, "__code__"):
                atheris.instrument_func(member)


_ADDRESSES = (ctypes.c_size_t * (2 * COUNTERS))()  # libFuzzer wants a pair for each counter.


def _follow_the_library():
    library = ctypes.CDLL(Path(tandem.__file__).with_name("libtandem.so"))
    counters = (ctypes.c_uint8 * COUNTERS).in_dll(library, "tandem_edge_counters")
    fuzzer = ctypes.CDLL(sys.modules["atheris.core_with_libfuzzer"].__file__)  # Setup loads it.
    for kind, table in {"8bit_counters": counters, "pcs": _ADDRESSES}.items():
        fuzzer[f"__sanitizer_cov_{kind}_init"](table, ctypes.byref(table, ctypes.sizeof(table)))
