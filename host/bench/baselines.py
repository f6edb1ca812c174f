"""Cycle counts of other systems. They are quoted: r5soc does not measure them."""

import csv
from dataclasses import dataclass
from pathlib import Path

from ...firmware.scheme import DEFAULT_EDITION
from ...firmware.schemes import sets_of

OPERATIONS = ("keygen", "encaps", "decaps")

_PQSOC_LUTS = 7_768

_SAARINEN = 'M.-J. O. Saarinen, "r5embed numbers", 2020-04-10'
_R5SNEIK = (
    'M.-J. O. Saarinen, "Exploring NIST LWC/PQC Synergy with R5Sneik", table 2. Its figures for '
    "the PKE sets include the data encryption"
)
_SHORTER = (
    'M.-J. O. Saarinen et al., "Shorter Messages and Faster Post-Quantum Encryption with Round5 '
    'on Cortex M", table 2'
)


@dataclass(frozen=True)
class System:
    """One that is not `in_cycle_table` appears in the speed-ups and the charts alone.

    A chart's legend has room for few, so one that is not `in_chart` appears in the tables alone.
    """

    title: str
    source: str
    edition: str = DEFAULT_EDITION
    luts: int | None = None
    in_cycle_table: bool = True
    in_chart: bool = True


SYSTEMS = {
    "pqsoc": System(
        "PQSoC",
        f"RV32IMC, Keccak core and ring coprocessor on an Arty A7-35T, {_PQSOC_LUTS:,} LUTs by "
        f"Vivado. {_SAARINEN}, tables 3 and 4",
        luts=_PQSOC_LUTS,
    ),
    "pqsoc-plain": System(
        "PQSoC plain",
        "that SoC in plain C, which may or may not use its Keccak core. Same source",
    ),
    "r5embed": System(
        "r5embed",
        "its default portable C (commit 6e4ebd1), which is not constant-time. Each set's best "
        "recorded result on the simulated stock VexRiscv with GCC 12.2: by `bench --kem` with -Os, "
        "or for four sets with -O2 or -O3, no link-time optimization and warm caches",
        in_cycle_table=False,
    ),
    "cortex-m4": System(
        "Cortex-M4",
        f"r5embed with ARMv7 assembly on an STM32F407. {_SAARINEN}, tables 1 and 2",
        in_cycle_table=False,
    ),
    "mlkem-native": System(
        "mlkem-native",
        "its portable C (commit d1b2fe78), unmodified, on the simulated stock VexRiscv. Recorded "
        "by `bench --kem` with -Os, which halves the cycles of -O2",
    ),
    "pqm4": System(
        "pqm4",
        "assembly on a Cortex-M4 (m4fspeed). mupq/pqm4 at commit cc2c1b99, benchmarks.csv",
        in_chart=False,
    ),
    "risqrypt": System(
        "RISQrypt",
        "a RISC-V codesign for Kyber-768, on an XC7A100T at about 60 MHz. IACR ePrint 2026/312, "
        "table 8, known only second-hand and rounded to thousands",
        in_chart=False,
    ),
    "xing-li": System(
        "Xing and Li",
        "Kyber wholly in hardware, 7,412 LUTs at 161 MHz on an Artix-7. README of "
        "xingyf14/CRYSTALS-Kyber",
    ),
    "adams-bridge": System(
        "Adams Bridge",
        "Caliptra's hardware core, a 600 MHz ASIC. chipsalliance/adams-bridge at commit c4a921cf, "
        "docs/AdamsBridge_MLKEM.md",
        in_chart=False,
    ),
    "pqsoc-for-sneik": System(
        "PQSoC",
        "the same lattice parameters in the 2020 edition, with Keccak. "
        f"{_SAARINEN}, tables 3 and 4",
        "sneik",
        luts=_PQSOC_LUTS,
    ),
    "cortex-m4-2019": System("Cortex-M4", _R5SNEIK, "2019"),
    "cortex-m4-sneik": System("Cortex-M4", _R5SNEIK, "sneik"),
    "cortex-m4-2018": System("Cortex-M4", _SHORTER, "2018"),
}

CYCLES = {
    (row["system"], row["set"]): {operation: int(row[operation]) for operation in OPERATIONS}
    for row in csv.DictReader(Path(__file__).with_suffix(".csv").read_text().splitlines())
}
"""Cycles of each operation, by system and set."""

# A set of R5Sneik has the number of the set of 2020 whose lattice parameters it shares.
_NUMBERS = {params.name: params.number for params in sets_of(DEFAULT_EDITION)}
_SNEIK_NAMES = {params.number: params.name for params in sets_of("sneik")}
CYCLES |= {
    ("pqsoc-for-sneik", _SNEIK_NAMES[_NUMBERS[name]]): cycles
    for (system, name), cycles in CYCLES.items()
    if system == "pqsoc"
}

PQSOC_SETS = [name for system, name in CYCLES if system in ("pqsoc", "pqsoc-for-sneik")]
"""The eight sets that PQSoC has figures for, by their names in each edition."""


def systems_of(edition: str) -> list[str]:
    return [name for name, system in SYSTEMS.items() if system.edition == edition]


def total(system: str, set_name: str) -> int | None:
    cycles = CYCLES.get((system, set_name))
    return sum(cycles.values()) if cycles else None
