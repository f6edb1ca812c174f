"""The outputs that a benchmarked call must have, from the library's build for this computer."""

from dataclasses import dataclass

from ...firmware.scheme import ParameterSet
from ...firmware.schemes import edition_of, sets_of
from ..kat.answers import draw_coins
from ..native import NativeLibrary

MESSAGE = bytes(range(32))


@dataclass(frozen=True)
class Exchange:
    """One exchange and its random bytes. `sealed` is MESSAGE encrypted, if the set can encrypt."""

    keygen_coins: bytes
    encaps_coins: bytes
    pk: bytes
    sk: bytes
    ct: bytes
    ss: bytes
    sealed: bytes


def expected_exchanges(sets: list[ParameterSet], seed: bytes) -> dict[str, Exchange]:
    library = NativeLibrary(sets_of(edition_of(sets)))
    return {params.name: _exchange(library, params, seed) for params in sets}


def _exchange(library: NativeLibrary, params: ParameterSet, seed: bytes) -> Exchange:
    keygen_coins, encaps_coins = draw_coins(params, seed)
    pk, sk = library.keygen(params, keygen_coins)
    ct, ss = library.encaps(params, pk, encaps_coins)
    sealed = library.encrypt(params, pk, MESSAGE, encaps_coins) if params.can_encrypt else b""
    return Exchange(keygen_coins, encaps_coins, pk, sk, ct, ss, sealed)
