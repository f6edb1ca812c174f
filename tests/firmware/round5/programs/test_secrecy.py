"""No secret changes what the coprocessor does on the bus, or anything that it keeps."""

import random

import pytest
from r5soc.firmware.round5.editions import EDITIONS
from r5soc.firmware.round5.programs import kem
from r5soc.gateware import isa
from r5soc.gateware.config import PROFILES
from r5soc.gateware.fabric.registers import Register, Status
from support.benches.coprocessor import Bench, Round5
from support.benches.secrecy import assert_alike

_QUICK = {
    "2020": ("R5ND_1CPA_5d", "R5ND_3CCA_5d", "R5ND_1CCA_0d", "R5N1_1CCA_0d"),
    "2019": ("R5ND_1PKE_5d", "R5N1_1KEM_0d"),
    "2018": ("R5ND_1PKE",),
}
CASES = [
    pytest.param(s, id=f"{edition}-{name}", marks=() if name in quick else pytest.mark.long)
    for edition, quick in _QUICK.items()
    for name, s in EDITIONS[edition].items()
    if name != "R5N1_3PKE_0smallCT"  # Where its long-term columns start is public.
]


def check_kem(bench, s):
    r5, rng = Round5(bench, s), random.Random(1)
    sigma = rng.randbytes(s.kappa)
    coins = [rng.randbytes(2 * s.kappa) for _ in range(2)]
    assert_alike(bench, r5.keygen, *([sigma + each] for each in coins))
    pk, sk = r5.keygen(sigma + coins[0])
    assert_alike(bench, r5.encaps, *([pk, each] for each in coins))
    ct, _ = r5.encaps(pk, coins[1])
    other_sk = (coins[1] + sk[2 * s.kappa :])[: len(sk)]
    altered = ct[:-1] + bytes([ct[-1] ^ 1])
    assert_alike(bench, r5.decaps, [sk, ct], [other_sk, ct], [sk, altered])


@pytest.mark.parametrize("s", CASES)
def test_kem(prompt_bench, s):
    check_kem(prompt_bench, s)


@pytest.mark.long
@pytest.mark.parametrize(("profile", "edition"), [("compact", "2020"), ("sneik", "sneik")])
def test_kem_on_the_small_profiles(profile, edition):
    with Bench(PROFILES[profile]) as bench:
        for s in EDITIONS[edition].values():
            if s.ring:
                check_kem(bench, s)


def test_aes_gcm(prompt_bench):
    r5, rng = Round5(prompt_bench, EDITIONS["2020"]["R5ND_5CCA_5d"]), random.Random(2)
    secrets = [(rng.randbytes(32), rng.randbytes(45)) for _ in range(2)]
    assert_alike(prompt_bench, r5.seal, *secrets)
    assert_alike(prompt_bench, r5.unseal, *([ss, r5.seal(ss, text)] for ss, text in secrets))
    assert_alike(prompt_bench, r5.unseal, *secrets)
    assert r5.status == Status.REJECTED


@pytest.mark.parametrize("stop", ["abort", "reset"])
@pytest.mark.parametrize("name", ["R5ND_1CCA_5d", "R5N1_1CCA_0d"])
def test_an_interrupted_program_leaves_nothing(prompt_bench, name, stop):
    bench, s = prompt_bench, EDITIONS["2020"][name]
    r5 = Round5(bench, s)
    pk, sk = r5.keygen(bytes(48))
    ct, _ = r5.encaps(pk, bytes(16))
    bench.trace()
    r5.decaps(sk, ct)
    cycles, _ = bench.trace()

    def interrupted(seed, when):
        bench.forget_buffers()
        places = [bench.put(data) for data in (seed + sk[16:], ct, bytes(16))]
        bench.start(kem.decaps(s), dict(zip(range(2, 6), [*places, places[1]], strict=True)))
        bench.tick(when)
        assert bench.read(Register.STATUS) == Status.BUSY
        bench.write(Register.ABORT) if stop == "abort" else bench.reset()
        assert bench.wait(2200) == Status.ABORTED

    for tenth in (1, 2, 5, 9):
        when = cycles * tenth // 10
        assert_alike(bench, interrupted, [sk[:16], when], [b"\xff" * 16, when])
    assert r5.keygen(bytes(48)) == (pk, sk)


def test_the_check_catches_a_program_that_does_not_wipe(prompt_bench, monkeypatch):
    wipe = kem.Program.wipe

    def skip_the_vault(program, stores, entries):
        if stores != isa.Store.VAULT:
            wipe(program, stores, entries)

    monkeypatch.setattr(kem.Program, "wipe", skip_the_vault)
    with pytest.raises(AssertionError, match="left behind"):
        check_kem(prompt_bench, EDITIONS["2020"]["R5ND_1CCA_5d"])


def test_the_check_catches_a_sampler_that_stops_early(prompt_bench, monkeypatch):
    emit = kem.Program.emit

    def stop_early(program, command, **operands):
        emit(
            program,
            command,
            **operands | ({"pace": isa.Pace.EXACT} if command is isa.SAMPLER else {}),
        )

    monkeypatch.setattr(kem.Program, "emit", stop_early)
    with pytest.raises(AssertionError, match="timing"):
        check_kem(prompt_bench, EDITIONS["2019"]["R5ND_1KEM_5d"])
