"""A whole message under HPKE, after its shared secret is known."""

from ....gateware import isa
from ....gateware.assembler import Program
from ....gateware.isa import Sink, Source
from ....gateware.units.aes_gcm.commands import NONCE_BYTES
from ...common import messages
from ..parameters import HPKE_AFTER_ID, HPKE_BEFORE_ID, HPKE_BEFORE_SECRET, SEED_BYTES, MlKemSet
from .hashing import SHAKE256_LANES, SHAKE_SUFFIX

_KEY_BYTES = 32


def _derive_key(params: MlKemSet) -> Program:
    program = Program()
    with program.shared():
        program.emit(isa.SPONGE, rate_lanes=SHAKE256_LANES)
        program.absorb(HPKE_BEFORE_SECRET)
        program.copy(messages.SECRET, Sink.SPONGE, SEED_BYTES)
        program.absorb(HPKE_BEFORE_ID)
    program.absorb(bytes([params.hpke_id]))
    with program.shared():
        program.absorb(HPKE_AFTER_ID + SHAKE_SUFFIX, close=True)
        program.write(messages.KEY)
        program.move(Source.SPONGE, Sink.MEMORY, (_KEY_BYTES + NONCE_BYTES) // 2, close=True)
    return program


def seal(params: MlKemSet) -> Program:
    return messages.seal(_derive_key(params), _KEY_BYTES)


def unseal(params: MlKemSet) -> Program:
    return messages.unseal(_derive_key(params), _KEY_BYTES)
