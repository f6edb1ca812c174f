"""The data encapsulation (DEM) of r5_cca_pke (section 2.4.6): a whole message under AES-GCM."""

from ....gateware.assembler import Program
from ....gateware.units.aes_gcm.commands import NONCE_BYTES
from ...common import messages
from ..parameters import Round5Set
from .edition_hashes import hashes_of


def _derive_key(params: Round5Set) -> Program:
    program = Program()
    hashes = hashes_of(program, params)
    hashes.begin("HR5DEM", messages.SECRET)
    hashes.finish(messages.KEY, params.kappa + NONCE_BYTES)
    return program


def seal(params: Round5Set) -> Program:
    """What algorithm 11 does after encapsulating."""
    return messages.seal(_derive_key(params), params.kappa)


def unseal(params: Round5Set) -> Program:
    """What algorithm 12 does after decapsulating."""
    return messages.unseal(_derive_key(params), params.kappa)
