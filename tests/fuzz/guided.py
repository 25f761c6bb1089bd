"""One target under libFuzzer, by way of Atheris. It ends the process."""

import ctypes
import functools
import os
import random
import sys
import time
import zlib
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
        enter = _follow_the_product()
        sys.settrace(enter if name == "gdb" else None)
        counts[target.accepts(data)] += 1
        if time.process_time() > end:
            runs = sum(counts.values())
            summary = f"{runs} inputs in {seconds} s of CPU, {counts[True]} of them accepted"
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
    atheris.Fuzz()


_ADDRESSES = (ctypes.c_size_t * (2 * COUNTERS))()  # libFuzzer wants a pair for each counter.


@functools.cache
def _follow_the_product():
    """Atheris loads libFuzzer only once fuzzing begins."""
    library = ctypes.CDLL(Path(tandem.__file__).with_name("libtandem.so"))
    counters = (ctypes.c_uint8 * COUNTERS).in_dll(library, "tandem_edge_counters")
    fuzzer = ctypes.CDLL(sys.modules["atheris.core_with_libfuzzer"].__file__)
    for kind, table in {"8bit_counters": counters, "pcs": _ADDRESSES}.items():
        fuzzer[f"__sanitizer_cov_{kind}_init"](table, ctypes.byref(table, ctypes.sizeof(table)))

    # GDB's stub is in Python, and Atheris would hand its own counters to GCC's libasan.
    def count_line(frame, *_):
        place = zlib.crc32(frame.f_code.co_qualname.encode(), frame.f_lineno or 0) % COUNTERS
        counters[place] = min(counters[place] + 1, 255)
        return count_line

    def enter(frame, *_):
        return count_line if frame.f_globals.get("__name__", "").startswith(_gdb.__name__) else None

    return enter
