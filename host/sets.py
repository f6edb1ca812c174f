"""Finding parameter sets by name, and checking what they are given against them."""

import difflib
from typing import Literal

from ..firmware.scheme import DEFAULT_EDITION, ParameterSet
from ..firmware.schemes import EDITIONS, default_set, set_named, sets_of
from ..gateware.config import PROFILES, Engine
from ..soc.config import SocConfig
from .errors import InputError, UsageError, checking_usage

DEFAULT_SET = default_set().name

SetName = str | ParameterSet | None
"""None stands for the set of the key, or else for the default set of the edition."""

Field = Literal["pk", "sk", "ct"]

_FIELD_NAMES: dict[Field, str] = {"pk": "public key", "sk": "secret key", "ct": "ciphertext"}
_SPONGES = Engine.SPONGE | Engine.SNEIK


def find_set(name: SetName, edition: str = DEFAULT_EDITION) -> ParameterSet:
    """The edition's set of that name, in any letter case, or its default set."""
    if isinstance(name, ParameterSet):
        return name
    with checking_usage():
        if name is None:
            return default_set(edition)
        params = set_named(name, edition)
    if params is None:
        raise _unknown_set_error(name, edition)
    return params


def _unknown_set_error(name: str, edition: str) -> UsageError:
    if others := [other for other in EDITIONS if set_named(name, other)]:
        choices = " or ".join(f"--edition {other}" for other in others)
        return UsageError(f"edition {edition} has no set {name!r}. It goes with {choices}")
    names = {params.name.lower(): params.name for params in sets_of(edition)}
    matches = difflib.get_close_matches(name.lower(), names, cutoff=0)
    nearest = ", ".join(names[match] for match in matches)
    command = "r5soc sets" if edition == DEFAULT_EDITION else f"r5soc sets --edition {edition}"
    return UsageError(f"no set {name!r}. The nearest are {nearest}; `{command}` lists all")


def require_encryption(params: ParameterSet) -> None:
    if params.can_encrypt:
        return
    if params.cca:
        reason = "it is for key exchange only"
    else:
        reason = "a CPA key is safe for one exchange only, since altered ciphertexts can reveal it"
    raise UsageError(
        f"{params.name} cannot encrypt or decrypt: {reason}. Use a CCA set, such as "
        f"{default_set(params.edition).name}"
    )


def profiles_for(params: ParameterSet) -> list[str]:
    """Every profile but those with another sponge or another scheme's multiplier."""
    foreign = _SPONGES & ~params.hash_engine if params.hash_engine else 0
    foreign |= Engine.RING if params.engines & Engine.NTT else Engine.NTT
    return [name for name in PROFILES if not SocConfig(profile=name).engines & foreign]


def default_profile(*sets: ParameterSet) -> str:
    """What the simulator takes for these sets, unless it is told otherwise."""
    return "mlkem" if all(params.engines & Engine.NTT for params in sets) else "fast"


def field_bytes(params: ParameterSet, field: Field) -> int:
    return getattr(params, f"{field}_bytes")


def check_length(params: ParameterSet, field: Field, data: bytes, source: str = "") -> None:
    """Refuses data of the wrong length, saying what it might be. `source` names its file."""
    expected = field_bytes(params, field)
    if len(data) == expected:
        return
    sets = sets_of(params.edition)
    fits = [
        f"a {description} of {' or '.join(names)}"
        for other, description in _FIELD_NAMES.items()
        if (names := [p.name for p in sets if field_bytes(p, other) == len(data)])
    ]
    raise InputError(
        f"{source or field} has {len(data)} bytes, but a {_FIELD_NAMES[field]} of {params.name} "
        f"has {expected}. That length fits {', or '.join(fits) or 'no set'}"
    )
