"""Builds command programs, and links them into one image."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from . import isa
from .isa import Sink, Source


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
    skip_first: bool


@dataclass(frozen=True)
class _Shared:
    body: tuple["_Item", ...]


_Item = int | _Loop | _Shared


class Program:
    """A list of commands, with helpers for the common sequences."""

    def __init__(self) -> None:
        self.items: list[_Item] = []

    def emit(self, command: isa.Command, **operands: int) -> None:
        self.items.append(command.encode(**operands))

    def _take_from(self, start: int) -> tuple[_Item, ...]:
        body = tuple(self.items[start:])
        del self.items[start:]
        return body

    @contextmanager
    def repeat(self, stop: int, *, skip_first: bool = False) -> Iterator[None]:
        """Runs the body for each loop index below `stop`. Loops do not nest."""
        start = len(self.items)
        yield
        body = self._take_from(start)
        if stop > 1:
            self.items.append(_Loop(body, stop, skip_first))
        elif not skip_first:
            self.items += body

    @contextmanager
    def shared(self) -> Iterator[None]:
        """Makes the body a subroutine, if the image has it more than once.

        A jump costs nothing while the mover is busy, so a body should end with a move.
        """
        start = len(self.items)
        yield
        self.items.append(_Shared(self._take_from(start)))

    def read(self, place: Place, width: int = 16) -> None:
        self.emit(isa.READ, pointer=place.pointer, offset_bits=place.bits, last_bit=width - 1)

    def write(self, place: Place, *, if_equal: bool = False) -> None:
        self.emit(isa.WRITE, pointer=place.pointer, offset_bits=place.bits, if_equal=if_equal)

    def wipe(self, stores: isa.Store, entries: int) -> None:
        self.emit(isa.WIPE, stores=stores, last_address=entries - 1)

    def move(
        self,
        source: Source,
        sinks: Sink,
        count: int,
        width: int = 16,
        *,
        close: bool = False,
        xor_memory: bool = False,
    ) -> None:
        high, last_field = divmod(count - 1, isa.VECTOR_DEPTH)
        if high:
            self.emit(isa.EXTEND, high=high)
        self.emit(
            isa.MOVE,
            source=source,
            sinks=sinks,
            last_field=last_field,
            last_bit=width - 1,
            close=close,
            xor_memory=xor_memory,
        )

    def copy(self, place: Place, sinks: Sink, length: int, *, close: bool = False) -> None:
        """Moves `length` bytes of memory."""
        words, odd = divmod(length, 2)
        self.read(place)
        self.move(Source.MEMORY, sinks, words, close=close and not odd)
        if odd:
            # A field of its own, since the byte after it may be beyond the end of memory.
            self.read(place + 2 * words, 8)
            self.move(Source.MEMORY, sinks, 1, 8, close=close)

    def absorb(self, text: bytes, *, close: bool = False) -> None:
        for start in range(0, len(text), 2):
            piece = text[start : start + 2]
            self.emit(
                isa.LITERAL,
                value=int.from_bytes(piece, "little"),
                last_bit=8 * len(piece) - 1,
                close=close and start + 2 >= len(text),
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


def link(programs: Sequence[Program]) -> Image:
    """Lays out the subroutines and then the distinct programs, each followed by END."""
    words: list[int] = []

    def lay_out(items: Sequence[_Item], subroutines: dict[_Shared, int]) -> None:
        for item in items:
            if isinstance(item, int):
                words.append(item)
            elif isinstance(item, _Loop):
                start = len(words) + item.skip_first
                again = isa.LOOP.encode(target=start, last_index=item.stop - 1)
                words.extend([again] * item.skip_first)
                lay_out(item.body, subroutines)
                words.append(again)
            elif item in subroutines:
                words.append(isa.CALL.encode(target=subroutines[item]))
            else:
                lay_out(item.body, subroutines)

    bodies = dict.fromkeys(tuple(program.items) for program in programs)
    uses = Counter(shared for body in bodies for shared in _shared_bodies(body))
    subroutines = {}
    for shared in (shared for shared, count in uses.items() if count > 1):
        subroutines[shared] = len(words)
        lay_out(shared.body, {})
        words.append(isa.RETURN.encode())

    entries = {}
    for body in bodies:
        entries[body] = len(words)
        lay_out(body, subroutines)
        words.append(isa.END.encode())
    if len(words) > 1 << isa.PROGRAM_BITS:
        raise ValueError(f"{len(words)} commands are more than a program image can hold")
    return Image(words, [entries[tuple(program.items)] for program in programs])
