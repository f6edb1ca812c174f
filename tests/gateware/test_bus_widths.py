"""A 32-bit bus carries wider fields, and a program of narrow ones runs on either bus."""

import hashlib
import random

import pytest
from model.scheme import Model
from r5soc.firmware.round5.parameters import SETS
from r5soc.gateware import isa
from r5soc.gateware.assembler import Place, Program
from r5soc.gateware.config import Config
from r5soc.gateware.fabric.registers import Status
from r5soc.gateware.isa import Sink, Source
from r5soc.gateware.units.aes_gcm.unit import AesGcmUnit
from r5soc.gateware.units.sponge.unit import SpongeUnit
from r5soc.gateware.units.ternary.unit import TernaryUnit
from support.benches.coprocessor import Bench, Round5

NARROW = Config(units=[SpongeUnit(), TernaryUnit(lanes=16, matrix=True), AesGcmUnit()])
IN, OUT = Place(1), Place(2)
rng = random.Random(1)


def shake256(bench, text, widths, copy_width):
    program = Program()
    program.emit(isa.SPONGE, rate_lanes=17)
    program.absorb(b"odd")
    program.copy(IN, Sink.SPONGE, len(text), width=copy_width)
    program.absorb(b"\x1f", close=True)
    program.write(OUT)
    for number, (count, width) in enumerate(widths, 1):
        program.move(Source.SPONGE, Sink.MEMORY, count, width, close=number == len(widths))
    length = sum(count * width for count, width in widths) // 8
    out = bench.put(bytes(length))
    status = bench.execute(program, {1: bench.put(text, misalign=1), 2: out})
    return status, bench.get(out, length)


@pytest.mark.parametrize("length", [0, 1, 6, 131, 132, 133, 500])
def test_the_sponge_takes_and_gives_both_widths(bench, length):
    text = rng.randbytes(length)
    status, digest = shake256(bench, text, [(3, 32), (2, 16), (70, 32), (5, 16)], 32)
    assert (status, digest) == (0, hashlib.shake_256(b"odd" + text).digest(len(digest)))


def test_a_misaligned_pair_of_words_is_not_given(bench):
    assert shake256(bench, b"", [(1, 16), (1, 32)], 32)[0] == Status.STALLED


@pytest.mark.parametrize(
    ("options", "most"), [({"width": 32}, 0.4), ({"paired": True}, 0.4), ({}, 0.6)]
)
def test_cycles_a_byte_of_a_long_hash(prompt_bench, options, most):
    program = Program()
    program.emit(isa.SPONGE, rate_lanes=17)
    program.copy(IN, Sink.SPONGE, 20_000, **options)
    prompt_bench.trace()
    assert prompt_bench.execute(program, {1: prompt_bench.put(bytes(20_000))}) == 0
    assert most - 0.15 < prompt_bench.trace()[0] / 20_000 < most


@pytest.mark.parametrize("name", ["R5ND_1CCA_5d", "R5N1_1CCA_0d"])
def test_round5_runs_unchanged_on_a_narrow_bus(name):
    s = SETS[name]
    coins, model = rng.randbytes(3 * s.kappa), Model(s)
    with Bench(NARROW, stall=0.2) as narrow:
        r5 = Round5(narrow, s)
        pk, sk = r5.keygen(coins)
        assert (pk, sk) == model.keygen(coins)
        ciphertext = r5.encrypt(pk, b"on a narrow bus", coins[: s.kappa])
        assert ciphertext == model.encrypt(pk, b"on a narrow bus", coins[: s.kappa])
        assert r5.decrypt(sk, ciphertext) == b"on a narrow bus"
