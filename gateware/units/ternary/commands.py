"""The ternary unit's part of the command set."""

from enum import IntEnum

from ...fabric.commands import SCATTER
from ...fabric.declarations import Activity, Capability, Declaration, Sink, Source, Store
from ...fabric.encoding import Command, Operand

INDEX_BITS = 11
VECTOR_DEPTH = 1 << INDEX_BITS
COLUMNS = 8
"""How many secret vectors a unit with `matrix` holds at once."""
MOST_QUEUED_RESULTS = 1536
"""A product with no more results than this can finish while those of the last are being taken."""

CANDIDATE_BITS = 16
"""Of each word that the sampler draws."""
RECIPROCAL_SHIFT = 24

MESSAGE_BITS = 256
PARITY_REGISTERS = 10
STRIDED_REGISTERS = 6
SETTING_BITS = 6
SETTINGS_PER_COMMAND = 4
FIRST_STRIDE = 12
"""The number of the XEF setting that holds the first register's stride."""


class Pace(IntEnum):
    """How many words each SAMPLE of a secret takes."""

    FIXED = 0  # as many as it says, for one secret
    CHAINED = 1  # as many as it says, going on to the next column whenever one is complete
    EXACT = 2  # just enough for one secret, so the duration shows how many that was


class ProductKind(IntEnum):
    """How PRODUCT pairs the secret with the operand."""

    CONVOLVE = 0
    CORRELATE = 1
    GATHER = 2
    SCATTER = 3


class Addend(IntEnum):
    """What the codec adds to each result. With MEMORY it negates the result first."""

    NONE = 0
    CODEWORD = 1
    MEMORY = 2


class CodewordMode(IntEnum):
    """Which way the codeword store's bits flow."""

    LOAD = 0
    ENCODE = 2
    CORRECT = 3


class DotOrder(IntEnum):
    """How the matrix that meets the secrets is laid out."""

    ROWS = 0
    COLUMNS = 1
    SPREAD = 2


def reciprocal(length: int) -> int:
    """SAMPLER's operand for secrets of this length. The division is exact for lengths from 256."""
    divisor = (1 << CANDIDATE_BITS) // length
    return -(-(1 << RECIPROCAL_SHIFT) // divisor)


SHAPE = Command(
    "SHAPE",
    20,
    "multiplier",
    "Sets the length of secrets and the period of operands.",
    last_term=INDEX_BITS,
    last_operand=INDEX_BITS,
)
SAMPLER = Command(
    "SAMPLER",
    21,
    "sampler",
    "Sets the sampler's pace, and the divisor that turns a word into a position: `reciprocal` is "
    f"2^{RECIPROCAL_SHIFT} over the divisor, rounded up.",
    reciprocal=20,
    pace=Pace,
    last_column=3,
)
SAMPLE = Command(
    "SAMPLE",
    22,
    "sampler",
    "Draws a secret from the sponge, or with `offsets` the row offsets of a matrix. With `indexed` "
    "the loop index chooses the secret's column. With `queued` it reads SPONGE_QUEUE, before any "
    "OPERAND does.",
    last_word=INDEX_BITS,
    last_accepted=INDEX_BITS,
    offsets=1,
    indexed=1,
    queued=1,
)
OPERAND = Command(
    "OPERAND",
    23,
    "multiplier",
    "Starts filling one of the two operand banks. It takes `queued_words` from SPONGE_QUEUE in the "
    "background, and a PRODUCT need not wait for the last of them.",
    bank=1,
    queued_words=INDEX_BITS + 1,
)
PRODUCT = Command(
    "PRODUCT",
    24,
    "multiplier",
    "Multiplies an operand by the secret. `forget` clears the secret once it has been read.",
    first_operand=Operand(INDEX_BITS - 1, extra_bits=1),
    last_result=INDEX_BITS,
    kind=ProductKind,
    bank=1,
    forget=1,
    indexed=1,
)
CODEC = Command(
    "CODEC",
    25,
    "codec",
    "Sets the codec to give (result + `offset` + (addend << `up`)) >> `down`. `reduce` subtracts "
    "the first result from the others. `dots` takes the dot products in place of the multiplier's.",
    offset=12,
    up=4,
    down=4,
    addend=Addend,
    reduce=1,
    dots=1,
)
XEF = Command(
    "XEF",
    26,
    "codeword",
    "Gives four six-bit settings. Settings 0 to 9 are each register's last bit, or zero for none; "
    "12 to 17 are the steps that `strided` takes after every 32nd message bit.",
    settings=SETTING_BITS * SETTINGS_PER_COMMAND,
    group=Operand(2, extra_bits=1),
)
CODEWORD = Command(
    "CODEWORD",
    27,
    "codeword",
    "Rewinds the codeword store and sets its direction.",
    mode=CodewordMode,
    last_message_byte=5,
    last_symbol_bit=2,
    last_in_group=4,
    errors=3,
    strided=1,
)
DOTS = Command(
    "DOTS",
    28,
    "dots",
    "Starts summing dot products, or with `drain` handing them to the codec.",
    last_inner=INDEX_BITS,
    order=DotOrder,
    drain=1,
    forget=1,
)

FROM_CODEC = Source("CODEC", 3, "The results of a product, as the last CODEC said to treat them.")
FROM_CODEWORD = Source("CODEWORD", 4, "The symbols of an encoded or corrected message.")
TO_OPERAND = Sink(
    "OPERAND",
    2,
    "The coefficients of the bank that the last OPERAND named. Paired ones begin at an even "
    "place, and count only modulo 2 to the power of their width.",
)
TO_CODEWORD = Sink("CODEWORD", 3, "The symbols of a message, and then of its parity.")
TO_DOTS = Sink("DOTS", 4, "The elements of a matrix.")

SECRET_STORE = Store("SECRET", 1, "The secret vectors.")
OFFSET_STORE = Store("OFFSETS", 2, "The row offsets of a matrix.")
CODEWORD_STORE = Store("CODEWORD", 3, f"The message and its parity, in {MESSAGE_BITS} entries.")
DOT_STORE = Store("DOTS", 4, "The sums of the dot products.")
SUM_STORE = Store("SUMS", 5, "The multiplier's partial sums and results.")

SAMPLING = Activity("SAMPLER", 2, "The sampler is drawing.")
MULTIPLYING = Activity("MULTIPLIER", 3, "The multiplier is at work, and not waiting.")
CODING = Activity("CODEC", 4, "A field moves from the codec or the codeword store.")

FOR_RINGS = Declaration(
    commands=[SHAPE, SAMPLER, SAMPLE, OPERAND, PRODUCT, CODEC, XEF, CODEWORD],
    sources=[FROM_CODEC, FROM_CODEWORD],
    sinks=[TO_OPERAND, TO_CODEWORD],
    stores=[SECRET_STORE, CODEWORD_STORE, SUM_STORE],
    activities=[SAMPLING, MULTIPLYING, CODING],
    capabilities=[Capability("RING", 1, "The sampler, the multiplier and the codec.")],
)
FOR_MATRICES = Declaration(
    commands=[SCATTER, DOTS],
    sinks=[TO_DOTS],
    stores=[OFFSET_STORE, DOT_STORE],
    capabilities=[Capability("MATRIX", 2, "Dot products, row offsets and every kind of product.")],
)
