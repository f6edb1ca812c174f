"""A key in memory."""

from typing import Literal, Self

from ...firmware.scheme import ParameterSet
from ...firmware.schemes import scheme_of
from ..errors import InputError, UsageError
from ..sets import Field, SetName, check_length

Kind = Literal["public", "secret"]

FIELDS: dict[Kind, Field] = {"public": "pk", "secret": "sk"}


class Key(bytes):
    """A key's bytes as in the NIST API, labelled with its kind and set.

    The length alone would not tell the set: several sets and editions have keys of one length.
    """

    kind: Kind
    params: ParameterSet
    seed: bytes | None
    """What a secret key was made from, if that is known and the set's key files hold it."""

    def __new__(
        cls, data: bytes, kind: Kind, params: ParameterSet, seed: bytes | None = None
    ) -> Self:
        key = super().__new__(cls, data)
        check_length(params, FIELDS[kind], key)
        key.kind, key.params, key.seed = kind, params, seed
        return key

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (bytes(self), self.kind, self.params, self.seed)

    def __repr__(self) -> str:
        return f"<{self.description}>"

    @property
    def set(self) -> str:
        return self.params.name

    @property
    def edition(self) -> str:
        return self.params.edition

    @property
    def description(self) -> str:
        """A scheme with only one version has no edition to name."""
        edition = f", edition {self.edition}" if scheme_of(self.params).editions else ""
        return f"{self.kind} key of {self.set}{edition}"

    def require(
        self, kind: Kind | None, set: SetName, edition: str | None = None, source: str = "this"
    ) -> None:
        """Raises unless the key is of this kind, set and edition. None matches any.

        `source` names the key in the message.
        """
        if kind not in (None, self.kind):
            raise InputError(f"{source} is a {self.kind} key, where a {kind} key is needed")
        if isinstance(set, ParameterSet):
            self.require(kind, set.name, set.edition, source)
        elif set is not None and set.lower() != self.set.lower():
            raise UsageError(f"{source} is a {self.description}, not of {set}")
        if edition not in (None, self.edition):
            raise UsageError(f"{source} is a {self.description}, not of edition {edition}")
