"""NIST's ACVP test vectors for ML-KEM: reading their JSON files, and running a test on a device."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...firmware.scheme import ParameterSet
from ..device import Device
from ..errors import InputError, MismatchError, UsageError
from ..sets import find_set
from ..shell.files import read_file

MAX_FILE_BYTES = 32 * 2**20  # NIST's largest has 1.5 MB.

_FIELDS = {
    "keyGen": ("d", "z", "ek", "dk"),
    "encapsulation": ("ek", "m", "c", "k"),
    "decapsulation": ("dk", "c", "k"),
    "encapsulationKeyCheck": ("ek",),
    "decapsulationKeyCheck": ("dk",),
}
"""What a test of each function must have, in hexadecimal."""

_KEY_CHECKS = ("encapsulationKeyCheck", "decapsulationKeyCheck")


@dataclass(frozen=True)
class Test:
    number: int
    function: str
    params: ParameterSet
    values: dict[str, bytes]
    key_is_valid: bool
    """The verdict that a key check must give."""


class _MalformedError(Exception):
    """The argument says what is wrong with the file."""


def _member(parent: object, name: str, kind: type, where: str) -> Any:  # noqa: ANN401
    value = parent.get(name) if isinstance(parent, dict) else None
    if not isinstance(value, kind):
        wanted = {str: "text", int: "whole number", list: "list", bool: "true or false"}[kind]
        raise _MalformedError(f"{where} has no {wanted} named {name}")
    return value


def _lengths(params: ParameterSet) -> dict[str, int]:
    draws = {draw.name: draw.length for draw in (*params.keygen_draws, *params.encaps_draws)}
    keys = {"ek": params.pk_bytes, "dk": params.sk_bytes}
    return draws | keys | {"c": params.ct_bytes, "k": params.ss_bytes}


def _test(fields: dict[str, Any], function: str, params: ParameterSet) -> Test:
    number = _member(fields, "tcId", int, "a test")
    where, is_key_check = f"test {number}", function in _KEY_CHECKS
    needed = (*_FIELDS[function], "testPassed") if is_key_check else _FIELDS[function]
    if missing := [name for name in needed if name not in fields]:
        raise _MalformedError(
            f"{where} lacks {', '.join(missing)}. Give a file with both the questions and the "
            "answers, which NIST names internalProjection.json"
        )
    values = {}
    for name, length in _lengths(params).items():
        if name not in fields:
            continue
        try:
            values[name] = bytes.fromhex(_member(fields, name, str, where))
        except ValueError:
            raise _MalformedError(f"{name} of {where} must be pairs of hex digits") from None
        # A key of the wrong length is one way to fail a key check.
        if len(values[name]) != length and not is_key_check:
            raise _MalformedError(f"{name} of {where} has {len(values[name])} bytes, not {length}")
    key_is_valid = not is_key_check or _member(fields, "testPassed", bool, where)
    return Test(number, function, params, values, key_is_valid)


def _tests(vector_set: object) -> Iterator[Test]:
    algorithm = _member(vector_set, "algorithm", str, "the file")
    if algorithm.upper() != "ML-KEM":
        raise _MalformedError(f"its vectors are for {algorithm[:40]!r}, not for ML-KEM")
    mode = _member(vector_set, "mode", str, "the file")
    for group in _member(vector_set, "testGroups", list, "the file"):
        name = _member(group, "parameterSet", str, "a group")
        try:
            params = find_set(name[:40])
        except UsageError as error:
            raise _MalformedError(error) from None
        if params.scheme != "mlkem":
            raise _MalformedError(f"{params.name} is not a set of ML-KEM")
        function = mode if mode == "keyGen" else _member(group, "function", str, "a group")
        if function not in _FIELDS:
            raise _MalformedError(f"a group has the unknown function {function[:40]!r}")
        for test in _member(group, "tests", list, "a group"):
            # Earlier releases give a group's key once, beside its tests.
            yield _test(group | test if isinstance(test, dict) else {}, function, params)


def read_vectors(path: Path) -> list[Test]:
    data = read_file(path, MAX_FILE_BYTES, "an ACVP file")
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}") from None
    # As a server sends it, the vector set is in a list, after the protocol's version.
    parts = document if isinstance(document, list) else [document]
    vector_sets = [each for each in parts if not (isinstance(each, dict) and _is_version(each))]
    try:
        tests = [test for each in vector_sets for test in _tests(each)]
    except _MalformedError as error:
        raise InputError(f"{path}: {error}") from None
    if not tests:
        raise InputError(f"{path} has no tests")
    return tests


def _is_version(part: dict[str, Any]) -> bool:
    return part.keys() == {"acvVersion"}


def _accepts(call: Callable[[], object]) -> bool:
    try:
        call()
    except InputError:
        return False
    return True


def _check_key(test: Test, device: Device) -> None:
    params, given = test.params, test.values
    if test.function == "encapsulationKeyCheck":
        accepted = _accepts(lambda: device.check_public_key(given["ek"], params))
    else:
        accepted = _accepts(lambda: device.decaps(given["dk"], bytes(params.ct_bytes), params))
    if accepted != test.key_is_valid:
        verdicts = ("accepts", "invalid") if accepted else ("refuses", "valid")
        raise MismatchError("the device {} a key that the file calls {}".format(*verdicts))


def _answers(test: Test, device: Device) -> Iterator[tuple[str, str, bytes]]:
    """Each field that follows from others: its name, theirs, and the value that it should have."""
    params, given = test.params, test.values
    if test.function == "keyGen":
        keys = device.keygen(params, coins=given["d"] + given["z"])
        yield from (("ek", "d and z", keys.pk), ("dk", "d and z", keys.sk))
        return
    if test.function == "encapsulation":
        sent = device.encaps(given["ek"], params, coins=given["m"])
        yield from (("c", "ek and m", sent.ct), ("k", "ek and m", sent.ss))
    if "dk" in given:
        yield "k", "dk and c", device.decaps(given["dk"], given["c"], params).ss
        if "ek" in given:
            yield "ek", "dk", given["dk"][params.public_key_part]


def run_test(test: Test, device: Device) -> None:
    """Raises MismatchError, naming the first field for which the device gives something else."""
    if test.function in _KEY_CHECKS:
        _check_key(test, device)
        return
    try:
        for name, inputs, value in _answers(test, device):
            if value != test.values[name]:
                raise MismatchError(f"{name} does not follow from {inputs}")
    except InputError as error:
        raise MismatchError(error) from None
