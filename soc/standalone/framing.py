"""What the core is built with, and what passes on its streams."""

from dataclasses import dataclass
from enum import IntEnum

from ...firmware.round5.parameters import Round5Set
from ...firmware.scheme import ParameterSet
from ...gateware.config import Config
from ...gateware.units.aes_gcm.unit import AesGcmUnit
from ...gateware.units.sponge.unit import SpongeUnit
from ...gateware.units.ternary.unit import TernaryUnit

CORE_MODULE = "r5_core"

LENGTH_BITS = 24

DEFAULT_LANES = 128
DEFAULT_MESSAGE_BYTES = 1024
MAX_MESSAGE_BYTES = 16384


class Operation(IntEnum):
    KEYGEN = 1
    ENCAPS = 2
    DECAPS = 3
    ENCRYPT = 4
    DECRYPT = 5


class Outcome(IntEnum):
    OK = 0
    UNKNOWN_COMMAND = 1
    WRONG_LENGTH = 2
    WRONG_TAG = 3
    FAULT = 4


@dataclass(frozen=True, kw_only=True)
class Inputs:
    """The bytes that an operation takes on `pdi` and on `sdi`, and which of them adds a message.

    `secret` is None if it does not use `sdi` at all, not even for a header.
    """

    public: int = 0
    secret: int | None = None
    public_message: bool = False
    secret_message: bool = False


def supported_set(params: ParameterSet) -> Round5Set:
    """Returns `params`, or refuses a set that the core cannot be built for."""
    if not isinstance(params, Round5Set) or not params.ring or params.edition != "2020":
        raise ValueError(f"the core takes the ring sets of 2020 only, and {params.name} is not one")
    return params


@dataclass(frozen=True, kw_only=True)
class CoreConfig:
    params: Round5Set
    lanes: int = DEFAULT_LANES
    aes_gcm: bool = False
    max_message_bytes: int = DEFAULT_MESSAGE_BYTES

    def __post_init__(self) -> None:
        name = supported_set(self.params).name
        if self.aes_gcm and not self.params.cca:
            raise ValueError(f"{name} is a CPA set, which cannot encrypt: leave out AES-GCM")
        if not 0 <= self.max_message_bytes <= MAX_MESSAGE_BYTES:
            raise ValueError(
                f"the message limit must be from 0 to {MAX_MESSAGE_BYTES} bytes, "
                f"not {self.max_message_bytes}"
            )
        self._ternary_unit()  # It refuses a bad lane count.

    def _ternary_unit(self) -> TernaryUnit:
        return TernaryUnit(lanes=self.lanes, lane_bits=self.params.q_bits)

    @property
    def coprocessor(self) -> Config:
        units = [SpongeUnit(slices=32), self._ternary_unit()]
        if self.aes_gcm:
            units.append(AesGcmUnit())
        return Config(units=units, bus_bits=32, pipelined_dma=True)

    @property
    def message_bytes(self) -> int:
        return self.max_message_bytes if self.aes_gcm else 0

    @property
    def operations(self) -> dict[Operation, Inputs]:
        params = self.params
        operations = {
            Operation.KEYGEN: Inputs(),
            Operation.ENCAPS: Inputs(public=params.pk_bytes),
            Operation.DECAPS: Inputs(public=params.ct_bytes, secret=params.sk_bytes),
        }
        if self.aes_gcm:
            operations[Operation.ENCRYPT] = Inputs(
                public=params.pk_bytes, secret=0, secret_message=True
            )
            operations[Operation.DECRYPT] = Inputs(
                public=params.ct_bytes + params.tag_bytes,
                secret=params.sk_bytes,
                public_message=True,
            )
        return operations


def header(code: int, length: int) -> int:
    """The word before each string: an `Operation` or an `Outcome`, and its length in bytes."""
    return code << LENGTH_BITS | length
