"""The sampler and the transform, at extremes that random seeds do not reach."""

import numpy as np
import pytest
from model.hashing import ternary_from_words
from r5soc.firmware.round5.parameters import SETS
from r5soc.firmware.round5.products.constants import NTT_PRIME
from support.host_library import HostLibrary, load


@pytest.mark.parametrize("params", SETS.values(), ids=SETS)
def test_sampler(params):
    rng, step = np.random.default_rng(params.d), 65536 // params.d
    distinct = rng.permutation(params.d) * step
    cases = [
        np.zeros(1),
        np.full(1, 65535),
        distinct,
        distinct + step - 1,
        np.repeat(distinct, 2),
        np.concatenate([distinct[:1], distinct]),  # the last one needed is first of its pair
        np.concatenate([np.full(params.hmax - params.h, distinct[0]), distinct]),
        np.arange(params.d * step - 2, 65536),
        *rng.integers(65536, size=(20, params.hmax)),
    ]
    for case in cases:
        words, values = np.resize(case, params.hmax).astype(np.uint16), np.zeros(2048, np.int16)
        load().sample_words(HostLibrary(params).number, values.ctypes, words.ctypes)
        assert list(values[: params.d]) == list(ternary_from_words(params, words.tolist()))


def test_the_prime_holds_every_coefficient():
    mending = 2**15
    assert all(p.h // 2 * (2**p.q_bits - 1) + mending < NTT_PRIME // 2 for p in SETS.values())


@pytest.mark.parametrize("prepare_secret", [0, 1])
@pytest.mark.parametrize("rows", range(2, 9))
def test_convolution(rows, prepare_secret):
    length, rng = 256 * rows, np.random.default_rng(rows)
    weight, top = max(params.h for params in SETS.values()) // 2, 2**15 - 1
    places = np.arange(length)
    secrets = [rng.integers(-1, 2, length), 1 * (places < weight), -1 * (places < weight)]
    for values in (rng.integers(top + 1, size=length), np.full(length, top), places % 2 * top):
        for secret in secrets:
            out, linear = np.zeros(length, np.uint16), np.append(np.convolve(values, secret), 0)
            operands = values.astype(np.uint16), secret.astype(np.int16)
            load().convolve(out.ctypes, rows, *(x.ctypes for x in operands), prepare_secret)
            assert list(out) == list((linear[:length] + linear[length:]) % 2**16)
