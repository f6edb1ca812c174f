"""The reductions and transforms over their whole stated ranges, against the standard's formulas."""

import ctypes
import random

import numpy as np
import pytest
from support.host_library import buffer, load
from support.mlkem_peer import Q

GAMMAS = np.array([pow(17, 2 * int(f"{i:07b}"[::-1], 2) + 1, Q) for i in range(128)])
POWERS = np.array([[pow(int(gamma), j, Q) for j in range(128)] for gamma in GAMMAS])
EVERY_VALUE = np.arange(2**16).reshape(-1, 256)


def c(name, *arguments):
    arrays = (each.ctypes if isinstance(each, np.ndarray) else each for each in arguments)
    getattr(load(), f"r5_mlkem_{name}")(*arrays)


def poly(values=0):
    return np.full(256, values, np.uint16)


def transformed(f):
    """The remainders modulo each X^2 - gamma (equation 4.12)."""
    return (POWERS @ f.astype(int).reshape(128, 2) % Q).ravel()


def hard_inputs(bound):
    """Random ones, and those of the least and largest coefficient in the butterflies' patterns."""
    rng, places = np.random.default_rng(0), np.arange(256)
    yield from (poly(0), poly(bound - 1))
    yield from (poly((places >> bit & 1 ^ v) * (bound - 1)) for bit in range(8) for v in (0, 1))
    yield from (poly(rng.integers(2, size=256) * (bound - 1)) for _ in range(100))
    yield from (poly(rng.integers(bound, size=256)) for _ in range(100))


def packed(values, d):
    return sum(int(value) << d * i for i, value in enumerate(values)).to_bytes(32 * d, "little")


def test_ntt():
    for f in hard_inputs(2 * Q):
        expected = transformed(f)
        c("ntt", f)
        assert f.max() < 16 * Q and (f % Q == expected).all()


def test_inverse_ntt():
    for f in hard_inputs(2**12):
        given = f % Q
        c("inverse_ntt", f)
        assert f.max() < Q and (transformed(f) == given).all()


@pytest.mark.parametrize("k", [2, 3, 4])
def test_dot_product(k):
    for one, other in zip(hard_inputs(2**12), hard_inputs(16 * Q), strict=True):
        a, b = (np.array([np.roll(each, 2 * j) for j in range(k)]) for each in (one, other))
        (a0, a1), (b0, b1) = ((x[:, ::2].astype(int), x[:, 1::2].astype(int)) for x in (a, b))
        result = poly()
        c("dot_product", result, a, b, ctypes.c_size_t(k))
        assert result.max() < 2**12
        assert (result[::2] % Q == (a0 * b0 + a1 * b1 * GAMMAS).sum(0) % Q).all()
        assert (result[1::2] % Q == (a0 * b1 + a1 * b0).sum(0) % Q).all()


def test_encoding_reduces_every_value():
    for values in EVERY_VALUE:
        out, back = buffer(384), poly()
        c("encode", out, poly(values))
        c("decode", back, out)
        assert out.raw == packed(values % Q, 12) and (back == values % Q).all()


@pytest.mark.parametrize("d", [1, 4, 5, 10, 11])
def test_compression_of_every_value(d):
    for values in EVERY_VALUE:
        out = buffer(32 * d)
        c("compress", out, poly(values), d)
        assert out.raw == packed((2 * (values % Q << d) + Q) // (2 * Q) % 2**d, d)
    codes = np.array(random.Random(d).sample(range(2048), 2048)) % 2**d
    for values in codes.reshape(-1, 256):
        f = poly()
        c("decompress", f, packed(values, d), d)
        assert (f == (2 * values * Q + 2**d) // 2 ** (d + 1)).all()
