"""Checks the device against known answers: NIST's response files or their published digests,
and its ACVP files."""

import argparse
import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from ....firmware.scheme import DEFAULT_EDITION, ParameterSet
from ...device import Device
from ...errors import DecryptionError, MismatchError, UsageError
from ...kat import acvp
from ...kat.answers import (
    DIGESTS,
    Question,
    Record,
    file_name,
    known_kinds,
    questions,
    response_pieces,
)
from ...kat.replay import DeviceOperations, replay
from ...kat.rsp import ResponseFile, read_response_file
from ...sets import find_set
from ...shell.paths import refuse_shared_stream
from ...shell.progress import print_beside_progress
from ...target import Job
from .. import options

_Work = Callable[[Device], Record]
_MAX_FAULTS_SHOWN = 10


@dataclass
class _Check:
    """One set's part of a file. `records` holds each record's number, and the work it takes."""

    name: str
    params: ParameterSet
    records: list[tuple[object, _Work]]
    digest: str | None = None
    noun: str = "record"
    """What the file calls a record."""

    @property
    def origin(self) -> str:
        """Not every digest of an earlier edition was published."""
        return "published" if self.params.edition == DEFAULT_EDITION else "known"

    def faults(self, outcomes: Sequence[Record | str]) -> list[str]:
        """Each outcome is a record, or the message of one that failed."""
        if faults := [outcome for outcome in outcomes if isinstance(outcome, str)]:
            return faults
        hasher = hashlib.sha256()
        records = (outcome for outcome in outcomes if not isinstance(outcome, str))
        for piece in response_pieces(self.params, records):
            hasher.update(piece)
        digest = hasher.hexdigest()
        if self.digest and digest != self.digest:
            return [f"the digest is {digest}, not the {self.origin} {self.digest}"]
        return []


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help="a .rsp file, or an ACVP .json file"
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME",
        help="regenerate this set's complete files and compare their digests; may be repeated",
    )
    options.add_edition(parser)
    options.add_devices(parser, default=options.DEFAULT_PROFILES, with_core=True)


def _file_check(file: ResponseFile) -> _Check:
    def work(record: Record, device: Device) -> Record:
        replay(device, file.params, record)
        return record

    records = [(record["count"], partial(work, record)) for record in file.records]
    return _Check(str(file.path), file.params, list(records))


def _acvp_checks(path: Path) -> Iterator[_Check]:
    def work(test: acvp.Test, device: Device) -> Record:
        acvp.run_test(test, device)
        return {}

    tests = acvp.read_vectors(path)
    for params in dict.fromkeys(test.params for test in tests):
        records = [(test.number, partial(work, test)) for test in tests if test.params is params]
        yield _Check(f"{path}, {params.name}", params, list(records), noun="test")


def _digest_checks(params: ParameterSet) -> Iterator[_Check]:
    def work(question: Question, device: Device) -> Record:
        return question.answer(params, DeviceOperations(device, params))

    if not known_kinds(params):
        raise UsageError(f"{params.name} has no digests to compare with. Give a file of answers")
    for kind in known_kinds(params):
        name = file_name(params, kind)
        records = [(question.count, partial(work, question)) for question in questions(kind)]
        yield _Check(name, params, list(records), DIGESTS[name])


def _outcome(noun: str, count: object, work: _Work, device: Device) -> Record | str:
    try:
        return work(device)
    except (MismatchError, DecryptionError) as error:
        return f"{noun} {count}: {error}"


def run(arguments: argparse.Namespace) -> None:
    refuse_shared_stream(*arguments.files)
    sets = [find_set(name, arguments.edition) for name in arguments.set]
    checks = [check for params in sets for check in _digest_checks(params)]
    for path in arguments.files:
        if path.suffix.lower() == ".json":
            checks += _acvp_checks(path)
        else:
            checks.append(_file_check(read_response_file(path, arguments.edition)))
    if not checks:
        raise UsageError("give a response file or --set NAME")
    failed = 0
    with options.open_target(arguments, arguments.profile) as target:
        runs = [
            (profile or target.default_profile(check.params), check)
            for profile in dict.fromkeys(arguments.profile or [None])
            for check in checks
        ]
        jobs = [
            Job(profile, check.params, partial(_outcome, check.noun, *record))
            for profile, check in runs
            for record in check.records
        ]
        outcomes = target.run(jobs, unit="record")
        for profile, check in runs:
            faults = check.faults(list(islice(outcomes, len(check.records))))
            if faults:
                failed += 1
            for fault in faults[:_MAX_FAULTS_SHOWN]:
                print_beside_progress(f"FAIL  {check.name} on {profile}: {fault}")
            if not faults:
                what = f" give the {check.origin} digest" if check.digest else ""
                count = f"{len(check.records)} {check.noun}s"
                print_beside_progress(f"ok    {check.name} on {profile}: {count}{what}")
    if failed:
        raise MismatchError(f"{failed} of {len(runs)} known-answer checks failed")
