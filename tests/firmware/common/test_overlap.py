"""Buffers that overlap give the right result or an error, and an error spares the input."""

import ctypes
import itertools
import random
from dataclasses import dataclass
from pathlib import Path

import pytest
from r5soc.firmware.schemes import set_named
from r5soc.firmware.status import Status
from r5soc.soc.library import build_for_host
from support.host_library import HostLibrary, call, coins_for, flip, supply
from support.monitor import Monitor

STREAM_BYTES, HASH_BYTES = 128, 208
SHAKE128 = 4
ANYWHERE = range(-(2**20), 2**20)
MESSAGE = random.Random(0).randbytes(100)


@dataclass(eq=False)
class Argument:
    """A buffer's contents before and after a call that succeeds."""

    before: bytes
    after: bytes
    kind: str


def given(data):
    return Argument(data, data, "input")


def made(data):
    return Argument(b"\xa5" * len(data), data, "output")


class Exchange:
    """One of everything, made with buffers that lie apart."""

    def __init__(self, edition, name):
        self.params, self.edition = set_named(name, edition), edition
        self.set, library = self.params.number, HostLibrary(self.params)
        self.keygen_coins, self.coins = coins_for(self.params, random.Random(name))
        self.pk, self.sk = library.keygen(self.keygen_coins)
        self.ct, self.ss = library.encaps(self.pk, self.coins)
        if self.params.cca:
            self.sealed = library.encrypt(self.pk, MESSAGE, self.coins)
            self.body = self.sealed[len(self.ct) :][: len(MESSAGE)]
            self.tag = self.sealed[-self.params.tag_bytes :]

    def call(self, name, *arguments):
        supply(self.keygen_coins if name == "kem_keypair" else self.coins, self.edition)
        return call(name, *arguments, edition=self.edition)

    def calls(self):
        """Each call's arguments, and the overlaps that work: for (one, other), the offsets of the
        one from the start of the other."""
        pk, sk, ct, ss = given(self.pk), given(self.sk), given(self.ct), made(self.ss)
        yield "kem_keypair", [self.set, made(self.pk), made(self.sk)], {}
        yield "kem_encaps", [self.set, made(self.ct), ss, pk], {(ss, pk): ANYWHERE}
        yield "kem_decaps", [self.set, ss, ct, sk], {(ss, ct): ANYWHERE, (ss, sk): ANYWHERE}
        if not self.params.cca:
            return
        length, start = len(MESSAGE), len(self.ct)
        message, sealed = given(MESSAGE), made(self.sealed)
        yield "pke_encrypt", [self.set, sealed, message, length, pk], {(message, sealed): [start]}
        opened, sealed = made(MESSAGE), given(self.sealed)
        arguments = [self.set, opened, sealed, len(self.sealed), sk]
        yield "pke_decrypt", arguments, {(opened, sealed): [start]}

        for way, key, role, source, result in (
            ("encrypt", pk, made, message, made(self.body)),
            ("decrypt", sk, given, given(self.body), opened),
        ):
            steps = [
                (f"{way}_begin", self.set, role(self.ct), key),
                ("stream_update", result, source, length),
                (f"{way}_finish", role(self.tag)),
            ]
            yield from self.with_context(STREAM_BYTES, steps, {(result, source): [0]})

        hashed = ctypes.create_string_buffer(HASH_BYTES)
        digest = ctypes.create_string_buffer(200)
        steps = [
            ("cshake_begin", SHAKE128, given(b"name"), 4, given(b"custom"), 6),
            ("hash_absorb", message, length),
        ]
        for name, *arguments in steps:
            assert self.call(name, hashed, *map(contents, arguments)) == Status.OK
        assert self.call("hash_squeeze", hashed, digest, len(digest)) == Status.OK
        steps.append(("hash_squeeze", made(digest.raw), len(digest)))
        yield from self.with_context(HASH_BYTES, steps, {})

    def with_context(self, length, steps, working):
        context = ctypes.create_string_buffer(length)
        for name, *arguments in steps:
            before = context.raw
            assert self.call(name, context, *map(contents, arguments)) == Status.OK
            yield name, [Argument(before, context.raw, "context"), *arguments], working


def contents(argument):
    return (
        ctypes.create_string_buffer(argument.before) if isinstance(argument, Argument) else argument
    )


def offsets(inner, outer, in_place):
    """Of `inner` from the start of `outer`: around each end, the middle, and `in_place`."""
    inner_bytes, outer_bytes = len(inner.before), len(outer.before)
    marks = -inner_bytes, 0, outer_bytes - inner_bytes, outer_bytes // 2, outer_bytes
    marks += tuple(mark for mark in (in_place, -in_place) if -inner_bytes < mark < outer_bytes)
    return sorted({mark + step for mark in marks for step in (-1, 0, 1)})


def check_overlaps(run, exchange, name, arguments, working):
    """`run` takes memory and the arguments as places in it, and gives the status and the memory."""
    buffers = [argument for argument in arguments if isinstance(argument, Argument)]
    margin = max(len(buffer.before) for buffer in buffers) // 4 * 4 + 8
    slot = 3 * margin
    for outer, inner in itertools.combinations(buffers, 2):
        if outer.kind == inner.kind == "input":
            continue
        for offset in offsets(inner, outer, len(exchange.ct)):
            starts = {buffer: slot * i + margin for i, buffer in enumerate(buffers)}
            starts[inner] = starts[outer] + offset
            places = {b: slice(start, start + len(b.before)) for b, start in starts.items()}
            memory = bytearray(slot * len(buffers))
            for buffer in sorted(
                buffers, key=lambda b: ("output", "input", "context").index(b.kind)
            ):
                memory[places[buffer]] = buffer.before
            status, after = run(name, memory, [places.get(a, a) for a in arguments])

            apart = not -len(inner.before) < offset < len(outer.before)
            allowed = offset in working.get((inner, outer), ()) or -offset in working.get(
                (outer, inner), ()
            )
            case = name, buffers.index(outer), buffers.index(inner), offset
            if apart or allowed:
                assert status == Status.OK, case
                for buffer in sorted(buffers, key=lambda b: b.kind != "input"):
                    memory[places[buffer]] = buffer.after
            else:
                assert status == Status.OVERLAP, case
                if buffers[0].kind == "context":
                    memory[places[buffers[0]]] = bytes(len(buffers[0].before))
            assert after == memory, case


CCA = [
    ("2020", "R5ND_1CCA_5d"),
    ("2019", "R5ND_1PKE_5d"),
    ("sneik", "R5ND_1PKE_5d"),
    ("2018", "R5ND_1PKE"),
]


@pytest.mark.parametrize(
    ("edition", "name"),
    [*CCA, *(("2020", name) for name in ("R5ND_1CPA_5d", "R5N1_1CPA_0d", "ML-KEM-512"))],
)
def test_every_pair_of_buffers(edition, name):
    exchange = Exchange(edition, name)

    def run(name, memory, arguments):
        copy = ctypes.create_string_buffer(bytes(memory), len(memory))
        placed = (ctypes.byref(copy, a.start) if isinstance(a, slice) else a for a in arguments)
        return exchange.call(name, *placed), copy.raw

    for case in exchange.calls():
        check_overlaps(run, exchange, *case)


@pytest.mark.parametrize(
    ("profile", "edition", "name"),
    [
        ("fast", "2020", "R5ND_1CCA_5d"),
        ("fast", "2020", "R5ND_1CPA_5d"),
        ("mlkem", "2020", "ML-KEM-512"),
        *(
            pytest.param(*case, marks=pytest.mark.long)
            for case in (
                ("fast", "2020", "R5N1_1CPA_0d"),
                ("fast", "2020", "R5N1_1CCA_0d"),
                ("compact", "2020", "R5ND_1CCA_5d"),
                ("keccak", "2020", "R5ND_1CCA_5d"),
                ("fast", "2019", "R5ND_1PKE_5d"),
                ("fast", "2019", "R5ND_1KEM_5d"),
                ("sneik", "sneik", "R5ND_1PKE_5d"),
                ("sneik", "sneik", "R5ND_1KEM_5d"),
                ("fast", "2018", "R5ND_1PKE"),
                ("fast", "2018", "R5ND_1KEM"),
            )
        ),
    ],
)
def test_what_may_overlap_works_on_the_coprocessor(profile, edition, name):
    exchange = Exchange(edition, name)
    with Monitor(profile, edition=edition) as soc:
        for name, arguments, working in exchange.calls():
            for (inner, outer), allowed in working.items():
                if not {inner, outer} <= {*arguments}:
                    continue
                room = len(outer.before) - len(inner.before)
                for offset in (0, room // 2 | 1, room) if allowed is ANYWHERE else allowed:
                    soc.forget_buffers()
                    soc.call("supply", soc.put(exchange.coins), len(exchange.coins))
                    placed = {a: soc.put(a.before) for a in arguments if isinstance(a, Argument)}
                    placed[inner] = placed[outer].part(offset, len(inner.before))
                    if inner.kind == "input":
                        soc.fill(placed[inner], inner.before)
                    assert soc.call(f"r5_{name}", *(placed.get(a, a) for a in arguments)) == 0
                    for argument, buffer in placed.items():
                        if argument.kind == "output":
                            assert soc.get(buffer) == argument.after, (name, offset)


@pytest.mark.parametrize(("edition", "name"), CCA)
def test_a_failure_in_place_leaves_the_input(edition, name):
    exchange = Exchange(edition, name)
    head, tail = bytes(len(exchange.ct)), bytes(len(exchange.tag))
    space = ctypes.create_string_buffer(exchange.ct + MESSAGE + exchange.tag, len(exchange.sealed))
    body = ctypes.byref(space, len(head))
    exchange.coins = b""
    assert (
        exchange.call("pke_encrypt", exchange.set, space, body, len(MESSAGE), exchange.pk)
        == Status.RANDOM
    )
    assert space.raw == head + MESSAGE + tail

    space.raw = exchange.sealed
    decrypt = "pke_decrypt", exchange.set, body, space, len(space)
    assert exchange.call(*decrypt, flip(exchange.sk, 0)) == Status.TAG
    assert space.raw == exchange.sealed


def test_a_hardware_failure_before_the_message_leaves_it():
    exchange = Exchange(*CCA[0])
    with Monitor("fast") as soc:
        soc.call("supply", soc.put(exchange.coins), len(exchange.coins))
        space = soc.put(exchange.ct + MESSAGE + exchange.tag)
        body, cut_off_key = space.part(len(exchange.ct), len(MESSAGE)), soc.ram_end - 40
        status = soc.call("r5_pke_encrypt", exchange.set, space, body, body.length, cut_off_key)
        assert (status, soc.get(body)) == (Status.HARDWARE, MESSAGE)


def test_nists_names():
    exchange = Exchange(*CCA[0])
    user = Path(__file__).with_name("nist_user.c")
    nist = ctypes.CDLL(str(build_for_host([exchange.params], flags=["-O1"], extra_files=[user])))
    space = ctypes.create_string_buffer(exchange.sealed, 4 * len(exchange.sealed))
    before, inside, written = space.raw, ctypes.byref(space, 8), ctypes.byref(ctypes.c_ulonglong())
    length, total = ctypes.c_ulonglong(len(MESSAGE)), ctypes.c_ulonglong(len(exchange.sealed))
    for status in (
        nist.crypto_kem_keypair(space, inside),
        nist.crypto_kem_enc(space, inside, exchange.pk),
        nist.crypto_encrypt(space, written, space, length, exchange.pk),
        nist.crypto_encrypt(space, inside, MESSAGE, length, exchange.pk),
        nist.crypto_encrypt_open(space, written, space, total, exchange.sk),
        nist.crypto_encrypt_open(space, inside, exchange.sealed, total, exchange.sk),
    ):
        assert (status, space.raw) == (-Status.OVERLAP, before)
