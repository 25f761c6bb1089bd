"""NIST's and RFC 6979's ECDSA vectors for one curve, from the folder TANDEM_VECTORS."""

import base64
import functools
import os
import re
from pathlib import Path
from typing import NamedTuple

import pytest

from openssl import HASHES

FLAWS = {"1": "out of range", "2": "not on the curve"}


class Case(NamedTuple):
    """Inputs of the config `ecdsa`, the outputs that they must give, and part of what it prints."""

    inputs: dict
    outputs: dict
    printed: str = ""


@functools.cache
def _read(name):
    folder = os.environ.get("TANDEM_VECTORS")
    if not folder or not Path(folder, name).exists():
        pytest.skip(f"TANDEM_VECTORS names no folder with {name}")
    return Path(folder, name).read_text()


def _records(text):
    return [dict(re.findall(r"^(\w+) = (.*)$", part, re.MULTILINE)) for part in text.split("\n\n")]


def _nist(file, title):
    section = _read(f"nist-cavp-ecdsa/{file}").partition(f"[{title}]")[2]
    section = re.split(r"^\[[PKB]-\d", section, maxsplit=1, flags=re.MULTILINE)[0]
    return [record for record in _records(section) if "Qx" in record]


def _numbers(record, names):
    return {name.lower(): int(record[name], 16) for name in names.split()}


def _message(record):
    message = bytes.fromhex(record["Msg"])
    return {"message": message, "message_length": len(message)}


def _sig_gen(curve):
    for digest in HASHES:
        for record in _nist("SigGen.txt", f"{curve},{digest}"):
            inputs = {"hash": digest, **_message(record)}
            yield Case(
                {"operation": "sign", **inputs, **_numbers(record, "d k")}, _numbers(record, "R S")
            )


def _sig_ver(curve):
    for digest in HASHES:
        for record in _nist("SigVer.rsp", f"{curve},{digest}"):
            inputs = {"hash": digest, **_message(record), **_numbers(record, "Qx Qy R S")}
            yield Case({"operation": "verify", **inputs}, {"valid": record["Result"][0] == "P"})


def _key_pair(curve):
    for record in _nist("KeyPair.rsp", curve):
        yield Case({"operation": "public-key", **_numbers(record, "d")}, _numbers(record, "Qx Qy"))


def _pkv(curve):
    for record in _nist("PKV.rsp", curve):
        verdict, reason = re.match(r"([PF]) \((\d)", record["Result"]).groups()
        inputs = {"operation": "validate", **_numbers(record, "Qx Qy")}
        yield Case(inputs, {"valid": verdict == "P"}, FLAWS.get(reason, ""))


def _der(data):
    """The contents of each DER value in `data`."""
    contents = []
    while data:
        start, length = 2, data[1]
        if length & 0x80:
            start += length & 0x7F
            length = int.from_bytes(data[2:start])
        contents.append(data[start : start + length])
        data = data[start + length :]
    return contents


def _sequence(data):
    (inner,) = _der(data)
    return _der(inner)


def _rfc6979(curve):
    text = _read("rfc6979/evppkey_ecdsa_rfc6979.txt")

    def pem(name):
        body = re.search(rf"Key={curve}_{name}\n-----.*\n([^-]+)", text)[1]
        return _sequence(base64.b64decode(body))

    d = int.from_bytes(_sequence(pem("PRIV")[2])[1])
    point = pem("PUB")[1][2:]  # After the count of unused bits, and 04 for "uncompressed".
    half = len(point) // 2
    key = {"qx": int.from_bytes(point[:half]), "qy": int.from_bytes(point[half:])}
    for record in _records(text):
        digest = record.get("DigestSign", record.get("DigestVerify", "")).replace("SHA", "SHA-")
        if digest not in HASHES or not record["Key"].startswith(curve):
            continue
        r, s = map(int.from_bytes, _sequence(bytes.fromhex(record["Output"])))
        inputs = {"hash": digest, "message": record["Input"].strip('"')}
        if "DigestSign" in record:
            yield Case(
                {"operation": "sign", **inputs, "d": d, "deterministic": 1}, {"r": r, "s": s}
            )
        else:
            inputs |= {"operation": "verify", **key, "r": r, "s": s}
            yield Case(inputs, {"valid": "Result" not in record})


# For each curve: how many cases a file has, and how many of those must be rejected.
FILES = {
    "SigGen": (_sig_gen, 30, 0),
    "SigVer": (_sig_ver, 30, 24),
    "KeyPair": (_key_pair, 10, 0),
    "PKV": (_pkv, 12, 8),
    "RFC6979": (_rfc6979, 12, 4),
}


def cases(file, curve):
    """Skips the test if the file is missing, and fails it if cases are."""
    read, count, rejected = FILES[file]
    found = list(read(curve))
    assert len(found) == count
    assert sum(case.outputs.get("valid") is False for case in found) == rejected
    return found
