"""The C library's build for this computer, for the little that the host computes by itself."""

import ctypes
import io
import threading
from collections.abc import Sequence

from ..firmware.scheme import ParameterSet
from ..firmware.status import Status
from ..soc.library import build_for_host
from .errors import Error

_RandomSource = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)

_ONE_CALL_AT_A_TIME = threading.Lock()  # The library has one random source.


class MalformedKeyError(Error):
    """The library found that a key fails its scheme's check."""


class NativeLibrary:
    """A build with these sets. Inputs must have the right lengths, since C reads them as given."""

    def __init__(self, sets: Sequence[ParameterSet]) -> None:
        self._library = ctypes.CDLL(str(build_for_host(sets)))

    def keygen(self, params: ParameterSet, seed: bytes) -> list[bytes]:
        """Returns pk and sk."""
        sizes = params.pk_bytes, params.sk_bytes
        return self._call("r5_kem_keypair_from_seed", params, sizes, [seed, len(seed)])

    def encaps(self, params: ParameterSet, pk: bytes, coins: bytes) -> list[bytes]:
        """Returns ct and ss."""
        return self._call("r5_kem_encaps", params, [params.ct_bytes, params.ss_bytes], [pk], coins)

    def decaps(self, params: ParameterSet, sk: bytes, ct: bytes) -> bytes:
        return self._call("r5_kem_decaps", params, [params.ss_bytes], [ct, sk])[0]

    def encrypt(self, params: ParameterSet, pk: bytes, message: bytes, coins: bytes) -> bytes:
        size = params.ct_bytes + len(message) + params.tag_bytes
        return self._call("r5_pke_encrypt", params, [size], [message, len(message), pk], coins)[0]

    def _call(
        self,
        name: str,
        params: ParameterSet,
        output_sizes: Sequence[int],
        inputs: Sequence[bytes | int],
        coins: bytes = b"",
    ) -> list[bytes]:
        stream = io.BytesIO(coins)

        @_RandomSource
        def source(_: int, out: int, length: int) -> int:
            drawn = stream.read(length)
            ctypes.memmove(out, drawn, len(drawn))
            return len(drawn) != length

        outputs = [ctypes.create_string_buffer(size) for size in output_sizes]
        arguments = [ctypes.c_size_t(each) if isinstance(each, int) else each for each in inputs]
        with _ONE_CALL_AT_A_TIME:
            self._library.r5_set_random_source(source, None)
            try:
                status = Status(self._library[name](params.number, *outputs, *arguments))
            finally:
                self._library.r5_set_random_source(None, None)
        if status != Status.OK:
            error = MalformedKeyError if status == Status.MALFORMED else Error
            raise error(f"{name} failed on this computer with {status.c_name}")
        return [output.raw for output in outputs]
