"""ML-KEM's programs on the coprocessor alone, against kyber-py."""

import hashlib
import os
import random

import pytest
from r5soc.firmware.common.backend import KemPointer, Operation
from r5soc.gateware import isa
from r5soc.gateware.assembler import Program
from r5soc.gateware.config import PROFILES
from r5soc.gateware.fabric.registers import Status
from r5soc.gateware.isa import Factor, Supply
from support.benches.coprocessor import MLKEM, Bench, MlKem
from support.host_library import flip
from support.mlkem_peer import SMALLEST, Peer, Q, each_set, seed_with_an_entry, with_coefficient

rng = random.Random(1)


@pytest.fixture
def bench():
    with Bench(MLKEM) as bench:
        yield bench


def compare_with_peer(bench, params, seed, coins):
    ours, peer = MlKem(bench, params), Peer(params)
    pk, sk = ours.keygen(seed)
    assert (pk, sk) == peer.keygen(seed), seed.hex()
    ct, ss = ours.encaps(pk, coins)
    assert (ct, ss) == peer.encaps(pk, coins), (seed + coins).hex()
    assert ours.decaps(sk, ct) == ss, (seed + coins).hex()
    return pk, sk


@each_set
@pytest.mark.parametrize("count", [3, pytest.param(500, marks=pytest.mark.long)])
def test_fresh_exchanges(bench, params, count):
    for _ in range(count):
        pk, sk = compare_with_peer(bench, params, os.urandom(64), os.urandom(32))
    ours, message, coins = MlKem(bench, params), os.urandom(45), os.urandom(32)
    sealed = ours.encrypt(pk, message, coins)
    assert sealed == Peer(params).encrypt(pk, message, coins)
    assert ours.decrypt(sk, sealed) == message


@pytest.mark.long
@each_set
@pytest.mark.parametrize("stall", [0, 0.5, 0.9])
def test_on_a_classic_bus(params, stall):
    with Bench(PROFILES["mlkem"], stall=stall) as slow:
        for _ in range(5):
            compare_with_peer(slow, params, os.urandom(64), os.urandom(32))


@each_set
@pytest.mark.parametrize("accepted", [250, 255, 256])
def test_a_matrix_entry_that_needs_a_fourth_block_or_only_just_not(bench, params, accepted):
    compare_with_peer(bench, params, seed_with_an_entry(params, accepted), bytes(32))


@each_set
@pytest.mark.parametrize("value", [0, Q - 1, 0xFFF])
def test_secret_keys_of_extreme_coefficients(bench, params, value):
    """Decapsulation makes no modulus check, and reduces what it decodes."""
    vector, reduced = (
        (v * 0x1001).to_bytes(3, "little") * 128 * params.k for v in (value, value % Q)
    )
    pk, peer = reduced + rng.randbytes(32), Peer(params)
    rest = pk + hashlib.sha3_256(pk).digest() + rng.randbytes(32)
    ct, ss = MlKem(bench, params).encaps(pk, bytes(32))
    assert (ct, ss) == peer.encaps(pk, bytes(32))
    assert MlKem(bench, params).decaps(vector + rest, ct) == peer.decaps(reduced + rest, ct)


@each_set
@pytest.mark.parametrize("step", [97, pytest.param(1, marks=pytest.mark.long)])
def test_a_coefficient_of_q_or_more_is_refused_in_each_position(bench, params, step):
    ours = MlKem(bench, params)
    pk, _ = ours.keygen(rng.randbytes(64))
    for index in range(256 * params.k - 1, -1, -step):
        inputs = {
            KemPointer.PK: with_coefficient(pk, index, rng.choice([Q, 0xFFF])),
            KemPointer.EXTRA: bytes(32),
        }
        outputs = ours.run(
            Operation.ENCAPS, inputs, {KemPointer.CT: params.ct_bytes, KemPointer.SS: 32}
        )
        assert ours.status == Status.REJECTED
        assert set(b"".join(outputs)) == {0xA5}


@each_set
@pytest.mark.parametrize("step", [151, pytest.param(1, marks=pytest.mark.long)])
def test_a_change_in_any_byte_gives_the_rejection_secret(bench, params, step):
    ours, seed = MlKem(bench, params), rng.randbytes(64)
    pk, sk = ours.keygen(seed)
    ct, _ = ours.encaps(pk, rng.randbytes(32))
    for index in range(len(ct) - 1, -1, -step):
        altered = flip(ct, 8 * index + rng.randrange(8))
        assert ours.decaps(sk, altered) == hashlib.shake_256(seed[32:] + altered).digest(32)


@each_set
def test_a_change_in_the_public_key_or_its_hash_fails_the_hash_check(bench, params):
    ours = MlKem(bench, params)
    _, sk = ours.keygen(rng.randbytes(64))
    for index in params.vector_bytes, len(sk) - 65, len(sk) - 64, len(sk) - 33:
        inputs = {KemPointer.SK: flip(sk, 8 * index), KemPointer.CT: bytes(params.ct_bytes)}
        assert ours.run(Operation.DECAPS, inputs, {KemPointer.SS: 32}) == [b"\xa5" * 32]
        assert ours.status == Status.REJECTED


@pytest.mark.parametrize(
    ("command", "operands", "status"),
    [
        (isa.DRAW, {"distribution": 1}, Status.ILLEGAL),
        (isa.TRANSFORM, {"source": 3, "target": 3}, Status.ILLEGAL),
        (isa.MULTIPLY, {"output_bits": 13}, Status.ILLEGAL),
        (isa.MULTIPLY, {"factor": Factor.REGISTER, "source": 2}, Status.ILLEGAL),
        (isa.DRAW, {}, Status.STALLED),
        (isa.MULTIPLY, {"supply": Supply.NOISE}, Status.STALLED),
        (isa.MOVE, {"source": isa.Source.POLYNOMIAL}, Status.STALLED),
    ],
)
def test_misuse_has_a_status_and_leaves_the_unit_usable(bench, command, operands, status):
    program = Program()
    program.emit(command, **operands)
    assert bench.execute(program, {}) == status
    compare_with_peer(bench, SMALLEST, bytes(64), bytes(32))
