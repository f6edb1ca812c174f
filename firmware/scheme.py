"""What a scheme declares, and what a parameter set is.

Builds, the serial protocol and the commands work from these declarations alone. The C side of a
scheme is common/scheme.h, and schemes.py lists the schemes that there are.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar

from ..gateware.assembler import Program
from .common.backend import Operation

FIRMWARE = Path(__file__).resolve().parent

Constant: TypeAlias = "int | str | Sequence[Constant] | Mapping[Any, Constant]"
"""A value for C. A string is C text, a sequence is an array, and a mapping is a struct by its
members' names or an array by its indices."""

Constants: TypeAlias = Mapping[str, Constant]
"""The macros of one generated header, by name."""

DEFAULT_EDITION = "2020"
"""The edition of the default build. A scheme with only one version puts its sets there."""

SET_NUMBERS = range(32)
"""A device lists its sets as the bits of one word."""


@dataclass(frozen=True, kw_only=True)
class Edition:
    """Sets that one build can hold together. Sets of two editions never share a build."""

    name: str
    number: int
    """In C and on the wire."""
    default_set: str
    """A CCA set, since a CPA key is safe for one exchange only."""
    cipher: str = "aes_gcm"
    """The folder of symmetric/ whose cipher encrypts messages."""


@dataclass(frozen=True)
class Draw:
    """One request to the random source. Known answers depend on where one ends and the next begins.

    An operation's duration and addresses may depend on a `public` draw, and on the public seed that
    is derived from a secret draw with `gives_public_seed`. They depend on nothing else in a draw.
    """

    name: str
    length: int
    public: bool = False
    gives_public_seed: bool = False

    def __post_init__(self) -> None:
        # The device's random source copies two words at a time, inside the timed call.
        if self.length <= 0 or self.length % 8:
            raise ValueError(f"draw {self.name}: a multiple of 8 bytes, not {self.length}")


@dataclass(frozen=True, kw_only=True)
class ParameterSet(ABC):
    """One set of a scheme. A subclass adds the scheme's own parameters. Sizes are in bytes."""

    scheme: ClassVar[str]
    """The name of its `Scheme`."""
    edition: ClassVar[str] = DEFAULT_EDITION
    tag_bytes: ClassVar[int] = 16
    """Of the tag at the end of an encrypted message."""

    name: str
    number: int
    """In C and on the wire. No other set of the edition has it, and it never changes."""
    cca: bool
    """Whether it withstands chosen ciphertexts. If not, a key is safe for one exchange only."""
    level: int
    """NIST's security level."""
    failure_log2: int | None
    """The rate at which an honest exchange fails, or None if that is unknown."""
    oid: str | None = None
    """Its object identifier, if a standard gives its keys a file format. Such a set also has a
    `public_key_part`, and the file of its secret key holds the seed."""

    @property
    @abstractmethod
    def pk_bytes(self) -> int: ...

    @property
    @abstractmethod
    def sk_bytes(self) -> int: ...

    @property
    @abstractmethod
    def ct_bytes(self) -> int: ...

    @property
    @abstractmethod
    def ss_bytes(self) -> int: ...

    @property
    @abstractmethod
    def keygen_draws(self) -> Sequence[Draw]:
        """In the order in which key generation makes them."""

    @property
    @abstractmethod
    def encaps_draws(self) -> Sequence[Draw]:
        """The same for encapsulation, and so for encryption."""

    @property
    def seed_bytes(self) -> int:
        """Of all the random bytes of a key pair, from which it can be made again."""
        return sum(draw.length for draw in self.keygen_draws)

    @property
    @abstractmethod
    def lattice(self) -> str:
        """Its kind in a word, such as "ring". `r5soc sets` shows it, and `bench` selects by it."""

    @property
    def can_encrypt(self) -> bool:
        """Whether the calls for messages serve it."""
        return self.cca

    @property
    def ciphertext_parts(self) -> Mapping[str, int]:
        """The offset of each part that decapsulation treats in a way of its own, by name."""
        return {"start": 0}

    @property
    def secret_key_parts(self) -> Mapping[str, slice]:
        """Parts of the secret key, by name, that `leakcheck` also replaces with random bytes."""
        return {}

    @property
    def public_key_part(self) -> slice:
        """Where a secret key holds its public key. Only a set with an `oid` is asked."""
        raise NotImplementedError

    @property
    def engines(self) -> int:
        """The capability bits that its KEM programs need, or 0 if it has none."""
        return 0

    @property
    def message_engines(self) -> int:
        """The same for its programs that seal and unseal a message."""
        return 0

    @property
    def hash_engine(self) -> int:
        """The capability bit of the sponge that its plain C hashes with, or 0 if there is none."""
        return 0

    @property
    def buffer_bytes(self) -> int:
        """The RAM for the inputs and outputs of its largest KEM call."""
        return max(self.pk_bytes, self.sk_bytes) + max(self.pk_bytes, self.ct_bytes)

    @property
    def c_name(self) -> str:
        """Its member of `r5_set`, and the prefix of its size macros."""
        return self.name

    @property
    def kat_title(self) -> str:
        """What the first line of its known-answer file calls it."""
        return self.name


_Set = TypeVar("_Set", bound=ParameterSet)


class Scheme(Generic[_Set]):
    """A KEM that plugs into the library. It lives in firmware/`name`/."""

    name: ClassVar[str]
    title: ClassVar[str]
    """Its name in a sentence."""
    sets: Sequence[_Set]
    editions: ClassVar[Sequence[Edition]] = ()
    """Those that it introduces."""
    malformed_reason: ClassVar[str] = "its set makes no such bytes"
    """What it means that a key or ciphertext fails the scheme's check, for the error message."""
    malformed_secret_reason: ClassVar[str] = "its set makes no such bytes"
    """The same for a secret key that decapsulation refuses."""

    @property
    def folder(self) -> Path:
        return FIRMWARE / self.name

    def sources(self, sets: Sequence[_Set]) -> list[Path]:
        """Its C files for a build with these of its sets."""
        return sorted(self.folder.glob("*.c"))

    def constants(self, sets: Sequence[_Set]) -> Mapping[str, Constants]:
        """The headers that such a build generates for it, by file name."""
        return {}

    def programs(self, params: _Set) -> Mapping[Operation, Program]:
        """What the coprocessor runs for one of its sets. C does whatever has no program."""
        return {}
