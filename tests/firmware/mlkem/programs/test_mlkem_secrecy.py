"""With the matrix's seed fixed, no secret changes what the coprocessor does, or what it keeps."""

import random

import pytest
from r5soc.firmware.common.backend import KemPointer, Operation
from r5soc.firmware.mlkem.programs import inner, kem
from r5soc.gateware import isa
from r5soc.gateware.assembler import Place, Program
from r5soc.gateware.fabric.registers import Register, Status
from support.benches.coprocessor import MLKEM, Bench, MlKem
from support.benches.secrecy import assert_alike
from support.host_library import flip
from support.mlkem_peer import SMALLEST, each_set

rng = random.Random(1)


@pytest.fixture
def bench():
    with Bench(MLKEM) as bench:
        yield bench


def check_exchange(bench, params):
    ours = MlKem(bench, params)
    pk, sk = ours.keygen(rng.randbytes(64))
    assert_alike(bench, ours.encaps, *([pk, rng.randbytes(32)] for _ in range(2)))
    ct, _ = ours.encaps(pk, rng.randbytes(32))
    other_sk = rng.randbytes(params.vector_bytes) + sk[params.vector_bytes : -32] + bytes(32)
    assert_alike(bench, ours.decaps, [sk, ct], [other_sk, ct], [sk, flip(ct, 0)])


@each_set
def test_encapsulation_and_decapsulation(bench, params):
    check_exchange(bench, params)


@each_set
def test_key_generation(bench, params, monkeypatch):
    """One seed gives both the matrix and the secret, so here the matrix has a seed of its own."""
    fixed_rho, draw = Place(KemPointer.CT), inner.draw_matrix_entry
    monkeypatch.setattr(inner, "draw_matrix_entry", lambda p, _, *at: draw(p, fixed_rho, *at))
    outputs = {KemPointer.PK: params.pk_bytes, KemPointer.SK: params.sk_bytes}

    def keygen(d):
        inputs = {KemPointer.SK: d, KemPointer.CT: bytes(32)}
        assert any(MlKem(bench, params).run(Operation.KEYPAIR, inputs, outputs)[1][:32])

    assert_alike(bench, keygen, *([rng.randbytes(32)] for _ in range(3)))


@pytest.mark.parametrize("stop", ["abort", "reset"])
def test_an_interrupted_program_leaves_nothing(bench, stop):
    ours = MlKem(bench, SMALLEST)
    pk, sk = ours.keygen(bytes(64))
    ct, _ = ours.encaps(pk, bytes(32))

    def interrupted(key, when):
        bench.forget_buffers()
        places = [bench.put(data) for data in (key, ct, bytes(32))]
        bench.start(kem.decaps(SMALLEST), dict(enumerate(places, KemPointer.SK)))
        bench.tick(when)
        assert bench.read(Register.STATUS) == Status.BUSY
        bench.write(Register.ABORT) if stop == "abort" else bench.reset()
        assert bench.wait(4200) == Status.ABORTED

    for when in 300, 700, 1200, 2100:
        assert_alike(bench, interrupted, [sk, when], [rng.randbytes(768) + sk[768:], when])
    assert ours.keygen(bytes(64)) == (pk, sk)


@pytest.mark.parametrize("store", ["POLYNOMIALS", "NOISE", "DECODED", "VAULT"])
def test_the_check_catches_a_store_that_is_not_wiped(bench, monkeypatch, store):
    wipe = Program.wipe
    monkeypatch.setattr(
        Program, "wipe", lambda p, stores, n: wipe(p, stores & ~isa.Store[store], n)
    )
    with pytest.raises(AssertionError, match="left behind"):
        check_exchange(bench, SMALLEST)
