"""Whether the parts of a secret key belong together, for the sets with standard key files."""

import os

from ...firmware.scheme import ParameterSet
from ...firmware.schemes import scheme_of
from ..errors import InputError
from ..native import MalformedKeyError, NativeLibrary
from .key import Key


def _library_for(params: ParameterSet) -> NativeLibrary:
    return NativeLibrary(scheme_of(params).sets)


def inconsistent(source: str, cause: str) -> InputError:
    return InputError(f"{source} holds an inconsistent secret key: {cause}")


def key_from_seed(params: ParameterSet, seed: bytes) -> Key:
    _, sk = _library_for(params).keygen(params, seed)
    return Key(sk, "secret", params, seed)


def require_consistent(sk: Key, source: str) -> None:
    """For a key that came without its seed: it must open what is sent to the public key in it."""
    params, library = sk.params, _library_for(sk.params)
    scheme = scheme_of(params)
    coins = os.urandom(sum(draw.length for draw in params.encaps_draws))
    try:
        ct, ss = library.encaps(params, sk[params.public_key_part], coins)
    except MalformedKeyError:
        raise inconsistent(source, f"in its public key, {scheme.malformed_reason}") from None
    try:
        received = library.decaps(params, sk, ct)
    except MalformedKeyError:
        raise inconsistent(source, scheme.malformed_secret_reason) from None
    if received != ss:
        raise inconsistent(source, "it does not belong to the public key that it holds")
