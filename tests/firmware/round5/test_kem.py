"""The C library's KEMs and malformed check, against the model."""

import ctypes
import random

import numpy as np
import pytest
from model.hashing import digest
from model.packing import pack, u_rows
from model.scheme import Model
from r5soc.firmware.round5.parameters import SETS
from r5soc.firmware.schemes import sets_of
from r5soc.firmware.status import Status
from support.host_library import HostLibrary, buffer, call, coins_for, flip, load, supply

every_set = pytest.mark.parametrize("params", SETS.values(), ids=SETS)


def exchange(params, rng):
    library = HostLibrary(params)
    keygen_coins, encaps_coins = coins_for(params, rng)
    pk, sk = library.keygen(keygen_coins)
    ct, _ = library.encaps(pk, encaps_coins)
    return library, pk, sk, ct, encaps_coins[: params.kappa]


@every_set
def test_agrees_with_the_model(params):
    rng, library, model = random.Random(params.name), HostLibrary(params), Model(params)
    keygen_coins, encaps_coins = coins_for(params, rng)
    pk, sk = library.keygen(keygen_coins)
    assert (pk, sk) == model.keygen(keygen_coins)
    ct, ss = library.encaps(pk, encaps_coins)
    assert (ct, ss) == model.encaps(pk, encaps_coins)
    assert library.decaps(sk, ct) == ss
    for fill in (0x00, 0xFF):
        extreme = bytes([fill]) * params.pk_bytes
        assert library.encaps(extreme, encaps_coins) == model.encaps(extreme, encaps_coins)


@every_set
def test_altered_ciphertexts_give_the_models_secret(params):
    rng = random.Random(params.name)
    library, _, sk, ct, _ = exchange(params, rng)
    u_end, v_end = 8 * params.u_bytes, 8 * (params.u_bytes + params.v_bytes)
    cases = [flip(ct, bit) for bit in (0, u_end - 1, u_end, v_end - 1, 8 * len(ct) - 1)]
    cases += [bytes(len(ct)), b"\xff" * len(ct), rng.randbytes(len(ct))]
    for altered in cases:
        assert library.decaps(sk, altered) == Model(params).decaps(sk, altered)


def test_every_changed_bit_gives_the_rejection_secret_of_that_ciphertext():
    params = SETS["R5ND_1CCA_5d"]
    library, _, sk, ct, _ = exchange(params, random.Random(1))
    y = sk[params.kappa : 2 * params.kappa]
    for bit in range(8 * len(ct)):
        altered = flip(ct, bit)
        assert library.decaps(sk, altered) == digest(params, params.kappa, b"HCCAKEM", y, altered)


@pytest.mark.parametrize("name", [name for name, p in SETS.items() if p.f and not p.cca])
def test_xef_corrects_up_to_f_errors_in_any_part(name):
    params, rng = SETS[name], random.Random(name)
    library, _, sk, ct, m = exchange(params, rng)

    def with_errors(places):
        """The top bit of a symbol of v carries its bit of the codeword."""
        return flip(ct, *(8 * params.u_bytes + (k + 1) * params.t_bits - 1 for k in places))

    message, parity = range(8 * params.kappa), range(8 * params.kappa, params.mu)
    cases = [[k] for k in range(params.mu)]
    for count in range(params.f + 1):
        for in_message in list(range(count + 1)) * 10:
            cases.append(rng.sample(message, in_message) + rng.sample(parity, count - in_message))
    for altered in map(with_errors, cases):
        assert library.decaps(sk, altered) == digest(params, params.kappa, b"HCPAKEM", m, altered)

    beyond = with_errors(rng.sample(message, 8 * params.f))
    assert library.decaps(sk, beyond) == Model(params).decaps(sk, beyond)
    assert library.decaps(sk, beyond) != digest(params, params.kappa, b"HCPAKEM", m, beyond)


@every_set
def test_malformed_check(params):
    library, pk, _, ct, _ = exchange(params, random.Random(params.name))
    assert call("check_public_key", library.number, pk) == Status.OK
    assert call("check_ciphertext", library.number, ct) == Status.OK
    rng, model, p = np.random.default_rng(1), Model(params), 2**params.p_bits

    # Ever more of the last vector crowds into one value, or into a range the size of a bin.
    for width in (1, p // 64, p // 32):
        verdicts, rows = [], u_rows(params, ct)
        for count in range(1, 200):
            rows[-1, count] = (rng.integers(width) - width // 2) % p
            crowded = pack(rows, params.p_bits) + ct[params.u_bytes :]
            verdicts.append(call("check_ciphertext", library.number, crowded) == Status.MALFORMED)
            assert verdicts[-1] == model.is_malformed(rows[-1])
        assert not verdicts[0] and verdicts[-1]

    columns = rng.integers(p, size=(params.d, params.n_bar))
    columns[: params.max_repeat + 1, -1] = 5
    bad_key = pk[: params.kappa] + pack(columns, params.p_bits)
    assert model.key_is_malformed(bad_key)
    assert call("check_public_key", library.number, bad_key) == Status.MALFORMED


@every_set
def test_sizes(params):
    sizes = (ctypes.c_uint32 * 4)()
    assert call("get_sizes", HostLibrary(params).number, sizes) == Status.OK
    assert list(sizes) == [params.pk_bytes, params.sk_bytes, params.ct_bytes, params.kappa]


@pytest.mark.parametrize("number", [len(sets_of()), 255, 2**32 - 1])
@pytest.mark.parametrize(
    "name", ["get_sizes", "kem_keypair", "kem_encaps", "kem_decaps", "check_ciphertext"]
)
def test_unknown_set_is_refused(name, number):
    assert call(name, number, None, None, None) == Status.SET


@pytest.mark.parametrize("name", ["R5ND_1CPA_5d", "R5ND_1CCA_5d"])
@pytest.mark.parametrize("has_source", [True, False])
def test_failed_random_source_leaves_zeros(name, has_source):
    params = SETS[name]
    library, pk, *_ = exchange(params, random.Random(name))
    keygen_coins, encaps_coins = coins_for(params, random.Random(name))
    for operation, coins, lengths in (
        ("kem_keypair", keygen_coins, (params.pk_bytes, params.sk_bytes)),
        ("kem_encaps", encaps_coins, (params.ct_bytes, params.kappa)),
    ):
        supply(coins[:-1])
        if not has_source:
            load().r5_set_random_source(None, None)
        outputs = [buffer(length) for length in lengths]
        assert call(operation, library.number, *outputs, pk) == Status.RANDOM
        assert not any(b"".join(output.raw for output in outputs))
