"""The Python API: Round5 on the simulated SoC or on a board."""

import contextlib
import math
from collections.abc import Callable, Iterator
from typing import Self, TypeVar

from ..boards.catalog import BAUD_RATE
from ..gateware.config import Engine
from ..gateware.round5.parameters import ParameterSet
from ..sim.simulator import DEFAULT_CYCLE_LIMIT, Simulator
from ..soc.config import SocConfig
from ..soc.editions import DEFAULT_EDITION
from ..soc.firmware import device_firmware, ram_bytes_for
from .calls import Calls
from .errors import DecryptionError, DeviceError, Error, InputError, checking_usage
from .port import DEFAULT_TIMEOUT, Port
from .protocol import MAX_REQUEST_BYTES, Request
from .results import Cost, Decapsulation, Decryption, Encapsulation, Encryption, KeyPair
from .session import DeviceInfo, Link, Session
from .sets import check_length, find_set, require_cca, require_check

T = TypeVar("T")
SetName = str | ParameterSet | None
"""None stands for the default set of the device's edition."""
Progress = Callable[[int], object]

MAX_MESSAGE_BYTES = 16 * 2**20

_PIECE_BYTES = 16384
_SMALL_FIELD_BYTES = 256  # Room for a call's headers, random bytes, padding and tag.


class Device:
    """A connection to the firmware, for one thread at a time.

    `coins` replace the device's random bytes for one call; they are for tests. `progress` is
    told how many bytes of a long message are done.
    """

    def __init__(self, link: Link, *, timeout: float = math.inf) -> None:
        self.link = link
        try:
            self._session = Session(link, timeout)
        except BaseException:
            link.close()
            raise
        self.profile = self.info.profile

    @classmethod
    def simulated(
        cls,
        profile: str = "fast",
        *,
        edition: str = DEFAULT_EDITION,
        cpu: str = "stock",
        lanes: int | None = None,
        ram_bytes: int | None = None,
        for_set: SetName = None,
        cycle_limit: int = DEFAULT_CYCLE_LIMIT,
    ) -> Self:
        """Without `ram_bytes` it has 128 KiB, or more if `for_set` needs it."""
        params = find_set(for_set, edition)
        ram_bytes = ram_bytes_for(params) if ram_bytes is None else ram_bytes
        with checking_usage():
            config = SocConfig(profile=profile, cpu=cpu, lanes=lanes, ram_bytes=ram_bytes)
        image = device_firmware(params.edition).image
        return cls(Simulator(config, image, cycle_limit=cycle_limit))

    @classmethod
    def on_port(cls, port: str, *, baud: int = BAUD_RATE, timeout: float = DEFAULT_TIMEOUT) -> Self:
        return cls(Port(port, baud=baud, timeout=timeout), timeout=timeout)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.link.close()

    @property
    def info(self) -> DeviceInfo:
        return self._session.info

    @property
    def profiles(self) -> list[str]:
        """The device's own profile, and those that it gives by ignoring engines."""
        keccak = ["keccak"] if Engine.SPONGE in self.info.engines else []
        return list(dict.fromkeys([self.info.profile, *keccak, "plain"]))

    def use_profile(self, profile: str) -> None:
        if profile not in self.profiles:
            offered = ", ".join(self.profiles)
            raise DeviceError(f"this device cannot run as {profile}, only as {offered}")
        self.profile = profile

    def require_edition(self, edition: str) -> None:
        if edition != self.info.edition:
            raise DeviceError(
                f"this device's firmware is for edition {self.info.edition}, not {edition}. Give "
                f"--edition {self.info.edition}, or load a bitstream from "
                f"`r5soc build --edition {edition}`"
            )

    def keygen(self, set: SetName = None, *, coins: bytes = b"") -> KeyPair:
        params = find_set(set, self.info.edition)
        sizes = [params.pk_bytes, params.sk_bytes]
        return self._one_call(KeyPair, params, Request.KEYGEN, [], sizes, coins)

    def encaps(self, pk: bytes, set: SetName = None, *, coins: bytes = b"") -> Encapsulation:
        params = find_set(set, self.info.edition)
        check_length(params, "pk", pk)
        sizes = [params.ct_bytes, params.kappa]
        return self._one_call(Encapsulation, params, Request.ENCAPS, [pk], sizes, coins)

    def decaps(self, sk: bytes, ct: bytes, set: SetName = None) -> Decapsulation:
        """A CCA set answers an altered `ct` with an unrelated secret, not with an error."""
        params = find_set(set, self.info.edition)
        check_length(params, "sk", sk)
        check_length(params, "ct", ct)
        return self._one_call(Decapsulation, params, Request.DECAPS, [ct, sk], [params.kappa])

    def check_public_key(self, pk: bytes, set: SetName = None) -> Cost:
        """Raises InputError if the key is malformed."""
        params = find_set(set, self.info.edition)
        require_check(params)
        check_length(params, "pk", pk)
        return self._one_call(Cost, params, Request.CHECK_PUBLIC_KEY, [pk], [])

    def check_ciphertext(self, ct: bytes, set: SetName = None) -> Cost:
        """Raises InputError if the KEM ciphertext is malformed."""
        params = find_set(set, self.info.edition)
        require_check(params)
        check_length(params, "ct", ct)
        return self._one_call(Cost, params, Request.CHECK_CIPHERTEXT, [ct], [])

    def encrypt(
        self,
        pk: bytes,
        message: bytes,
        set: SetName = None,
        *,
        coins: bytes = b"",
        progress: Progress | None = None,
    ) -> Encryption:
        params = find_set(set, self.info.edition)
        require_cca(params)
        check_length(params, "pk", pk)
        length = _checked_message_bytes(len(message))
        if self._fits_one_call(params, length):
            sizes = [params.ct_bytes + length + params.tag_bytes]
            inputs = [message, pk]
            return self._one_call(Encryption, params, Request.ENCRYPT, inputs, sizes, coins, length)

        def stream(calls: Calls) -> Encryption:
            parts = calls(Request.ENCRYPT_BEGIN, [pk], [params.ct_bytes], coins=coins)
            parts += self._pieces(calls, message, progress)
            parts += calls(Request.ENCRYPT_FINISH, [], [params.tag_bytes])
            return Encryption(*calls.cost, b"".join(parts))

        return self._run_stream(params, stream)

    def decrypt(
        self,
        sk: bytes,
        ciphertext: bytes,
        set: SetName = None,
        *,
        progress: Progress | None = None,
    ) -> Decryption:
        """Raises DecryptionError, and releases nothing, unless the tag is right."""
        params = find_set(set, self.info.edition)
        require_cca(params)
        check_length(params, "sk", sk)
        overhead = params.ct_bytes + params.tag_bytes
        if len(ciphertext) < overhead:
            raise DecryptionError(
                f"cannot decrypt: a ciphertext of {params.name} has at least {overhead} bytes, "
                f"and this one has {len(ciphertext)}"
            )
        length = _checked_message_bytes(len(ciphertext) - overhead)
        if self._fits_one_call(params, length):
            inputs = [ciphertext, sk]
            return self._one_call(
                Decryption, params, Request.DECRYPT, inputs, [length], b"", length
            )

        def stream(calls: Calls) -> Decryption:
            calls(Request.DECRYPT_BEGIN, [ciphertext[: params.ct_bytes], sk])
            parts = [
                *self._pieces(calls, ciphertext[params.ct_bytes : -params.tag_bytes], progress)
            ]
            calls(Request.DECRYPT_FINISH, [ciphertext[-params.tag_bytes :]])
            return Decryption(*calls.cost, b"".join(parts))

        return self._run_stream(params, stream)

    def _fits_one_call(self, params: ParameterSet, message_bytes: int) -> bool:
        needed = params.sk_bytes + params.ct_bytes + 2 * message_bytes + _SMALL_FIELD_BYTES
        return needed <= min(self.info.buffer_bytes, MAX_REQUEST_BYTES)

    def _pieces(self, calls: Calls, data: bytes, progress: Progress | None) -> Iterator[bytes]:
        step = min(_PIECE_BYTES, (self.info.buffer_bytes - _SMALL_FIELD_BYTES) // 32 * 16)
        for start in range(0, len(data), step):
            piece = data[start : start + step]
            yield from calls(Request.STREAM_UPDATE, [piece], [len(piece)], message_bytes=len(piece))
            if progress:
                progress(start + len(piece))

    def _one_call(
        self,
        result: Callable[..., T],
        params: ParameterSet,
        request: Request,
        inputs: list[bytes],
        sizes: list[int],
        coins: bytes = b"",
        message_bytes: int = 0,
    ) -> T:
        def operation(calls: Calls) -> T:
            outputs = calls(request, inputs, sizes, coins=coins, message_bytes=message_bytes)
            return result(*calls.cost, *outputs)

        return self.run_calls(params, operation)

    def _run_stream(self, params: ParameterSet, operation: Callable[[Calls], T]) -> T:
        try:
            return self.run_calls(params, operation)
        except Error:  # The device has wiped the stream, or cannot be reached.
            raise
        except BaseException:
            with contextlib.suppress(DeviceError):
                self._session.connect()
            raise

    def run_calls(self, params: ParameterSet, operation: Callable[[Calls], T]) -> T:
        """Runs any sequence of the C library's calls, from its start again after a line fault."""
        self.require_edition(params.edition)
        if params.name not in self.info.sets:
            raise DeviceError(
                f"this device has {self.info.ram_bytes // 1024} KiB of RAM, too little for "
                f"{params.name}, which runs in {ram_bytes_for(params) // 1024} KiB"
            )
        engines = SocConfig(profile=self.profile).engines
        return self._session.retrying(lambda: operation(Calls(self._session, params, engines)))


def _checked_message_bytes(length: int) -> int:
    if length > MAX_MESSAGE_BYTES:
        raise InputError(f"a message may have at most {MAX_MESSAGE_BYTES // 2**20} MiB")
    return length
