"""The NTT unit's part of the command set."""

from enum import IntEnum

from ...fabric.declarations import Activity, Capability, Declaration, Sink, Source, Store
from ...fabric.encoding import Command

Q = 3329
COEFFICIENT_BITS = 12
COEFFICIENTS = 256
"""Of a polynomial."""
FIELDS = COEFFICIENTS // 2
"""A polynomial passes the mover two coefficients at a time."""
ROW_COEFFICIENTS = 8
"""The unit works on this many at once."""
ROWS = COEFFICIENTS // ROW_COEFFICIENTS

BLOCK_LANES = 21
"""The rate of SHAKE128, from which the matrix is drawn."""

REGISTERS = 16
ENTRIES_PER_REGISTER = ROWS // 2
"""How much of its store a WIPE must clear for each register, from register 0 on."""
NOISE_ENTRIES, DECODED_ENTRIES, MATRIX_ENTRIES = 4 * ROWS, 8 * ROWS, 16 * ROWS


class Distribution(IntEnum):
    """What DRAW makes of the sponge's output."""

    UNIFORM = 0  # SampleNTT, from an endless SHAKE128
    BINOMIAL_2 = 2  # SamplePolyCBD, from 64 queued words
    BINOMIAL_3 = 3  # the same from 96


class Supply(IntEnum):
    """The buffer from which MULTIPLY takes its next polynomial."""

    ZERO = 0
    MATRIX = 1  # drawn as UNIFORM
    NOISE = 2  # drawn as BINOMIAL
    DECODED = 3  # moved to POLYNOMIAL


class Factor(IntEnum):
    """What MULTIPLY multiplies by."""

    ONE = 0
    ONE_128TH = 1
    MINUS_ONE_128TH = 2
    REGISTER = 3


_REGISTER_BITS = (REGISTERS - 1).bit_length()

DRAW = Command(
    "DRAW",
    36,
    "ntt_sampler",
    "Samples a polynomial from SPONGE_LANES into its buffer, in the background.",
    distribution=Distribution,
)
TRANSFORM = Command(
    "TRANSFORM",
    37,
    "ntt",
    "Puts the NTT of register `source` in register `target`, and spoils `source`. The `inverse` "
    "leaves out the division by 128.",
    source=_REGISTER_BITS,
    target=_REGISTER_BITS,
    inverse=1,
)
MULTIPLY = Command(
    "MULTIPLY",
    38,
    "ntt",
    "Multiplies a polynomial from `supply` by a constant, or by register `source` as NTTs. The "
    "product replaces register `target`, or with `accumulate` is added to it; of two registers, "
    "one must be odd and one even. With `output_bits`, the result also goes to POLYNOMIAL.",
    source=_REGISTER_BITS,
    target=_REGISTER_BITS,
    supply=Supply,
    factor=Factor,
    accumulate=1,
    output_bits=COEFFICIENT_BITS.bit_length(),
)

FROM_POLYNOMIAL = Source(
    "POLYNOMIAL", 7, "Two coefficients a field, compressed to `output_bits` if that is below 12."
)
FROM_UNREDUCED = Source(
    "UNREDUCED", 9, f"Whether POLYNOMIAL has been given a coefficient of {Q} or more."
)
TO_POLYNOMIAL = Sink(
    "POLYNOMIAL", 7, "Two coefficients a field. They are decompressed if narrower than 12 bits."
)

REGISTER_STORE = Store(
    "POLYNOMIALS", 7, f"The NTT unit's registers, in {ENTRIES_PER_REGISTER} entries each."
)
NOISE_STORE = Store("NOISE", 8, f"The buffer of drawn noise, in {NOISE_ENTRIES} entries.")
DECODED_STORE = Store("DECODED", 9, f"The buffer of POLYNOMIAL, in {DECODED_ENTRIES} entries.")

TRANSFORMING = Activity("NTT", 7, "A polynomial is being transformed or multiplied.")
DRAWING = Activity("NTT_SAMPLER", 8, "A polynomial is being drawn.")

DECLARATION = Declaration(
    commands=[DRAW, TRANSFORM, MULTIPLY],
    sources=[FROM_POLYNOMIAL, FROM_UNREDUCED],
    sinks=[TO_POLYNOMIAL],
    stores=[REGISTER_STORE, NOISE_STORE, DECODED_STORE],
    activities=[TRANSFORMING, DRAWING],
    capabilities=[Capability("NTT", 5, "FIPS 203's transforms, samplers and compression.")],
)
