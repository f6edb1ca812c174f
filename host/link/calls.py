"""Calls of the device's C library, each as one request."""

import struct
from collections.abc import Sequence

from ...firmware.apps.device.protocol import Reply, Request
from ...firmware.scheme import ParameterSet
from ...firmware.schemes import scheme_of
from ...firmware.status import Status
from ..errors import DecryptionError, DeviceError, Error, InputError
from .session import Session

_CALL_HEADER = struct.Struct("<BBHI")  # Set, engines, count of random bytes, message length.
_COST = struct.Struct("<II")  # Cycles, bytes of stack.

_FAILURES: dict[int, tuple[type[Error], str]] = {
    Status.SET: (DeviceError, "the device's firmware does not offer this operation for {set}"),
    Status.RANDOM: (DeviceError, "the device has no random bytes for this call"),
    Status.TAG: (
        DecryptionError,
        "cannot decrypt: wrong key or set, or an altered or cut-off file",
    ),
    Status.MALFORMED: (InputError, "the {input} is malformed: {reason}"),
    Status.HARDWARE: (DeviceError, "the coprocessor reported an error or did not finish"),
    Reply.NO_ROOM: (DeviceError, "the device's RAM is too small for this call with {set}"),
}

_TAKE_A_SECRET_KEY = (Request.DECAPS, Request.DECRYPT, Request.DECRYPT_BEGIN)


def _padded(length: int) -> int:
    """Rounds up to whole 32-bit words."""
    return length + -length % 4


class Calls:
    """The calls that make up one operation, and their cost so far."""

    def __init__(self, session: Session, params: ParameterSet, engines: int) -> None:
        self._session = session
        self._params = params
        self._engines = engines
        self._cycles = self._stack_bytes = 0

    @property
    def cost(self) -> tuple[int, int]:
        """The sum of the calls' cycles, and the most bytes of stack that one of them used."""
        return self._cycles, self._stack_bytes

    def __call__(
        self,
        request: Request,
        inputs: Sequence[bytes] = (),
        output_lengths: Sequence[int] = (),
        *,
        coins: bytes = b"",
        message_bytes: int = 0,
    ) -> list[bytes]:
        """Inputs and outputs are in the order of the C function's arguments."""
        number = self._params.number
        payload = _CALL_HEADER.pack(number, self._engines, len(coins), message_bytes) + coins
        payload += b"".join(data.ljust(_padded(len(data)), b"\0") for data in inputs)
        reply = self._session.request(request, payload)
        if reply.code != Status.OK:
            raise self._failure(request, reply.code)
        if len(reply.payload) != _COST.size + sum(map(_padded, output_lengths)):
            raise DeviceError("the device's parameter sets are not those of this r5soc")

        cycles, stack_bytes = _COST.unpack_from(reply.payload)
        self._cycles += cycles
        self._stack_bytes = max(self._stack_bytes, stack_bytes)
        outputs, offset = [], _COST.size
        for length in output_lengths:
            outputs.append(reply.payload[offset : offset + length])
            offset += _padded(length)
        return outputs

    def _failure(self, request: Request, code: int) -> Error:
        scheme = scheme_of(self._params)
        if request in _TAKE_A_SECRET_KEY:
            checked, reason = "secret key", scheme.malformed_secret_reason
        else:
            checked = "ciphertext" if request == Request.CHECK_CIPHERTEXT else "public key"
            reason = scheme.malformed_reason
        unexpected = DeviceError, f"the device refused {request.name} with {code:#x}"
        error, message = _FAILURES.get(code, unexpected)
        return error(message.format(set=self._params.name, input=checked, reason=reason))
