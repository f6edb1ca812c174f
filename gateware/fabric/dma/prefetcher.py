"""Reads consecutive words of memory ahead of their use."""

from amaranth import Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from ..parts.queue import Queue
from .port import MEMORY_BITS, PLACE, READ_ACCESS


class Prefetcher(wiring.Component):
    """Gives the words from `place` on, up to one a cycle, and reads up to `ahead` beyond them.

    `restart` drops all of those and takes a new place. A bus error only ends the stream and sets
    `failed`, so one beyond the words that are wanted does no harm.
    """

    def __init__(self, *, ahead: int) -> None:
        self._ahead = ahead
        super().__init__(
            {
                "restart": In(1),
                "place": In(PLACE),
                "access": Out(READ_ACCESS),
                "o": Out(stream.Signature(MEMORY_BITS)),
                "failed": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, access = Module(), self.access
        m.submodules.queue = queue = Queue(MEMORY_BITS, capacity=self._ahead)
        wiring.connect(m, queue.o, wiring.flipped(self.o))
        reading = Signal()
        m.d.comb += [
            access.request.eq(reading & queue.has_room),
            access.cancel.eq(self.restart),
            queue.flush.eq(self.restart),
            queue.push.eq(access.done & reading & ~self.restart),
            queue.entry.eq(access.read_data),
        ]
        with m.If(access.taken):
            m.d.sync += access.word.eq(access.word + 1)
        with m.If(access.failed):
            m.d.sync += reading.eq(0), self.failed.eq(1)
        with m.If(self.restart):
            m.d.sync += access.word.eq(self.place.word), access.vault.eq(self.place.vault)
            m.d.sync += reading.eq(1), self.failed.eq(0)
        return m
