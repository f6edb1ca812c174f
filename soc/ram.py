"""Main memory: one block RAM with a port for the CPU and a port for the coprocessor's DMA."""

import struct

from litex.gen import LiteXModule
from litex.soc.interconnect import wishbone
from migen import Cat, Memory, Mux, Signal
from migen.fhdl.specials import READ_FIRST

_LINE_BITS = 3  # A burst reads one aligned cache line of eight words.


class Ram(LiteXModule):
    """`bus` has the timing of LiteX's bursting SRAM: two cycles a word, or nine for a cache line.

    `size` is a power of two. `contents` are the initial bytes.
    """

    autocsr_exclude = frozenset({"memory"})

    def __init__(self, *, origin: int, size: int, contents: bytes = b"") -> None:
        self._origin = origin
        words = struct.unpack(f"<{size // 4}I", contents.ljust(size, b"\0")) if contents else None
        self.memory = Memory(32, size // 4, init=words, name="main_ram")
        # The CPU leaves a buffer alone while the DMA has it, so Yosys need not resolve collisions.
        self.memory.attr = {("no_rw_check", 1)}

        self.bus = bus = wishbone.Interface(bursting=True)
        request = bus.cyc & bus.stb
        bursting = bus.cti == wishbone.CTI_BURST_INCREMENTING
        # While one word of a burst is acknowledged, the RAM already reads the next.
        word_in_line, next_word = Signal(_LINE_BITS), Signal(_LINE_BITS)
        self.comb += word_in_line.eq(Mux(bus.ack, next_word, bus.adr[:_LINE_BITS]))
        self.sync += next_word.eq(word_in_line + bursting)
        self.sync += bus.ack.eq(request & (~bus.ack | bursting))
        # Writing in the cycle of the acknowledgement keeps the address decoder off the enables.
        written_bytes = Signal(4)
        self.sync += written_bytes.eq(Mux(request & bus.we & ~bus.ack, bus.sel, 0))
        self._add_port(bus, Cat(word_in_line, bus.adr[_LINE_BITS:]), written_bytes)

    def serve_dma(self, dma: wishbone.Interface) -> None:
        """Gives the second port to a pipelined `dma`: a word a cycle, and `err` outside the RAM."""
        bits = (self.memory.depth - 1).bit_length()
        inside = dma.adr[bits:] == self._origin >> (bits + 2)
        self.sync += [dma.ack.eq(dma.stb & inside), dma.err.eq(dma.stb & ~inside)]
        self._add_port(dma, dma.adr, Mux(dma.stb & inside & dma.we, dma.sel, 0))

    def _add_port(self, bus: wishbone.Interface, address: object, written_bytes: object) -> None:
        port = self.memory.get_port(write_capable=True, we_granularity=8, mode=READ_FIRST)
        self.specials += port
        self.comb += [
            port.adr.eq(address),
            port.dat_w.eq(bus.dat_w),
            port.we.eq(written_bytes),
            bus.dat_r.eq(port.dat_r),
        ]
