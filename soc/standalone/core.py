"""The core: the coprocessor, its programs, a buffer and the front end."""

import re
from collections.abc import Sequence

from amaranth import Module, Mux, Signal
from amaranth.lib import memory, wiring

from ...gateware.coprocessor import Coprocessor
from ...gateware.export import convert
from ...gateware.fabric.streams import has
from .framing import CORE_MODULE, CoreConfig
from .front import STREAMS, FrontEnd
from .plan import PROGRAM_BASE, Plan


def _word_memory(words: int, contents: Sequence[int] = ()) -> memory.Memory:
    # The coprocessor reads a little past what it needs. At a power of two, every address exists.
    return memory.Memory(shape=32, depth=1 << (words - 1).bit_length(), init=contents)


class Core(wiring.Component):
    """Round5 for one set, behind five streams of 32-bit words."""

    def __init__(self, config: CoreConfig) -> None:
        self._config = config
        super().__init__(STREAMS)

    def elaborate(self, platform: object) -> Module:
        m, plan = Module(), Plan(self._config)
        m.submodules.front = front = FrontEnd(self._config, plan)
        m.submodules.coprocessor = coprocessor = Coprocessor(self._config.coprocessor)
        wiring.connect(m, front.bus, coprocessor.bus)
        for outer, inner in (
            (self.pdi, front.pdi),
            (self.sdi, front.sdi),
            (self.rdi, front.rdi),
            (self.pdo, front.pdo),
            (self.sdo, front.sdo),
        ):
            wiring.connect(m, wiring.flipped(outer), inner)

        programs = _word_memory(len(plan.image.words), plan.image.words)
        buffer = _word_memory(plan.buffer_bytes // 4)
        m.submodules.programs, m.submodules.buffer = programs, buffer
        fetch, read, write = (
            programs.read_port(),
            buffer.read_port(),
            buffer.write_port(granularity=8),
        )

        # The DMA gets its answer after one cycle, from the programs' ROM or from the buffer.
        dma, from_programs = coprocessor.dma, Signal()
        m.d.sync += dma.ack.eq(dma.stb)
        m.d.sync += from_programs.eq(has(dma.adr << 2, PROGRAM_BASE))
        m.d.comb += [
            fetch.addr.eq(dma.adr),
            dma.dat_r.eq(Mux(from_programs, fetch.data, read.data)),
        ]

        # The buffer is the DMA's while a program runs, and the front end's otherwise.
        m.d.comb += [
            read.addr.eq(Mux(front.running, dma.adr, front.buffer.word_address)),
            read.en.eq(front.running | front.buffer.read),
            front.buffer.read_data.eq(read.data),
            write.addr.eq(read.addr),
            write.data.eq(Mux(front.running, dma.dat_w, front.buffer.write_data)),
            write.en.eq(Mux(dma.stb & dma.we, dma.sel, front.buffer.write.replicate(4))),
        ]
        return m


def verilog(config: CoreConfig) -> str:
    # One underscore in the ports' names, as in pdi_valid, since Verilator mangles two.
    return re.sub(rf"\b({'|'.join(STREAMS)})__", r"\1_", convert(Core(config), CORE_MODULE))
