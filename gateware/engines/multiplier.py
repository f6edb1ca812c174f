"""The ring multiplier: a window of the cyclic correlation of an operand with a ternary secret."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, memory, stream, wiring
from amaranth.lib.wiring import In, Out

from .. import isa
from ..streams import WIPE, WORDS, commands, delayed, fired, index_shape, latched
from .lanes import LaneChain
from .operands import SCAN_CYCLES, OperandStore
from .results import ResultBuffer
from .stores import OFFSET, READ_CYCLES, column_of, read_port, secrets

# From a pass's launch until its first sum enters the chain: the offset lookup, the secret lookup,
# and a register each for the address, the column and the lane.
_ENTRY_CYCLES = 2 * READ_CYCLES + 3
# A sum that leaves the chain takes this long to come back through the memory.
_RETURN_CYCLES = 3


class Multiplier(wiring.Component):
    """Result k is the sum over j of s[j] * operand[(`first_operand` + k + j) mod period].

    For CONVOLVE, s is the secret reversed and the operand's last coefficient is zero. CORRELATE
    is that with s the secret itself, and with the last result coming out first. For GATHER, s is
    the secret, and only the results at the row offsets come out, in row order. For SCATTER, s is
    the secret spread to the row offsets. All but CONVOLVE need `offsets`.

    Each pass puts `lanes` terms of s in the chain and runs every sum through it, so a product takes
    ceil(terms / lanes) * max(results, lanes + 3) + lanes cycles and a few more, for every secret.
    The last pass waits until the previous product's results have been taken.
    """

    def __init__(self, *, lanes: int, bits: int, columns: int, offsets: bool) -> None:
        self._lanes, self._bits, self._offsets = lanes, bits, offsets
        super().__init__(
            {
                "operand_command": commands(isa.OPERAND),
                "operand": In(WORDS),
                "command": commands(isa.PRODUCT),
                "shape": In(isa.SHAPE.layout),
                "column": In(index_shape(columns)),
                "secret": Out(read_port(secrets(columns))),
                "offset": Out(read_port(OFFSET)),
                "o": Out(stream.Signature(bits)),
                "wipe": In(WIPE),
                "busy": Out(1),
                "working": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.chain = chain = LaneChain(lanes=self._lanes, bits=self._bits)
        m.submodules.operands = operands = OperandStore(bits=self._bits)
        m.submodules.results = results = ResultBuffer(bits=self._bits)
        wiring.connect(m, wiring.flipped(self.operand_command), operands.command)
        wiring.connect(m, wiring.flipped(self.operand), operands.i)
        wiring.connect(m, results.o, wiring.flipped(self.o))
        wiring.connect(m, wiring.flipped(self.wipe), results.wipe)

        m.d.comb += self.command.ready.eq(~self.busy)
        setup = latched(m, self.command)
        gathers = (setup.kind == isa.ProductKind.GATHER) & int(self._offsets)
        scatters = (setup.kind == isa.ProductKind.SCATTER) & int(self._offsets)
        correlates = (setup.kind == isa.ProductKind.CORRELATE) & int(self._offsets)
        convolves = ~gathers & ~scatters & ~correlates
        starting = delayed(m, fired(self.command))

        launch, loading, odd_pass, final_pass = Signal(), Signal(), Signal(), Signal()
        terms_left = Signal(range(-1, isa.VECTOR_DEPTH))  # less one, so that its sign says "none"
        self._schedule(m, setup, starting, terms_left, results, launch, loading, final_pass)
        with m.If(launch):
            m.d.sync += odd_pass.eq(~odd_pass)

        surplus = self._load_secret(
            m, setup, chain, starting, loading, terms_left, convolves=convolves, scatters=scatters
        )
        m.d.comb += [
            chain.active.eq(self.busy),
            chain.load.eq(delayed(m, launch, _ENTRY_CYCLES - 1)),
            chain.bus.eq(delayed(m, odd_pass, _ENTRY_CYCLES - 2)),
        ]

        # A pass's operands start where the bus of the one before stood after `lanes` cycles.
        lead = _ENTRY_CYCLES - SCAN_CYCLES
        bus = delayed(m, odd_pass, lead - 1)
        m.d.comb += [
            operands.restart.eq(delayed(m, launch, lead) << bus),
            operands.bank.eq(setup.bank),
            operands.padded.eq(convolves | correlates),
            operands.last_operand.eq(self.shape.last_operand),
            *(lane.eq(scan) for lane, scan in zip(chain.operands, operands.buses, strict=True)),
        ]
        loading_ended = delayed(m, loading) & ~loading
        at_next_origin = delayed(m, loading_ended, lead)
        with m.If(starting):
            m.d.sync += operands.origin.eq(setup.first_operand)
        with m.Elif(at_next_origin):
            m.d.sync += operands.origin.eq(Mux(bus, operands.addresses[1], operands.addresses[0]))

        final_in_chain = Signal()
        with m.If(loading_ended):
            m.d.sync += final_in_chain.eq(final_pass)
        number, is_result = self._circulate_sums(m, setup, chain, launch, final_in_chain)

        row = self.offset.data
        m.d.comb += (
            self.offset.en.eq(self.busy),
            results.hold.eq(final_pass & (gathers | correlates)),
        )
        m.d.comb += results.from_top.eq(correlates)
        with m.If(gathers):
            m.d.comb += self.offset.address.eq(number)
        stores = delayed(m, is_result, READ_CYCLES)
        place = Mux(correlates & (number == setup.last_result), isa.VECTOR_DEPTH - 1, number)
        m.d.sync += [
            results.write.en.eq(stores & (row.used | ~gathers)),
            results.write.address.eq(Mux(gathers, row.row, delayed(m, place, READ_CYCLES))),
            results.write.data.eq(delayed(m, chain.sum_out - surplus, READ_CYCLES)),
        ]
        with m.If(delayed(m, stores) & ~stores):
            m.d.sync += self.busy.eq(0), final_pass.eq(0)
        with m.If(fired(self.command)):
            m.d.sync += self.busy.eq(1)
        return m

    def _schedule(
        self,
        m: Module,
        setup: data.View,
        starting: Value,
        terms_left: Signal,
        results: ResultBuffer,
        launch: Signal,
        loading: Signal,
        final_pass: Signal,
    ) -> None:
        """Launches the passes. `loading` lasts for the `lanes` cycles after each launch."""
        age = Signal(isa.INDEX_BITS)
        chain_free, sums_free, passes_left = Signal(), Signal(), Signal()
        next_is_final = delayed(m, terms_left < self._lanes)
        due = passes_left & chain_free & sums_free
        blocked = next_is_final & ~delayed(m, results.empty)
        m.d.comb += [
            launch.eq(due & ~blocked),
            results.rewind.eq(launch & next_is_final),
            self.working.eq(self.busy & ~(due & blocked)),
        ]

        m.d.sync += age.eq(age + 1)
        with m.If(age == self._lanes):
            m.d.sync += loading.eq(0)
        with m.If(age == self._lanes + _RETURN_CYCLES - 1):
            m.d.sync += chain_free.eq(1)
        with m.If(age >= setup.last_result):
            m.d.sync += sums_free.eq(1)
        with m.If(launch):
            m.d.sync += age.eq(1), loading.eq(1), chain_free.eq(0), sums_free.eq(0)
            m.d.sync += final_pass.eq(next_is_final), passes_left.eq(~next_is_final)
        with m.If(delayed(m, starting)):
            m.d.sync += passes_left.eq(1), chain_free.eq(1), sums_free.eq(1)

    def _load_secret(
        self,
        m: Module,
        setup: data.View,
        chain: LaneChain,
        starting: Value,
        loading: Value,
        terms_left: Signal,
        *,
        convolves: Value,
        scatters: Value,
    ) -> Signal:
        """Feeds the chain its terms. Returns how many were +1: each sum is that much too large."""
        column = Signal.like(self.column)
        with m.If(fired(self.command)):
            m.d.sync += column.eq(Mux(self.command.payload.indexed, self.column, 0))

        term = Signal(isa.INDEX_BITS)
        in_range = loading & ~terms_left[-1]
        with m.If(in_range):
            m.d.sync += terms_left.eq(terms_left - 1), term.eq(term + 1)
        m.d.comb += self.offset.address.eq(term)

        row = self.offset.data
        position = delayed(m, Mux(convolves, terms_left[:-1], term), READ_CYCLES)
        m.d.comb += [
            self.secret.en.eq(delayed(m, in_range, READ_CYCLES) & (row.used | ~scatters)),
            self.secret.address.eq(Mux(scatters, row.row, position)),
            self.secret.forget.eq(setup.forget),
        ]
        present = delayed(m, self.secret.en, READ_CYCLES)
        m.d.sync += chain.trit.eq(Mux(present, column_of(m, self.secret.data, column), 0))

        surplus = Signal(range(isa.VECTOR_DEPTH + 1))
        with m.If(chain.trit.nonzero & ~chain.trit.negative):
            m.d.sync += surplus.eq(surplus + 1)
        with m.If(starting):
            last = Mux(scatters, self.shape.last_operand, self.shape.last_term)
            m.d.sync += terms_left.eq(last), term.eq(0), surplus.eq(0)
        return surplus

    def _circulate_sums(
        self, m: Module, setup: data.View, chain: LaneChain, launch: Value, final: Value
    ) -> tuple[Value, Value]:
        """Keeps the sums between passes. The last pass leaves zeros, which the next first reads.

        Returns the number of the sum that is leaving the chain, and whether it is a result.
        """
        m.submodules.sums = sums = memory.Memory(shape=self._bits, depth=isa.VECTOR_DEPTH, init=[])
        write, read = sums.write_port(), sums.read_port()
        restart = delayed(m, launch, _ENTRY_CYCLES - _RETURN_CYCLES)
        m.d.sync += read.addr.eq(Mux(restart, 0, read.addr + 1)), chain.sum_in.eq(read.data)

        number, leaving, is_final = Signal(isa.INDEX_BITS), Signal(), Signal()
        m.d.sync += number.eq(number + 1)
        with m.If(chain.loaded):
            m.d.sync += number.eq(0), leaving.eq(1), is_final.eq(final)
        with m.Elif(number == setup.last_result):
            m.d.sync += leaving.eq(0)
        m.d.comb += [
            write.en.eq(leaving | self.wipe.en),
            write.addr.eq(Mux(self.wipe.en, self.wipe.address, number)),
            write.data.eq(Mux(Cat(is_final, self.wipe.en).any(), 0, chain.sum_out)),
        ]
        return number, leaving & is_final
