"""The programs that seal and unseal a whole message under AES-GCM, for any scheme.

The scheme begins each with the commands that hash the shared secret at SECRET to a key and a
nonce at KEY.
"""

from ...gateware import isa
from ...gateware.assembler import Place, Program
from ...gateware.isa import Sink, Source, Store
from ...gateware.units.aes_gcm.commands import NONCE_BYTES, ROUND_KEY_ENTRIES, GcmStep
from .backend import MessagePointer

SECRET, _IN, _OUT, _ = map(Place, MessagePointer)
KEY = Place(isa.VAULT_POINTER)
_TAG_BYTES = 16


def _start_text(program: Program, key_bytes: int) -> None:
    """Keys the cipher and rewinds the message. The next MOVE takes its count from LENGTH."""
    with program.shared():
        program.emit(isa.GCM, step=GcmStep.KEY, key_words=key_bytes // 4)
        program.read(KEY, 8)
        program.move(Source.MEMORY, Sink.GCM, key_bytes + NONCE_BYTES, 8)
        program.read(_IN, 8)
        program.write(_OUT)
        program.emit(isa.GCM, step=GcmStep.TEXT)
        program.emit(isa.COUNT, pointer=MessagePointer.LENGTH)


def seal(program: Program, key_bytes: int) -> Program:
    _start_text(program, key_bytes)
    with program.shared():
        program.move(Source.GCM, Sink.MEMORY | Sink.GCM, 1, 8, xor_memory=True)
        program.emit(isa.GCM, step=GcmStep.TAG)
        program.move(Source.GCM, Sink.MEMORY, _TAG_BYTES, 8, close=True)
    program.wipe(Store.VAULT | Store.ROUND_KEYS, ROUND_KEY_ENTRIES)
    return program


def unseal(program: Program, key_bytes: int) -> Program:
    """It checks the tag in a pass of its own, so that a wrong one writes nothing."""
    _start_text(program, key_bytes)
    with program.shared():
        program.move(Source.MEMORY, Sink.GCM, 1, 8)
        program.emit(isa.GCM, step=GcmStep.TAG)
        program.move(Source.GCM, Sink.MISMATCH, _TAG_BYTES, 8, xor_memory=True)
    program.emit(isa.VERIFY)
    _start_text(program, key_bytes)
    program.move(Source.GCM, Sink.MEMORY, 1, 8, xor_memory=True, close=True)
    program.wipe(Store.VAULT | Store.ROUND_KEYS, ROUND_KEY_ENTRIES)
    return program
