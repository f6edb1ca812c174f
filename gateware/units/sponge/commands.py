"""The sponge's part of the command set."""

from enum import IntEnum

from ...fabric.declarations import Activity, Capability, Sink, Source
from ...fabric.encoding import Command, Operand

WORD_BITS = 16
"""The sponge is squeezed in whole words of this size."""
LANE_WORDS = 4

RAW_RATE = 25
"""A rate of all 25 lanes loads or saves Keccak's state, and never permutes it."""


class SpongeStart(IntEnum):
    """The state that SPONGE starts from."""

    ZERO = 0
    TUPLEHASH128 = 2
    TUPLEHASH256 = 3
    KEEP_ABSORBING = 4
    KEEP_SQUEEZING = 5


SPONGE = Command(
    "SPONGE",
    16,
    "sponge",
    "Starts a hash. A kept state must be at a block boundary. `rounds` and `domain` are for "
    "SNEIK, whose state is loaded or saved with `rounds` zero. With `queued_words`, that much "
    "output goes to SPONGE_QUEUE, and the next hash may start before it has been taken. An "
    "`endless` one goes there in whole blocks, until the NTT unit has enough.",
    start=SpongeStart,
    rate_lanes=5,
    rounds=4,
    domain=8,
    queued_words=Operand(6, extra_bits=6),
    endless=Operand(0, extra_bits=1),
)

FROM_SPONGE = Source(
    "SPONGE",
    2,
    "The hash's output. A field uses up one 16-bit word of it, or if it is wider an aligned pair.",
)
FROM_QUEUE = Source(
    "SPONGE_QUEUE", 6, "The words of the hashes that were started with `queued_words`, in order."
)
FROM_LANES = Source(
    "SPONGE_LANES", 8, "SPONGE_QUEUE, an aligned four words at a time, for engines that tap it."
)
TO_SPONGE = Sink("SPONGE", 0, "The hash's input. Closing it pads it and starts the output.")
HASHING = Activity("SPONGE", 1, "The sponge absorbs, squeezes or permutes.")
HAS_KECCAK = Capability("SPONGE", 0, "The sponge, on Keccak.")
HAS_SNEIK = Capability("SNEIK", 4, "The sponge, on SNEIK.")
