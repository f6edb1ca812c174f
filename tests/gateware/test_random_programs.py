"""Long programs of random jobs, back to back, against hashlib and NumPy."""

import hashlib
import random

import numpy as np
import pytest
from Crypto.Cipher import AES
from r5soc.gateware import isa
from r5soc.gateware.assembler import Place, Program
from r5soc.gateware.isa import GcmStep, Sink, Source
from r5soc.gateware.units.ternary.commands import reciprocal
from support.benches.references import convolve, ternary

IN, OUT = Place(1), Place(2)
INPUT_BYTES = 8192


def pack(values, width):
    bits = sum(int(value) % (1 << width) << (width * i) for i, value in enumerate(values))
    return bits.to_bytes((len(values) * width + 7) // 8, "little")


def unpack(data, start, count, width):
    bits = int.from_bytes(data[start:], "little")
    return [(bits >> (width * i)) % (1 << width) for i in range(count)]


def absorb(program, rng, data, queued_words=0):
    rate, shake = rng.choice([(21, hashlib.shake_128), (17, hashlib.shake_256)])
    program.emit(isa.SPONGE, start=isa.SpongeStart.ZERO, rate_lanes=rate, queued_words=queued_words)
    hashed = shake()
    for _ in range(rng.randrange(4)):
        start, length, literal = (
            rng.randrange(4000),
            rng.randrange(2, 300),
            rng.randbytes(rng.randrange(4)),
        )
        program.copy(IN + start, Sink.SPONGE, length, paired=rng.random() < 0.5)
        program.absorb(literal)
        hashed.update(data[start : start + length] + literal)
    program.absorb(b"\x1f", close=True)
    return hashed


def hash_job(program, rng, data):
    words, hashed = rng.randrange(1, 200), absorb(program, rng, data)
    program.move(Source.SPONGE, Sink.MEMORY, words, close=True)
    return hashed.digest(2 * words)


def queued_job(program, rng, data):
    """Hashes that all start before any output is taken, so the last alone may be long."""
    counts = [*(rng.randrange(1, 40) for _ in range(rng.randrange(3))), rng.randrange(1, 300)]
    digests = [absorb(program, rng, data, words).digest(2 * words) for words in counts]
    program.move(Source.SPONGE_QUEUE, Sink.MEMORY, sum(counts), close=True)
    return b"".join(digests)


def product_job(program, rng, data):
    n = rng.choice(
        [256, 257, 259, 260, 512, 513, 2047, rng.randrange(256, 900), rng.randrange(256, 900)]
    )
    weight, words = rng.randrange(1, n + 1), rng.randrange(1, 600)
    program.emit(isa.SHAPE, last_term=n - 1, last_operand=n)
    program.emit(isa.SAMPLER, reciprocal=reciprocal(n))
    stream = unpack(absorb(program, rng, data).digest(2 * words), 0, words, 16)
    program.emit(isa.SAMPLE, last_word=words - 1, last_accepted=weight - 1)

    start, width, bank = rng.randrange(4000), rng.randrange(1, 17), rng.randrange(2)
    program.emit(isa.OPERAND, bank=bank)
    program.read(IN + start, width)
    program.move(Source.MEMORY, Sink.OPERAND, n, width)
    first, count = rng.randrange(n + 1), rng.choice([2, n + 1, rng.randrange(2, n)])
    window = {"first_operand": (first + 2) % (n + 1), "last_result": count - 1}
    program.emit(isa.PRODUCT, bank=bank, forget=1, **window)
    c = np.roll(convolve(unpack(data, start, n, width), ternary(stream, n, weight)), -first)[:count]

    offset, down, reduce = rng.randrange(4096), rng.randrange(8), rng.randrange(2)
    program.emit(isa.CODEC, offset=offset, down=down, reduce=reduce)
    width = rng.randrange(1, 17 - down)
    program.move(Source.CODEC, Sink.MEMORY, count - reduce, width, close=True)
    return pack(((c[1:] - c[0] if reduce else c) + offset) % 65536 >> down, width)


def overlapping_products_job(program, rng, data):
    """One operand comes from memory in pairs, and the other from the sponge during its product."""
    n = 2 * rng.randrange(128, 650)
    weight, words = rng.randrange(1, n + 1), rng.randrange(1, 600)
    program.emit(isa.SHAPE, last_term=n - 1, last_operand=n)
    program.emit(isa.SAMPLER, reciprocal=reciprocal(n))
    stream = unpack(absorb(program, rng, data, words).digest(2 * words), 0, words, 16)
    program.emit(isa.SAMPLE, last_word=words - 1, last_accepted=weight - 1, queued=1)

    start, width, bank = rng.randrange(4000), rng.randrange(1, 17), rng.randrange(2)
    program.emit(isa.OPERAND, bank=bank)
    program.read(IN + start, width, paired=True)
    program.move(Source.MEMORY, Sink.OPERAND, n, width, paired=True)
    windows = [(rng.randrange(n + 1), rng.choice([1, rng.randrange(1, n)])) for _ in range(2)]
    for later, (first, count) in enumerate(windows):
        if later:
            program.emit(isa.OPERAND, bank=1 - bank, queued_words=n)
        window = {"first_operand": (first + 2) % (n + 1), "last_result": count - 1}
        program.emit(isa.PRODUCT, bank=bank ^ later, forget=later, **window)
    hashed = unpack(absorb(program, rng, data, n).digest(2 * n), 0, n, 16)

    operands, secret = (unpack(data, start, n, width), hashed), ternary(stream, n, weight)
    products = (convolve(operand, secret) for operand in operands)
    parts = (
        np.roll(c, -first)[:count] for c, (first, count) in zip(products, windows, strict=True)
    )
    results = np.concatenate(list(parts))
    program.emit(isa.CODEC)
    program.move(Source.CODEC, Sink.MEMORY, windows[0][1], width)
    program.move(Source.CODEC, Sink.MEMORY, windows[-1][1], width, close=True)
    return pack(results, width)


def cipher_job(program, rng, data):
    start, key_bytes, length = rng.randrange(4000), rng.choice([16, 24, 32]), rng.randrange(1, 90)
    program.read(IN + start, 8)
    program.emit(isa.GCM, step=GcmStep.KEY, key_words=key_bytes // 4)
    program.move(Source.MEMORY, Sink.GCM, key_bytes + 12, 8)
    program.emit(isa.GCM, step=GcmStep.TEXT)
    program.move(Source.GCM, Sink.MEMORY | Sink.GCM, length, 8, xor_memory=True)
    program.emit(isa.GCM, step=GcmStep.TAG)
    program.move(Source.GCM, Sink.MEMORY, 16, 8, close=True)
    key, rest = data[start : start + key_bytes], data[start + key_bytes :]
    return b"".join(AES.new(key, AES.MODE_GCM, rest[:12]).encrypt_and_digest(rest[12:][:length]))


JOBS = hash_job, queued_job, product_job, overlapping_products_job, cipher_job


@pytest.mark.parametrize("count", [3, pytest.param(200, marks=pytest.mark.long)])
def test_random_jobs(bench, count):
    for seed in range(count):
        rng, program, expected = random.Random(seed), Program(), b""
        data = rng.randbytes(INPUT_BYTES)
        while len(expected) < 25_000 and len(program.items) < 1000:
            program.write(OUT + len(expected))
            expected += rng.choice(JOBS)(program, rng, data)
        bench.forget_buffers()
        out = bench.put(bytes(len(expected)), misalign=seed % 4)
        assert bench.execute(program, {1: bench.put(data), 2: out}) == 0
        assert bench.get(out, len(expected)) == expected, f"seed {seed}"
