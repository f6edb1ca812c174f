"""The Python API: key exchange and encryption on the simulated SoC or on a board."""

import contextlib
import math
import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from typing import Self, TypeVar

from ..boards.catalog import BAUD_RATE
from ..firmware.apps.device.protocol import MAX_REQUEST_BYTES, Request
from ..firmware.scheme import DEFAULT_EDITION, ParameterSet
from ..firmware.schemes import sets_of
from ..gateware.config import Engine
from ..sim.simulator import DEFAULT_CYCLE_LIMIT, Simulator
from ..soc.config import SocConfig
from ..soc.software.firmware import device_firmware, ram_bytes_for
from .errors import DecryptionError, DeviceError, Error, InputError, checking_usage
from .keys.key import FIELDS, Key, Kind
from .link.boot import open_session
from .link.calls import Calls
from .link.port import DEFAULT_TIMEOUT, Port
from .link.session import DeviceInfo, Link, Session
from .results import Cost, Decapsulation, Decryption, Encapsulation, Encryption, KeyPair
from .sets import SetName, check_length, default_profile, find_set, require_encryption

T = TypeVar("T")
Data = bytes | bytearray | memoryview
Progress = Callable[[int], object]

MAX_MESSAGE_BYTES = 16 * 2**20

_PIECE_BYTES = 16384
_CIPHER_BLOCK_BYTES = 16
_SMALL_FIELD_BYTES = 256  # Room for a call's headers, random bytes, padding and tag.
_CHECKED_KEYS_KEPT = 16


class Device:
    """A connection to the firmware. Threads that share it take turns, one operation each.

    A `Key` brings its set. For plain bytes it is `set`, or the edition's default set.
    `coins` replace the device's random bytes for one call; they are for tests. `progress` is
    told how many bytes of a long message are done.
    """

    def __init__(
        self, link: Link, *, timeout: float = math.inf, session: Session | None = None
    ) -> None:
        """`session` is one that is already open on `link`."""
        self.link = link
        self._lock = threading.RLock()
        self._owner_pid = os.getpid()
        self._closed = False
        self._checked_keys: deque[tuple[ParameterSet, bytes]] = deque(maxlen=_CHECKED_KEYS_KEPT)
        try:
            self._session = session or Session(link, timeout)
        except BaseException:
            link.close()
            raise
        self.profile = self.info.profile

    @classmethod
    def simulated(
        cls,
        profile: str | None = None,
        *,
        edition: str = DEFAULT_EDITION,
        cpu: str = "stock",
        lanes: int | None = None,
        ram_bytes: int | None = None,
        for_set: SetName = None,
        cycle_limit: int = DEFAULT_CYCLE_LIMIT,
    ) -> Self:
        """Without `ram_bytes` it has 128 KiB, or more if `for_set` needs it.

        Without a `profile` it is `fast`, or `mlkem` if `for_set` is a set of ML-KEM.
        """
        params = find_set(for_set, edition)
        profile = default_profile(params) if profile is None else profile
        ram_bytes = ram_bytes_for(params) if ram_bytes is None else ram_bytes
        with checking_usage():
            config = SocConfig(profile=profile, cpu=cpu, lanes=lanes, ram_bytes=ram_bytes)
        image = device_firmware(params.edition).image
        return cls(Simulator(config, image, cycle_limit=cycle_limit))

    @classmethod
    def on_port(
        cls,
        port: str,
        *,
        baud: int = BAUD_RATE,
        timeout: float = DEFAULT_TIMEOUT,
        edition: str | None = None,
    ) -> Self:
        """Uploads the device application if the board has none, or none of the `edition` given."""
        with checking_usage():
            sets_of(edition or DEFAULT_EDITION)
        link = Port(port, baud=baud, timeout=timeout)
        try:
            return cls(link, session=open_session(link, timeout, edition))
        except BaseException:
            link.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes the device. It first waits for another thread's operation to end."""
        if os.getpid() == self._owner_pid:
            with self._lock:
                self._closed = True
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
                f"this device's firmware is for edition {self.info.edition}, not {edition}. "
                f'Open it with edition="{edition}"'
            )

    def keygen(self, set: SetName = None, *, coins: Data = b"") -> KeyPair:
        """If the set's key files hold the seed, the secret key has it as `seed`."""
        params, seed = find_set(set, self.info.edition), None
        if params.oid:
            coins = _snapshot(coins) or self._draw_seed(params)
            seed = coins[: params.seed_bytes]

        def key_pair(cycles: int, stack_bytes: int, pk: bytes, sk: bytes) -> KeyPair:
            self._checked_keys.append((params, pk))
            keys = Key(pk, "public", params), Key(sk, "secret", params, seed)
            return KeyPair(cycles, stack_bytes, *keys)

        sizes = [params.pk_bytes, params.sk_bytes]
        return self._one_call(key_pair, params, Request.KEYGEN, [], sizes, coins)

    def encaps(self, pk: Data, set: SetName = None, *, coins: Data = b"") -> Encapsulation:
        """Raises InputError if the key is malformed."""
        pk = self._key(pk, "public", set)
        params = pk.params
        self._check_once(pk)
        sizes = [params.ct_bytes, params.ss_bytes]
        return self._one_call(Encapsulation, params, Request.ENCAPS, [pk], sizes, coins)

    def decaps(self, sk: Data, ct: Data, set: SetName = None) -> Decapsulation:
        """A CCA set answers an altered `ct` with an unrelated secret, not with an error.

        Raises InputError if the key is malformed.
        """
        sk, ct = self._key(sk, "secret", set), _snapshot(ct)
        params = sk.params
        check_length(params, "ct", ct)
        return self._one_call(Decapsulation, params, Request.DECAPS, [ct, sk], [params.ss_bytes])

    def check_public_key(self, pk: Data, set: SetName = None) -> Cost:
        """Raises InputError if the key is malformed."""
        pk = self._key(pk, "public", set)
        with self._exclusive():
            cost = self._one_call(Cost, pk.params, Request.CHECK_PUBLIC_KEY, [pk], [])
            self._checked_keys.append((pk.params, pk))
        return cost

    def check_ciphertext(self, ct: Data, set: SetName = None) -> Cost:
        """Raises InputError if the KEM ciphertext is malformed."""
        params, ct = find_set(set, self.info.edition), _snapshot(ct)
        check_length(params, "ct", ct)
        return self._one_call(Cost, params, Request.CHECK_CIPHERTEXT, [ct], [])

    def encrypt(
        self,
        pk: Data,
        message: Data,
        set: SetName = None,
        *,
        coins: Data = b"",
        progress: Progress | None = None,
    ) -> Encryption:
        """Raises InputError if the key is malformed."""
        pk = self._key(pk, "public", set, for_messages=True)
        params = pk.params
        length = _checked_message_bytes(memoryview(message).nbytes)
        message, coins = _snapshot(message), _snapshot(coins)
        self._check_once(pk)
        if self._fits_one_call(params, length):
            sizes = [params.ct_bytes + length + params.tag_bytes]
            inputs = [message, pk]
            return self._one_call(
                Encryption, params, Request.ENCRYPT, inputs, sizes, coins, message_bytes=length
            )

        def stream(calls: Calls) -> Encryption:
            parts = calls(Request.ENCRYPT_BEGIN, [pk], [params.ct_bytes], coins=coins)
            parts += self._pieces(calls, message, progress)
            parts += calls(Request.ENCRYPT_FINISH, [], [params.tag_bytes])
            return Encryption(*calls.cost, b"".join(parts))

        return self._run_stream(params, stream)

    def decrypt(
        self,
        sk: Data,
        ciphertext: Data,
        set: SetName = None,
        *,
        progress: Progress | None = None,
    ) -> Decryption:
        """Raises DecryptionError, and releases nothing, unless the tag is right."""
        sk = self._key(sk, "secret", set, for_messages=True)
        params, given = sk.params, memoryview(ciphertext).nbytes
        overhead = params.ct_bytes + params.tag_bytes
        if given < overhead:
            raise DecryptionError(
                f"cannot decrypt: a ciphertext of {params.name} has at least {overhead} bytes, "
                f"and this one has {given}"
            )
        length = _checked_message_bytes(given - overhead)
        ciphertext = _snapshot(ciphertext)
        if self._fits_one_call(params, length):
            inputs = [ciphertext, sk]
            return self._one_call(
                Decryption, params, Request.DECRYPT, inputs, [length], message_bytes=length
            )

        def stream(calls: Calls) -> Decryption:
            calls(Request.DECRYPT_BEGIN, [ciphertext[: params.ct_bytes], sk])
            parts = [
                *self._pieces(calls, ciphertext[params.ct_bytes : -params.tag_bytes], progress)
            ]
            calls(Request.DECRYPT_FINISH, [ciphertext[-params.tag_bytes :]])
            return Decryption(*calls.cost, b"".join(parts))

        return self._run_stream(params, stream)

    def _draw_seed(self, params: ParameterSet) -> bytes:
        """The random bytes of a key pair, from the device's generator."""
        sizes = [params.seed_bytes]
        return self.run_calls(params, lambda calls: calls(Request.DRAW_SEED, [], sizes)[0])

    def _key(self, data: Data, kind: Kind, set: SetName, *, for_messages: bool = False) -> Key:
        """`data` as a Key, checked against the kind and the set that the caller expects."""
        if isinstance(data, Key):
            data.require(kind, set, source=FIELDS[kind])
            set = data.params
        params = find_set(set, self.info.edition)
        if for_messages:
            require_encryption(params)
        return Key(_snapshot(data), kind, params)

    def _check_once(self, pk: Key) -> None:
        """Refuses a malformed key, such as one of zeros: anyone can read what is sent to it.

        The test is a call of its own, so it is not in an operation's cost. A key that this device
        has just made or passed needs none.
        """
        with self._exclusive():
            if (pk.params, pk) not in self._checked_keys:
                self.check_public_key(pk)

    @contextlib.contextmanager
    def _exclusive(self) -> Iterator[None]:
        """Gives one thread the line. Two callers on it at once would get each other's secrets."""
        if os.getpid() != self._owner_pid:
            raise DeviceError("this device belongs to the process that opened it. Open another")
        with self._lock:
            if self._closed:
                raise DeviceError("this device is closed")
            yield

    def _fits_one_call(self, params: ParameterSet, message_bytes: int) -> bool:
        needed = params.sk_bytes + params.ct_bytes + 2 * message_bytes + _SMALL_FIELD_BYTES
        return needed <= min(self.info.buffer_bytes, MAX_REQUEST_BYTES)

    def _pieces(self, calls: Calls, data: bytes, progress: Progress | None) -> Iterator[bytes]:
        """Passes `data` through the open stream, and yields what comes back for each piece."""
        room = (self.info.buffer_bytes - _SMALL_FIELD_BYTES) // 2  # For a piece and its result.
        step = min(_PIECE_BYTES, room - room % _CIPHER_BLOCK_BYTES)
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
        output_sizes: list[int],
        coins: Data = b"",
        message_bytes: int = 0,
    ) -> T:
        """Makes one request, and builds `result` from its cycles, its stack and its outputs."""
        coins = _snapshot(coins)

        def operation(calls: Calls) -> T:
            outputs = calls(request, inputs, output_sizes, coins=coins, message_bytes=message_bytes)
            return result(*calls.cost, *outputs)

        return self.run_calls(params, operation)

    def _run_stream(self, params: ParameterSet, operation: Callable[[Calls], T]) -> T:
        with self._exclusive():
            try:
                return self.run_calls(params, operation)
            except Error:  # The device has wiped the stream, or cannot be reached.
                raise
            except BaseException:  # Such as Ctrl-C. Connecting again wipes the open stream.
                with contextlib.suppress(DeviceError, OSError):
                    self._session.connect()
                raise

    def run_calls(self, params: ParameterSet, operation: Callable[[Calls], T]) -> T:
        """Runs any sequence of the C library's calls, from its start again after a line fault."""
        self.require_edition(params.edition)
        if params.name not in self.info.sets:
            raise DeviceError(self._why_not_offered(params))
        engines = SocConfig(profile=self.profile).engines
        with self._exclusive():
            return self._session.retrying(lambda: operation(Calls(self._session, params, engines)))

    def _why_not_offered(self, params: ParameterSet) -> str:
        if params.buffer_bytes + _SMALL_FIELD_BYTES <= self.info.buffer_bytes:
            return (
                f"this board's firmware is older than this r5soc, and has no {params.name}. "
                "Run `r5soc build` and `r5soc flash` once more"
            )
        return (
            f"this device has {self.info.ram_bytes // 1024} KiB of RAM, too little for "
            f"{params.name}, which runs in {ram_bytes_for(params) // 1024} KiB"
        )


def _snapshot(data: Data) -> bytes:
    """Any buffer as bytes, which stay the same if the operation has to start again."""
    return data if isinstance(data, bytes) else memoryview(data).tobytes()


def _checked_message_bytes(length: int) -> int:
    if length > MAX_MESSAGE_BYTES:
        raise InputError(f"a message may have at most {MAX_MESSAGE_BYTES // 2**20} MiB")
    return length
