"""The fabric's own part of the command set."""

from enum import IntEnum

from .declarations import Activity, Declaration, Sink, Source, Store
from .encoding import EXTEND_OPCODE, OPERAND_BITS, Command, Operand

PROGRAM_BITS = 14
"""Of a command's number, which counts words from the start of the program image."""
LOOP_BITS = 8
LOOP_DEPTH = 2
COUNT_BITS = 23
STORE_ADDRESS_BITS = 11
LITERAL_BITS = 16
PAIRED_BITS = 16
"""The widest field that can be `paired`."""

POINTERS = 8
PROGRAM_POINTER = 0
VAULT_POINTER = POINTERS
"""Selects the vault, a small memory for secrets that only programs can reach."""
VAULT_WORDS = 32


class LoopIndex(IntEnum):
    """Which loop's index LITERAL puts in its lower byte."""

    NONE = 0
    INNER = 1  # of the innermost running loop
    OUTER = 2  # of the loop around that one


FROM_ZERO = Source("ZERO", 0, "Zeros, without end.")
FROM_MEMORY = Source("MEMORY", 1, "Memory or the vault, from where the last READ said.")
TO_MEMORY = Sink("MEMORY", 1, "Memory or the vault, from where the last WRITE said.")
TO_MISMATCH = Sink("MISMATCH", 5, "Remembers until END whether any field had a bit set.")
VAULT = Store("VAULT", 0, f"The vault, of {VAULT_WORDS} words.")
RUNNING = Activity("RUNNING", 0, "A program is running.")
TRANSFER = Activity("TRANSFER", 5, "A field moves, from a source that has no line of its own.")

_PLACE = {"offset_bits": 18, "pointer": 4}
_LAST_BIT = Operand(4, extra_bits=2)
_PAIRED = Operand(0, extra_bits=1)

END = Command("END", 1, "sequencer", "Waits for every engine, resets their registers and stops.")
CALL = Command(
    "CALL", 2, "sequencer", "Jumps to a subroutine. Calls do not nest.", target=PROGRAM_BITS
)
RETURN = Command("RETURN", 3, "sequencer", "Continues after the last CALL.")
LOOP = Command(
    "LOOP",
    4,
    "sequencer",
    "Increments the loop index and jumps, unless the index is `last_index`. Then the loop is over, "
    "and the index returns to what NEST saved, or to zero.",
    target=PROGRAM_BITS,
    last_index=LOOP_BITS,
)
NEST = Command(
    "NEST", 5, "sequencer", "Saves the loop index and zeroes it, before a loop within a loop."
)
EXTEND = Command(
    "EXTEND",
    EXTEND_OPCODE,
    "sequencer",
    "Gives the next command the upper bits of its operands. The assembler adds it where needed.",
    high=OPERAND_BITS,
)
ADVANCE = Command("ADVANCE", 7, "sequencer", "Adds to a pointer other than the vault's.", **_PLACE)
READ = Command(
    "READ",
    8,
    "reader",
    "Starts reading fields of the given width. It is `paired` if the MOVE that takes them is.",
    **_PLACE,
    last_bit=_LAST_BIT,
    paired=_PAIRED,
)
WRITE = Command(
    "WRITE",
    9,
    "writer",
    "Starts writing. With `if_equal`, the vault ignores the data once MISMATCH has seen a one.",
    **_PLACE,
    if_equal=1,
)
SCATTER = Command(
    "SCATTER",
    10,
    "writer",
    "Until the next WRITE, ORs each field into memory `stride_bits` after the one before.",
    stride_bits=12,
)
"""It is costly, so the fabric has it only if a unit lists it among its own commands."""
MOVE = Command(
    "MOVE",
    11,
    "mover",
    "Streams fields from a source to sinks, XORed with memory if asked. `close` marks the last "
    "field as the end of its string: for MEMORY alone if that is a sink, and else for every sink. "
    "`paired` lets a 32-bit bus move two fields a cycle: an even number of them, from MEMORY, to "
    "sinks that take a string of bits or say that they take pairs.",
    last_field=Operand(11, extra_bits=COUNT_BITS - 11),
    last_bit=_LAST_BIT,
    close=1,
    source=Operand(3, extra_bits=1, kind=Source),
    sinks=Operand(6, extra_bits=Sink.room - 6, kind=Sink),
    xor_memory=1,
    paired=_PAIRED,
)
LITERAL = Command(
    "LITERAL",
    12,
    "mover",
    "Moves one constant field to the sink whose bit has the number `sink`.",
    value=LITERAL_BITS,
    last_bit=4,
    close=1,
    index=LoopIndex,
    sink=Operand(3, extra_bits=1),
)
COUNT = Command(
    "COUNT",
    13,
    "mover",
    f"Makes the next MOVE take as many fields as a pointer's value, from none to 2^{COUNT_BITS}.",
    **_PLACE,
)
VERIFY = Command(
    "VERIFY",
    14,
    "comparator",
    "Aborts with REJECTED if MISMATCH has seen a one, which makes that public.",
)
WIPE = Command(
    "WIPE",
    15,
    "wiper",
    "Clears memories in the background.",
    last_address=STORE_ADDRESS_BITS,
    stores=Operand(Store.room - 1, extra_bits=1, kind=Store),
)

FABRIC = Declaration(
    commands=(
        *(END, CALL, RETURN, LOOP, NEST, EXTEND, ADVANCE),
        *(READ, WRITE, MOVE, LITERAL, COUNT, VERIFY, WIPE),
    ),
    sources=(FROM_ZERO, FROM_MEMORY),
    sinks=(TO_MEMORY, TO_MISMATCH),
    stores=(VAULT,),
    activities=(RUNNING, TRANSFER),
    constants={"POINTERS": POINTERS, "VAULT_POINTER": VAULT_POINTER},
)
