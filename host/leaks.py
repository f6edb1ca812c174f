"""Checking that no secret changes the cycles or the addresses of a call on the simulated SoC."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from ..firmware.apps.device.protocol import Request
from ..firmware.scheme import Draw, ParameterSet
from ..sim.simulator import Simulator
from ..sim.soc.address_trace import AddressTrace, Divergence
from .device import Device
from .errors import DecryptionError, MismatchError
from .link.calls import Calls
from .results import KeyPair

T = TypeVar("T")

# How a streamed message is cut up, so that the cipher meets every case: a piece that ends inside a
# block, one that completes it and goes on through whole blocks, and one that stays within a block.
_PIECES = (slice(0, 7), slice(7, 53), slice(53, 58))
_MESSAGE_BYTES = _PIECES[-1].stop


@dataclass(frozen=True)
class Leak:
    """Two runs that an observer can tell apart."""

    runs: tuple[str, str]
    cycles: tuple[int, int]
    divergence: Divergence


@dataclass(frozen=True)
class Finding:
    """The result for one operation. `cycles` and the trace's `digest` are its first run's."""

    operation: str
    runs: int
    cycles: int
    digest: str
    leak: Leak | None


def _flipped(data: bytes, index: int) -> bytes:
    """With one bit of that byte changed."""
    altered = bytearray(data)
    altered[index] ^= 4
    return bytes(altered)


class _Check:
    """Runs the operations of one set with different secrets, and collects the `findings`."""

    def __init__(self, params: ParameterSet, device: Device, seed: str, secrets: int) -> None:
        assert isinstance(device.link, Simulator)
        self.params, self.device, self.simulator = params, device, device.link
        self.random_bytes = random.Random(f"{seed} {params.name}").randbytes
        self.names = [f"secret {number + 1}" for number in range(secrets)]
        self.shared_coins: dict[Draw, bytes] = {}
        self.findings: list[Finding] = []

    def compare(self, operation: str, runs: Mapping[str, Callable[[], T]]) -> list[T]:
        """Notes whether the runs look alike, and returns their results."""
        results, leak = [], None
        first_name = next(iter(runs))
        first: AddressTrace | None = None
        for name, run in runs.items():
            with self.simulator.tracing() as trace:
                results.append(run())
            if first is None:
                first = trace
            elif not leak and (divergence := first.divergence(trace)):
                leak = Leak((first_name, name), (first.cycles, trace.cycles), divergence)
        assert first
        self.findings.append(Finding(operation, len(runs), first.cycles, first.digest, leak))
        return results

    def expect(self, right: bool) -> None:
        """Checks the last results, since runs that all do the same wrong thing look alike too."""
        if not right:
            raise MismatchError(
                f"{self.params.name} on {self.device.profile}: "
                f"{self.findings[-1].operation} gave a wrong result"
            )

    def coins(self, draws: Sequence[Draw]) -> bytes:
        """Random bytes for one run. A public seed may show in a trace, so all runs share it."""
        for draw in draws:
            if (draw.public or draw.gives_public_seed) and draw not in self.shared_coins:
                self.shared_coins[draw] = self.random_bytes(draw.length)
        return b"".join(
            self.shared_coins.get(draw) or self.random_bytes(draw.length) for draw in draws
        )

    def with_random_part(self, data: bytes, part: slice) -> bytes:
        altered = bytearray(data)
        altered[part] = self.random_bytes(len(altered[part]))
        return bytes(altered)

    def keygen(self) -> list[KeyPair]:
        params = self.params
        runs = {
            name: partial(self.device.keygen, params, coins=self.coins(params.keygen_draws))
            for name in self.names
        }
        keys = self.compare("keygen", runs)
        self.expect(len({key.sk for key in keys}) == len(keys))
        return keys

    def kem(self, key: KeyPair, *others: KeyPair) -> None:
        params = self.params
        runs = {
            name: partial(self.device.encaps, key.pk, params, coins=self.coins(params.encaps_draws))
            for name in self.names
        }
        sent = self.compare("encaps", runs)

        ct = sent[0].ct
        inputs: dict[str, tuple[bytes, bytes]]
        inputs = {name: (key.sk, each.ct) for name, each in zip(self.names, sent, strict=True)}
        inputs |= {f"key {number}": (other.sk, ct) for number, other in enumerate(others, 2)}
        for name, part in params.secret_key_parts.items():
            inputs[f"random {name}"] = self.with_random_part(key.sk, part), ct
        offsets = {**params.ciphertext_parts, "end": -1}
        wrong = {f"altered {part}": _flipped(ct, offset) for part, offset in offsets.items()}
        wrong["random ciphertext"] = self.random_bytes(len(ct))
        inputs |= {name: (key.sk, wrong_ct) for name, wrong_ct in wrong.items()}
        runs = {name: partial(self.device.decaps, *pair, params) for name, pair in inputs.items()}
        received = [result.ss for result in self.compare("decaps", runs)]
        self.expect(received[: len(sent)] == [each.ss for each in sent])
        self.expect(sent[0].ss not in received[-len(wrong) :])

    def pke(self, key: KeyPair, other: KeyPair, *, in_pieces: bool) -> None:
        kind = "stream " if in_pieces else ""
        encrypt = partial(self.encrypt, key.pk, in_pieces=in_pieces)
        decrypt = partial(self.decrypt, in_pieces=in_pieces)
        messages = {name: self.random_bytes(_MESSAGE_BYTES) for name in self.names}
        runs = {name: partial(encrypt, message) for name, message in messages.items()}
        sealed = self.compare(f"{kind}encrypt", runs)
        runs = {n: partial(decrypt, key.sk, c) for n, c in zip(self.names, sealed, strict=True)}
        self.expect(self.compare(f"{kind}decrypt", runs) == [*messages.values()])

        # That the tag is wrong is public. Why it is wrong, and in which byte, is not.
        part, offset = next(iter(self.params.ciphertext_parts.items()))
        runs = {
            f"altered {part}": partial(decrypt, key.sk, _flipped(sealed[0], offset)),
            "altered tag": partial(decrypt, key.sk, _flipped(sealed[0], -1)),
        }
        if not in_pieces:
            runs["key 2"] = partial(decrypt, other.sk, _flipped(sealed[0], self.params.ct_bytes))
        self.expect(not any(self.compare(f"{kind}decrypt, refused", runs)))

    def encrypt(self, pk: bytes, message: bytes, *, in_pieces: bool) -> bytes:
        params, coins = self.params, self.coins(self.params.encaps_draws)
        if not in_pieces:
            return self.device.encrypt(pk, message, params, coins=coins).ciphertext

        def stream(calls: Calls) -> bytes:
            [ct] = calls(Request.ENCRYPT_BEGIN, [pk], [params.ct_bytes], coins=coins)
            body = _update(calls, message)
            return ct + body + calls(Request.ENCRYPT_FINISH, [], [params.tag_bytes])[0]

        return self.device.run_calls(params, stream)

    def decrypt(self, sk: bytes, sealed: bytes, *, in_pieces: bool) -> bytes:
        """The message, or nothing if it is refused."""
        params = self.params

        def stream(calls: Calls) -> bytes:
            calls(Request.DECRYPT_BEGIN, [sealed[: params.ct_bytes], sk])
            message = _update(calls, sealed[params.ct_bytes :])
            calls(Request.DECRYPT_FINISH, [sealed[-params.tag_bytes :]])
            return message

        try:
            if in_pieces:
                return self.device.run_calls(params, stream)
            return self.device.decrypt(sk, sealed, params).message
        except DecryptionError:
            return b""


def _update(calls: Calls, data: bytes) -> bytes:
    """Passes the message at the start of `data` through the open stream."""
    return b"".join(
        calls(Request.STREAM_UPDATE, [piece], [len(piece)], message_bytes=len(piece))[0]
        for piece in (data[part] for part in _PIECES)
    )


def find_leaks(
    params: ParameterSet, device: Device, *, seed: str, secrets: int = 2, pke: bool = True
) -> list[Finding]:
    """Runs each operation on a simulated `device` with this many secrets, which is at least 2."""
    check = _Check(params, device, seed, secrets)
    # The newest key goes first. Device still remembers making it, and so does not test it for
    # being malformed, which would add a call to one trace.
    keys = check.keygen()[::-1]
    check.kem(*keys)
    if params.can_encrypt and pke:
        check.pke(*keys[:2], in_pieces=False)
        check.pke(*keys[:2], in_pieces=True)
    return check.findings
