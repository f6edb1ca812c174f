import re
from pathlib import Path

import pytest
from r5soc.firmware.round5.parameters import SETS
from r5soc.firmware.schemes import set_named
from r5soc.gateware.config import PROFILES
from r5soc.host import target
from r5soc.host.commands.measure import leakcheck
from r5soc.host.device import Device
from r5soc.soc.cpu import CPUS
from r5soc.soc.software.firmware import build_firmware
from r5soc.soc.software.sources import source_files

RING = " ".join(name for name, params in SETS.items() if params.ring)

# The edition, the CPU, the profile and the sets.
QUICK = [
    "2020 stock fast R5ND_1CCA_5d R5ND_0CPA_2iot",
    "2020 stock compact R5ND_1CCA_0d",
    "2020 stock keccak R5ND_0CPA_2iot ML-KEM-512",
    "2020 stock mlkem ML-KEM-512",
    "2020 pipelined plain R5ND_1CCA_5d",
]
LONG = [
    *(
        f"2020 {cpu} {rest}"
        for cpu in CPUS
        for rest in (
            f"fast {RING} R5N1_1CPA_0d R5N1_1CCA_0d",
            f"compact {RING}",
            "keccak R5ND_3CCA_5d R5ND_5CPA_0d",
            "plain R5ND_3CCA_5d R5ND_5CPA_0d",
        )
    ),
    "2020 stock plain R5ND_5CCA_0d R5N1_1CPA_0d",
    "2020 pipelined keccak R5N1_1CPA_0d ML-KEM-768",
    "2020 stock plain ML-KEM-512 ML-KEM-1024",
    "2020 pipelined plain ML-KEM-768",
    "2020 stock fast ML-KEM-768",
    *(f"2020 {cpu} mlkem ML-KEM-768 ML-KEM-1024" for cpu in CPUS),
    "2020 pipelined full ML-KEM-768 R5ND_3CCA_5d",
    "2019 stock fast R5ND_1PKE_5d R5N1_1KEM_0d",
    "2019 stock keccak R5ND_1PKE_5d",
    "2019 pipelined plain R5ND_1PKE_5d R5N1_1KEM_0d",
    "sneik stock sneik R5ND_1PKE_5d",
    "sneik pipelined plain R5ND_1PKE_5d",
    "2018 stock fast R5ND_1PKE",
    "2018 pipelined plain R5ND_1PKE",
]


@pytest.mark.parametrize(
    "case",
    [*QUICK, *(pytest.param(case, marks=pytest.mark.long) for case in LONG)],
    ids=lambda case: case.replace(RING, "ring"),
)
def test_nothing_leaks(r5soc, case):
    edition, cpu, profile, *names = case.split()
    sets = " ".join(f"--set {name}" for name in names)
    out, _ = r5soc(f"leakcheck --edition {edition} --cpu {cpu} --profile {profile} {sets}")
    assert out.count("\n  ok ") == sum(9 if set_named(name, edition).cca else 3 for name in names)


@pytest.mark.long
def test_the_default_is_every_profile_of_the_scheme_on_both_cpus(r5soc):
    out, _ = r5soc("leakcheck --set R5ND_0CPA_2iot")
    systems = {
        (profile, cpu) for profile in PROFILES.keys() - {"sneik", "mlkem", "full"} for cpu in CPUS
    }
    assert set(re.findall(r"on (\w+), (\w+) CPU", out)) == systems


def test_the_traced_cycles_are_the_counted_ones(device):
    with device.link.tracing() as trace:
        costs = [device.keygen(name).cycles for name in ("R5ND_1CPA_5d", "R5ND_1CCA_5d")]
    assert trace.cycles == sum(costs)


def test_each_kind_of_leak_is_found_and_placed(r5soc, monkeypatch):
    files = [file for file in source_files("firmware/apps/device/*.c") if file.name != "calls.c"]
    leaky = build_firmware([*files, Path(__file__).with_name("leaky_calls.c")])
    for module in target, leakcheck:
        monkeypatch.setattr(module, "device_firmware", lambda *_: leaky)
    out, err = r5soc("leakcheck --cpu stock --profile fast --set R5ND_1CCA_5d --seed 1", status=1)
    assert "5 of 9 checks found a leak (--seed 1)" in err
    for expected in (
        r"keygen: .* their instruction .* in branch at leaky_calls.c",
        r"encaps: secret 1 (\(.*\)) and secret 2 \1 differ in their data trace .* in look_up ",
        r"decaps: secret 1 .* and key 2 .* their instruction ",
        r"encrypt: secret 1 (\(.*\)) and secret 2 \1 differ in their DMA trace ",
        r"decrypt: secret 1 (\(.*\)) and secret 2 (?!\1).* their instruction .* in __udiv",
    ):
        assert re.search(f"LEAK  {expected}", out), out


def test_runs_that_are_alike_but_wrong_do_not_pass(r5soc, monkeypatch):
    decaps = Device.decaps
    monkeypatch.setattr(Device, "decaps", lambda self, sk, ct, s: decaps(self, sk, ct[::-1], s))
    _, err = r5soc("leakcheck --cpu stock --profile fast --set R5ND_0CPA_2iot", status=1)
    assert "decaps gave a wrong result" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("--port board", "needs the simulator"), ("--secrets 1", "at least 2"), ("--set x", "no set")],
)
def test_refusals(r5soc, arguments, cause):
    assert cause in r5soc(f"leakcheck {arguments}", status=2)[1]
