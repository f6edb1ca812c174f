"""The commands for ML-KEM's hashes (section 4.1), and for the polynomials drawn from them."""

from ....gateware import isa
from ....gateware.assembler import Place, Program
from ....gateware.isa import Sink, Source
from ....gateware.units.ntt.commands import BLOCK_LANES, COEFFICIENTS, Distribution
from ....gateware.units.sponge.commands import WORD_BITS
from ..parameters import SEED_BYTES

SHA3_SUFFIX, SHAKE_SUFFIX = b"\x06", b"\x1f"
G_LANES, H_LANES, SHAKE256_LANES = 9, 17, 17
"""The rates. J and PRF are SHAKE256."""

WIDE = 32
"""The width of a field. The NTT unit is always on a bus that carries it."""
SEED_FIELDS = 8 * SEED_BYTES // WIDE


def copy_seed(program: Program, place: Place, sinks: int, *, close: bool = False) -> None:
    program.read(place, WIDE)
    with program.shared():
        program.move(Source.MEMORY, sinks, SEED_FIELDS, WIDE, close=close)


def begin(program: Program, rate_lanes: int, seed: Place, **output: int) -> None:
    """Starts a hash whose input begins with 32 bytes from memory."""
    with program.shared():
        program.read(seed, WIDE)
        program.emit(isa.SPONGE, rate_lanes=rate_lanes, **output)
        program.move(Source.MEMORY, Sink.SPONGE, SEED_FIELDS, WIDE)


def take_seeds(program: Program, place: Place, count: int = 1) -> None:
    """Writes the next 32 bytes of a hash, `count` times."""
    program.write(place)
    with program.shared():
        program.move(Source.SPONGE, Sink.MEMORY, count * SEED_FIELDS, WIDE, close=True)


def _close_with_loop_index(program: Program) -> None:
    index_and_suffix = {"index": isa.LoopIndex.INNER, "value": SHAKE_SUFFIX[0] << 8}
    program.emit(isa.LITERAL, last_bit=15, close=True, **index_and_suffix)


def draw_noise(program: Program, seed: Place, eta: int, nonce: int | None = None) -> None:
    """SamplePolyCBD of PRF(seed, nonce). With no nonce, that is the loop's index."""
    begin(program, SHAKE256_LANES, seed, queued_words=2 * eta * COEFFICIENTS // WORD_BITS)
    if nonce is None:
        _close_with_loop_index(program)
    else:
        program.absorb(bytes([nonce]) + SHAKE_SUFFIX, close=True)
    program.emit(isa.DRAW, distribution=Distribution(eta))


def draw_matrix_column(program: Program, rho: Place, column: int, k: int) -> None:
    """SampleNTT for each entry of that column of A."""
    with program.repeat(k):
        begin(program, BLOCK_LANES, rho, endless=True)
        program.absorb(bytes([column]))
        _close_with_loop_index(program)
        program.emit(isa.DRAW, distribution=Distribution.UNIFORM)


def draw_matrix_entry(program: Program, rho: Place, row: int, column: int) -> None:
    """SampleNTT for that entry of A."""
    begin(program, BLOCK_LANES, rho, endless=True)
    program.absorb(bytes([column, row]) + SHAKE_SUFFIX, close=True)
    program.emit(isa.DRAW, distribution=Distribution.UNIFORM)
