"""`kat` on ACVP files, which are made here in NIST's layout with an independent package."""

import copy
import json
import random
from pathlib import Path

import pytest
from r5soc.host.errors import InputError
from r5soc.host.kat.acvp import read_vectors
from support.host_library import flip
from support.mlkem_peer import SMALLEST, Peer, Q, with_coefficient


def make_files():
    peer, draw = Peer(SMALLEST), random.Random(0).randbytes
    d, z, m = draw(32), draw(32), draw(32)
    ek, dk = peer.keygen(d + z)
    c, k = peer.encaps(ek, m)
    altered = flip(c, 5)
    tests = {
        "keyGen": [{"d": d, "z": z, "ek": ek, "dk": dk}],
        "encapsulation": [{"ek": ek, "dk": dk, "m": m, "c": c, "k": k}],
        "decapsulation": [{"ek": ek, "dk": dk, "c": altered, "k": peer.decaps(dk, altered)}],
        "encapsulationKeyCheck": [
            {"ek": ek, "testPassed": True},
            {"ek": with_coefficient(ek, 300, Q), "testPassed": False},
            {"ek": ek + bytes(3), "testPassed": False},
        ],
        "decapsulationKeyCheck": [
            {"dk": dk, "testPassed": True},
            {"dk": flip(dk, 8 * (len(dk) - 40)), "testPassed": False},
        ],
    }
    for number, test in enumerate((test for each in tests.values() for test in each), 1):
        test |= {name: v.hex().upper() for name, v in test.items() if isinstance(v, bytes)}
        test["tcId"] = number
    groups = [{"parameterSet": SMALLEST.name, "function": f, "tests": tests[f]} for f in tests]
    del groups[0]["function"]
    return [
        {"algorithm": "ML-KEM", "mode": "keyGen", "testGroups": groups[:1]},
        {"algorithm": "ML-KEM", "mode": "encapDecap", "testGroups": groups[1:]},
    ]


KEYGEN, EXCHANGE = make_files()


def test_right_answers_pass(r5soc):
    Path("a.json").write_text(json.dumps(KEYGEN))
    Path("b.JSON").write_text(json.dumps([{"acvVersion": "1.0"}, EXCHANGE]), encoding="utf-16")
    out, _ = r5soc("kat --profile keccak a.json b.JSON")
    assert out.splitlines() == [
        "ok    a.json, ML-KEM-512 on keccak: 1 tests",
        "ok    b.JSON, ML-KEM-512 on keccak: 7 tests",
    ]


def with_one_change(document, field):
    """Only the tests that have the field, each with its first digit or its verdict changed."""
    document = copy.deepcopy(document)
    for group in document["testGroups"]:
        if ("testPassed" in group["tests"][0]) != (field == "testPassed"):
            group["tests"] = []
        group["tests"] = [test for test in group["tests"] if field in test]
        for test in group["tests"]:
            old = test[field]
            test[field] = not old if field == "testPassed" else f"{int(old[0], 16) ^ 1:X}{old[1:]}"
    return document


@pytest.mark.parametrize(
    ("document", "field", "numbers"),
    [
        *((KEYGEN, field, [1]) for field in ("d", "z", "ek", "dk")),
        *((EXCHANGE, field, [2, 3]) for field in ("ek", "c", "k")),
        *((EXCHANGE, field, [2]) for field in ("m", "dk")),
        (EXCHANGE, "testPassed", [4, 5, 6, 7, 8]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_changed_digit_fails_with_the_tests_number(r5soc, document, field, numbers):
    Path("a.json").write_text(json.dumps(with_one_change(document, field)))
    out, _ = r5soc("kat --profile keccak a.json", status=1)
    faults = [line.split(": ")[:2] for line in out.splitlines()]
    assert faults == [["FAIL  a.json, ML-KEM-512 on keccak", f"test {n}"] for n in numbers]


TEXT = json.dumps(EXCHANGE)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TEXT[:-1], "is not JSON: .* line 1"),
        ("[" * 100_000, "is not JSON"),
        ("[]", "has no tests"),
        (TEXT.replace('"ML-KEM"', '"ML-DSA"'), "are for 'ML-DSA'"),
        (TEXT.replace("ML-KEM-512", "ML-KEM-513"), "no set 'ML-KEM-513'"),
        (TEXT.replace("ML-KEM-512", "R5ND_1CCA_5d"), "not a set of ML-KEM"),
        (TEXT.replace('"decapsulation"', '"other"'), "unknown function 'other'"),
        (TEXT.replace('"k":', '"x":'), "test 2 lacks k.* internalProjection.json"),
        (TEXT.replace('"m": "', '"m": "0'), "m of test 2 must be pairs of hex digits"),
        (TEXT.replace('"m": "', '"m": "00'), "m of test 2 has 33 bytes, not 32"),
        (TEXT.replace("true", '"no"'), "test 4 has no true or false named testPassed"),
    ],
    ids=lambda value: value if len(value) < 60 else "",
)
def test_an_unusable_file_is_refused_with_its_cause(tmp_path, content, message):
    (tmp_path / "a.json").write_text(content)
    with pytest.raises(InputError, match=message):
        read_vectors(tmp_path / "a.json")


def members(value):
    """Each place in a JSON document, as its container and its key."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from members(value[key])


def test_any_value_in_any_place_is_read_or_refused(tmp_path):
    document, path, refused = copy.deepcopy(EXCHANGE), tmp_path / "a.json", 0
    for container, key in [*members(document)]:
        kept = container[key]
        for container[key] in None, 1, "x", [], [[]], {}:
            path.write_text(json.dumps(document))
            try:
                assert read_vectors(path)
            except InputError:
                refused += 1
        container[key] = kept
    assert refused > 200


def test_a_set_without_digests_is_not_passed_in_silence(r5soc):
    assert "no digests" in r5soc("kat --set R5ND_0CPA_2iot --set ML-KEM-512", status=2)[1]
