"""Builds programs for the coprocessor, and links them into one image."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise

from .fabric import commands
from .fabric.encoding import OPERAND_BITS, Command
from .units.sponge.commands import TO_SPONGE

FIELD_BITS = 16
"""The width of a field unless a program says otherwise. Every bus can carry it."""


@dataclass(frozen=True)
class Place:
    """An address: a pointer's number and a distance from it. Adding an integer adds bytes."""

    pointer: int
    bits: int = 0

    def __add__(self, count: int) -> "Place":
        return Place(self.pointer, self.bits + 8 * count)


@dataclass(frozen=True)
class _Loop:
    body: tuple["_Item", ...]
    stop: int
    start: int


@dataclass(frozen=True)
class _Shared:
    body: tuple["_Item", ...]


_Item = int | _Loop | _Shared


class Program:
    """A list of commands, with helpers for the common sequences."""

    def __init__(self) -> None:
        self.items: list[_Item] = []
        self._open_loops = 0

    def emit(self, command: Command, **operands: int) -> None:
        self.items += command.encode(**operands)

    def _take_from(self, start: int) -> tuple[_Item, ...]:
        body = tuple(self.items[start:])
        del self.items[start:]
        return body

    @contextmanager
    def repeat(self, stop: int, *, start: int = 0) -> Iterator[None]:
        """Runs the body for each loop index from `start`, which is small, to below `stop`.

        Loops nest two deep, and the loop index is that of the innermost.
        """
        if not 0 <= stop <= 1 << commands.LOOP_BITS:
            raise ValueError(f"a loop repeats up to {1 << commands.LOOP_BITS} times, not {stop}")
        if self._open_loops == commands.LOOP_DEPTH:
            raise ValueError(f"loops nest only {commands.LOOP_DEPTH} deep")
        is_nested, first_item = self._open_loops > 0, len(self.items)
        self._open_loops += 1
        try:
            yield
        finally:
            self._open_loops -= 1
        body = self._take_from(first_item)
        if stop <= start:
            return
        if is_nested:
            self.emit(commands.NEST)
        if stop == 1 and not is_nested:
            self.items += body  # Outside any loop the index is already 0.
        else:
            self.items.append(_Loop(body, stop, start))

    @contextmanager
    def shared(self) -> Iterator[None]:
        """Makes the body a subroutine, if that makes the image smaller.

        A jump costs nothing while the mover is busy, so a body should end with a move.
        """
        start = len(self.items)
        yield
        self.items.append(_Shared(self._take_from(start)))

    def read(self, place: Place, width: int = FIELD_BITS, *, paired: bool = False) -> None:
        self.emit(
            commands.READ,
            pointer=place.pointer,
            offset_bits=place.bits,
            last_bit=width - 1,
            paired=paired,
        )

    def write(self, place: Place, *, if_equal: bool = False) -> None:
        self.emit(commands.WRITE, pointer=place.pointer, offset_bits=place.bits, if_equal=if_equal)

    def wipe(self, stores: int, entries: int) -> None:
        self.emit(commands.WIPE, stores=stores, last_address=entries - 1)

    def move(
        self,
        source: int,
        sinks: int,
        count: int,
        width: int = FIELD_BITS,
        *,
        close: bool = False,
        xor_memory: bool = False,
        paired: bool = False,
    ) -> None:
        """Moves `count` fields of `width` bits."""
        if count == 0 and not close:
            return
        if count < 1:
            raise ValueError(f"cannot move {count} fields: only a field can close a string")
        self.emit(
            commands.MOVE,
            source=source,
            sinks=sinks,
            last_field=count - 1,
            last_bit=width - 1,
            close=close,
            xor_memory=xor_memory,
            paired=paired,
        )

    def copy(
        self,
        place: Place,
        sinks: int,
        length: int,
        *,
        close: bool = False,
        width: int = FIELD_BITS,
        paired: bool = False,
    ) -> None:
        """Moves `length` bytes of memory, in fields of `width` bits."""
        step = 2 if paired else 1
        whole_steps, bits_left = divmod(8 * length, step * width)
        if whole_steps or not bits_left:
            self.read(place, width, paired=paired)
            is_all = close and not bits_left
            self.move(
                commands.FROM_MEMORY, sinks, step * whole_steps, width, close=is_all, paired=paired
            )
        if bits_left:
            # Narrower fields, since whole ones might reach beyond the end of memory.
            rest = Place(place.pointer, place.bits + 8 * length - bits_left)
            self.read(rest, bits_left // step)
            self.move(commands.FROM_MEMORY, sinks, step, bits_left // step, close=close)

    def absorb(self, text: bytes, *, close: bool = False) -> None:
        """Gives the sponge these constant bytes."""
        if close and not text:
            raise ValueError("closing a hash needs at least its suffix byte")
        piece_bytes = commands.LITERAL_BITS // 8
        for start in range(0, len(text), piece_bytes):
            piece = text[start : start + piece_bytes]
            self.emit(
                commands.LITERAL,
                sink=TO_SPONGE.number,
                value=int.from_bytes(piece, "little"),
                last_bit=8 * len(piece) - 1,
                close=close and start + piece_bytes >= len(text),
            )


@dataclass(frozen=True)
class Image:
    """Linked programs. `entries` has each one's first command number."""

    words: list[int]
    entries: list[int]


def _shared_bodies(items: Sequence[_Item]) -> Iterator[_Shared]:
    for item in items:
        if isinstance(item, _Shared):
            yield item
        elif isinstance(item, _Loop):
            yield from _shared_bodies(item.body)


def _length(items: Sequence[_Item]) -> int:
    """In words, with nothing shared and about right for a loop."""
    return sum(1 if isinstance(item, int) else _length(item.body) for item in items)


def _saves_words(shared: _Shared, uses: int) -> bool:
    """A subroutine costs a RETURN, and a CALL for each use."""
    return (uses - 1) * _length(shared.body) > uses + 1


def link(programs: Sequence[Program]) -> Image:
    """Lays out the subroutines and then the distinct programs, each followed by END."""
    words: list[int] = []

    def add(command: Command, **operands: int) -> None:
        if len(words) >= 1 << commands.PROGRAM_BITS:
            raise ValueError(f"an image holds at most {1 << commands.PROGRAM_BITS:,} commands")
        words.extend(command.encode(**operands))

    def lay_out(items: Sequence[_Item], subroutines: dict[_Shared, int]) -> None:
        for item in items:
            if isinstance(item, int):
                words.append(item)
            elif isinstance(item, _Loop):
                for _ in range(item.start):  # A LOOP to the next command only skips an index.
                    add(commands.LOOP, target=len(words) + 1, last_index=item.stop - 1)
                body_start = len(words)
                lay_out(item.body, subroutines)
                add(commands.LOOP, target=body_start, last_index=item.stop - 1)
            elif item in subroutines:
                add(commands.CALL, target=subroutines[item])
            else:
                lay_out(item.body, subroutines)

    bodies = dict.fromkeys(tuple(program.items) for program in programs)
    uses = Counter(shared for body in bodies for shared in _shared_bodies(body))
    subroutines = {}
    for shared in (shared for shared, count in uses.items() if _saves_words(shared, count)):
        subroutines[shared] = len(words)
        lay_out(shared.body, {})  # Calls do not nest, so what it shares in turn is copied in.
        add(commands.RETURN)

    entries = {}
    for body in bodies:
        entries[body] = len(words)
        lay_out(body, subroutines)
        add(commands.END)

    opcodes = (word >> OPERAND_BITS for word in words)
    if (commands.EXTEND.opcode, commands.EXTEND.opcode) in pairwise(opcodes):
        raise ValueError("two EXTENDs in a row: give the next command its whole operands instead")
    return Image(words, [entries[tuple(program.items)] for program in programs])
