"""No cycle count may grow by more than 3 %. `make record-cycles` records them anew."""

import csv
import tempfile
from pathlib import Path

import pytest
from r5soc.host.cli import main

RECORDED = Path(__file__).with_name("cycles.csv")
OPERATIONS = ("keygen", "encaps", "decaps", "encrypt", "decrypt")
TOLERANCE = 1.03

FEW = "R5ND_1CPA_5d R5ND_3CCA_5d R5ND_5CCA_0d ML-KEM-768"
NON_RING = "R5N1_1CPA_0d R5N1_3CPA_0d R5N1_5CPA_0d R5N1_1CCA_0d R5N1_3CCA_0d R5N1_5CCA_0d"
RUNS = [
    ("stock", "fast", "ring"),
    ("stock", "fast", "R5N1_1CPA_0d R5N1_1CCA_0d"),
    ("stock", "compact", "pqsoc"),
    ("stock", "mlkem", "module"),
    ("stock", "keccak", FEW),
    ("stock", "plain", FEW),
    ("pipelined", "plain", "R5ND_1CCA_5d"),
]
LONG_RUNS = [
    ("stock", "fast", NON_RING),
    ("stock", "plain", f"ring {NON_RING} module"),
    ("pipelined", "fast", "ring"),
    ("pipelined", "compact", "pqsoc"),
]


def read(path):
    rows = csv.DictReader(path.read_text().splitlines())
    return {
        (row["cpu"], row["profile"], row["set"]): [row[operation] for operation in OPERATIONS]
        for row in rows
    }


def measure(cpu, profile, sets):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cycles.csv")
        command = ["bench", "--cpu", cpu, "--profile", profile, "--seed", "0", "--csv", str(path)]
        assert main([*command, *(f"--set={name}" for name in sets.split())]) == 0
        return read(path)


@pytest.mark.parametrize(
    ("cpu", "profile", "sets"),
    [*RUNS, *(pytest.param(*run, marks=pytest.mark.long) for run in LONG_RUNS)],
)
def test_no_count_has_grown(cpu, profile, sets):
    recorded = read(RECORDED)
    grown = [
        f"{operation} of {key[2]}: {then} -> {now}"
        for key, counts in measure(cpu, profile, sets).items()
        for operation, then, now in zip(OPERATIONS, recorded[key], counts, strict=True)
        if now and int(now) > int(then) * TOLERANCE
    ]
    assert not grown


if __name__ == "__main__":
    measured = {key: counts for run in RUNS + LONG_RUNS for key, counts in measure(*run).items()}
    rows = [("cpu", "profile", "set", *OPERATIONS)]
    rows += [(*key, *counts) for key, counts in sorted(measured.items())]
    RECORDED.write_text("".join(",".join(row) + "\n" for row in rows))
