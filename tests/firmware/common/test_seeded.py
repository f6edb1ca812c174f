"""Key generation from a given seed, for each scheme."""

import ctypes
import random

import pytest
from r5soc.firmware.schemes import set_named
from r5soc.firmware.status import Status
from support.host_library import HostLibrary, buffer, call, supply


@pytest.mark.parametrize("name", ["ML-KEM-512", "ML-KEM-1024", "R5ND_1CCA_5d", "R5ND_3CPA_5d"])
def test_it_gives_the_keys_of_those_random_bytes_and_leaves_the_source_alone(name):
    params = set_named(name)
    seed, coins = (random.Random(number).randbytes(params.seed_bytes) for number in range(2))
    seeded, drawn = map(HostLibrary(params).keygen, (seed, coins))
    pk, sk = buffer(params.pk_bytes), buffer(params.sk_bytes)
    supply(coins)
    assert call("kem_keypair_from_seed", params.number, pk, sk, seed, len(seed)) == Status.OK
    assert (pk.raw, sk.raw) == seeded
    assert call("kem_keypair", params.number, pk, sk) == Status.OK
    assert (pk.raw, sk.raw) == drawn


def test_a_refusal_leaves_the_outputs_untouched():
    params = set_named("ML-KEM-512")
    pk, sk = buffer(params.pk_bytes), buffer(params.sk_bytes)
    for number, seed, length, status in (
        (99, bytes(64), 64, Status.SET),
        (params.number, bytes(64), 63, Status.LENGTH),
        (params.number, bytes(65), 65, Status.LENGTH),
        (params.number, pk, 64, Status.OVERLAP),
        (params.number, ctypes.byref(sk, params.sk_bytes - 64), 64, Status.OVERLAP),
    ):
        assert call("kem_keypair_from_seed", number, pk, sk, seed, length) == status
        assert set(pk.raw + sk.raw) == {0xA5}
