"""ML-KEM in the host build of the library, against independent packages."""

import ctypes
import hashlib
import os
import random
from pathlib import Path

import pytest
from r5soc.firmware.status import Status
from r5soc.soc.library import build_for_host
from r5soc.soc.tools import run
from support.host_library import HostLibrary, buffer, call, flip, supply
from support.mlkem_peer import (
    SMALLEST,
    Peer,
    Q,
    each_set,
    each_set_of_cryptography,
    hpke_suite,
    private_key_class,
    seed_with_an_entry,
    with_coefficient,
)

NIST_USER = Path(__file__).parents[1] / "common/nist_user.c"


@pytest.fixture
def fresh():
    """Other random bytes in every run. A failed test shows their seed."""
    seed = os.urandom(8).hex()
    print("seed:", seed)
    return random.Random(seed).randbytes


def compare_with_peer(params, seed, coins, message):
    ours, peer = HostLibrary(params), Peer(params)
    pk, sk = ours.keygen(seed)
    assert (pk, sk) == peer.keygen(seed)
    ct, ss = ours.encaps(pk, coins)
    assert (ct, ss) == peer.encaps(pk, coins)
    assert ours.decaps(sk, ct) == ss
    sealed = ours.encrypt(pk, message, coins)
    assert sealed == peer.encrypt(pk, message, coins)
    assert ours.decrypt(sk, sealed) == message


@each_set
@pytest.mark.parametrize("count", [5, pytest.param(500, marks=pytest.mark.long)])
def test_agrees_with_kyber_py(params, count, fresh):
    for length in range(count):
        compare_with_peer(params, fresh(64), fresh(32), fresh(length))


@each_set_of_cryptography
@pytest.mark.parametrize("count", [100, pytest.param(10_000, marks=pytest.mark.long)])
def test_exchanges_with_cryptography_both_ways(params, count, fresh):
    ours, suite = HostLibrary(params), hpke_suite(params)
    for number in range(count):
        seed, message = fresh(64), fresh(number % 100)
        theirs = private_key_class(params).from_seed_bytes(seed)
        pk, sk = ours.keygen(seed)
        assert pk == theirs.public_key().public_bytes_raw()
        ct, ss = ours.encaps(pk, fresh(32))
        assert theirs.decapsulate(ct) == ss
        ss, ct = theirs.public_key().encapsulate()
        assert ours.decaps(sk, ct) == ss
        assert suite.decrypt(ours.encrypt(pk, message, fresh(32)), theirs) == message
        assert ours.decrypt(sk, suite.encrypt(message, theirs.public_key())) == message


@each_set
@pytest.mark.parametrize("accepted", [250, 255, 256])
def test_a_matrix_entry_that_needs_a_fourth_block_or_only_just_not(params, accepted):
    compare_with_peer(params, seed_with_an_entry(params, accepted), bytes(32), b"")


@each_set
def test_a_coefficient_of_q_or_more_is_refused_in_each_position(params, fresh):
    pk, _ = HostLibrary(params).keygen(fresh(64))
    for index in range(256 * params.k):
        largest = with_coefficient(pk, index, Q - 1)
        assert call("check_public_key", params.number, largest) == Status.OK
        for value in Q, 0xFFF:
            bad = with_coefficient(pk, index, value)
            ct, ss = buffer(params.ct_bytes), buffer(params.ss_bytes)
            supply(bytes(32))
            assert call("check_public_key", params.number, bad) == Status.MALFORMED
            assert call("kem_encaps", params.number, ct, ss, bad) == Status.MALFORMED
            assert not any(ct.raw + ss.raw)


@each_set
def test_a_change_in_any_byte_gives_the_rejection_secret(params, fresh):
    ours, seed = HostLibrary(params), fresh(64)
    pk, sk = ours.keygen(seed)
    ct, _ = ours.encaps(pk, fresh(32))
    for index, bit in enumerate(fresh(len(ct))):
        altered = flip(ct, 8 * index + bit % 8)
        assert ours.decaps(sk, altered) == hashlib.shake_256(seed[32:] + altered).digest(32)
    assert ours.decaps(sk, altered) == Peer(params).decaps(sk, altered)


@each_set
def test_a_change_in_the_public_key_or_its_hash_fails_the_hash_check(params, fresh):
    _, sk = HostLibrary(params).keygen(fresh(64))
    ct = bytes(params.ct_bytes)
    assert call("check_ciphertext", params.number, ct) == Status.OK
    for index in range(params.vector_bytes, params.sk_bytes - 32):
        ss, altered = buffer(32), flip(sk, 8 * index + index % 8)
        assert call("kem_decaps", params.number, ss, ct, altered) == Status.MALFORMED
        assert not any(ss.raw)


@each_set
@pytest.mark.parametrize("value", [0, Q - 1])
def test_keys_of_extreme_coefficients(params, value, fresh):
    vector = (value * 0x1001).to_bytes(3, "little") * 128 * params.k
    pk, coins = vector + fresh(32), fresh(32)
    sk = vector + pk + hashlib.sha3_256(pk).digest() + fresh(32)
    ours, peer = HostLibrary(params), Peer(params)
    ct, ss = ours.encaps(pk, coins)
    assert (ct, ss) == peer.encaps(pk, coins)
    assert ours.decaps(sk, ct) == peer.decaps(sk, ct)


def test_a_build_for_one_set_has_nists_names_and_nothing_of_round5():
    path = build_for_host([SMALLEST], flags=["-O1"], extra_files=[NIST_USER])
    nist, peer = ctypes.CDLL(str(path)), Peer(SMALLEST)
    pk, sk, ct, ss = map(buffer, (ctypes.c_int * 4).in_dll(nist, "sizes"))
    assert nist.crypto_kem_keypair(pk, sk) == 0
    assert (pk.raw, sk.raw) == peer.keygen(bytes(range(64)))
    assert nist.crypto_kem_enc(ct, ss, pk) == 0
    assert (ct.raw, ss.raw) == peer.encaps(pk.raw, bytes(range(64, 96)))
    received = buffer(32)
    assert nist.crypto_kem_dec(received, ct, sk) == 0
    assert received.raw == ss.raw
    symbols = run(["nm", path])
    assert "r5_mlkem_" in symbols
    assert not [name for name in ("round5", "r5_ring", "r5_xef", "r5_plain") if name in symbols]
