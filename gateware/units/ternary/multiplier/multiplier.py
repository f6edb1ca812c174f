"""The ring multiplier: a window of the cyclic correlation of an operand with a ternary secret."""

from typing import NamedTuple

from amaranth import Array, Const, EnableInserter, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from ....fabric.streams import (
    SWEEP,
    StreamRegister,
    bundle,
    command_port,
    delayed,
    fired,
    join,
    latched,
    operand_layout,
)
from ..commands import (
    INDEX_BITS,
    MOST_QUEUED_RESULTS,
    OPERAND,
    PRODUCT,
    SHAPE,
    VECTOR_DEPTH,
    ProductKind,
)
from ..stores import OFFSET, READ_CYCLES, column_number, column_of, read_port, secret_entry
from .geometry import LONGEST_CHAIN, Geometry
from .lanes import LaneChain
from .operands import OperandBus, OperandFiller, coefficients
from .origins import Origins
from .results import ResultBuffer
from .schedule import Scheduler
from .sums import SumStore, second_share

_IN_ORDER = ProductKind.CONVOLVE, ProductKind.SCATTER
"""The kinds whose results are made in the order in which they come out."""
_MOST_DRAINING_RESULTS = LONGEST_CHAIN + 64


class _Stages(NamedTuple):
    """The scheduler's slot, as it is in each stage."""

    find_secret: data.View
    pick_column: data.View
    load_lane: data.View
    in_chain: data.View


class Multiplier(wiring.Component):
    """Result k is the sum over j of s[j] * operand[(`first_operand` + k + j) mod period].

    For CONVOLVE, s is the secret reversed and the operand's last coefficient is zero. CORRELATE
    is that with s the secret itself, and with the last result coming out first. For GATHER, s is
    the secret, and only the results at the row offsets come out, in row order. For SCATTER, s is
    the secret spread to the row offsets. All but CONVOLVE need `matrix`.

    Each pass puts a term of s in every lane and runs every sum through the chains. So with L lanes
    in chains of C, a product takes ceil(terms / L) * max(results, C + 3) + C cycles and a few more,
    for every secret. The last pass waits until the result buffer has room. For GATHER that needs it
    empty, unless the matrix `has_few_rows`: at most MOST_QUEUED_RESULTS.

    One command can wait, for as long as it `awaits_secret` or behind the product that is under way.
    It enters the chains while that one drains, and all this time the multiplier is `crowded`. A
    product may also begin while its operand is still coming from the queue. Whenever it catches up,
    `runs` falls and all its stages stand still, as the stores must too.

    The `second_` ports are the second chain's way into a `CopiedStore` and a `PairedStore`.
    The scheduler's slots, one for each lane of a chain, go through these stages:

        cycle       0         2             4             5           7
        stage       find_row  find_secret   pick_column   load_lane   in_chain
        each slot   ask for   ask for the   the secret    it goes to  its lane adds to
                    its row   secret        arrives       its lane    the first sum
        first slot            restart the   restart the               the first sum and
                              operands      sums                      operand are at lane 0
        last slot                           note where the            the first sum is at
                                            next pass begins          the last lane
    """

    def __init__(self, geometry: Geometry, *, bits: int, matrix: bool) -> None:
        self._geometry, self._matrix = geometry, matrix
        self._scheduler = Scheduler(geometry)
        self._origins = Origins(geometry)
        self._chains = [LaneChain(geometry, bits=bits) for _ in range(geometry.chains)]
        self._filler = OperandFiller(bits=bits)
        self._buses = [[OperandBus(bits=bits) for _ in chain.operands] for chain in self._chains]
        self._sums = SumStore(bits=bits, chains=geometry.chains)
        self._results = ResultBuffer(bits=bits)
        entry = secret_entry(matrix=matrix)
        super().__init__(
            {
                "operand_command": command_port(OPERAND),
                "operand": In(coefficients(bits)),
                "queued_operand": In(stream.Signature(bits)),
                "command": command_port(PRODUCT),
                "shape": In(operand_layout(SHAPE)),
                "column": In(column_number(entry)),
                "has_few_rows": In(1),
                "awaits_secret": In(1),
                "secret": Out(read_port(entry)),
                "offset": Out(read_port(OFFSET)),
                "second_address": Out(INDEX_BITS),
                "second_secret": In(entry),
                "second_offset": In(OFFSET),
                "o": Out(stream.Signature(bits)),
                "wipe": In(SWEEP),
                "runs": Out(1, init=1),
                "filling": Out(1),
                "crowded": Out(1),
                "busy": Out(1),
                "working": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        # `m` has all that stands still together. The lanes and the buses see to that themselves.
        outer, m = Module(), Module()
        outer.submodules.stages = EnableInserter(self.runs)(m)
        m.submodules.scheduler = scheduler = self._scheduler
        m.submodules.origins, m.submodules.sums = self._origins, self._sums

        outer.submodules.waiting_command = register = StreamRegister(operand_layout(PRODUCT))
        join(outer, self.command, register.i)
        command, setup = register.o, latched(m, register.o)
        kind = setup.kind if self._matrix else Const(ProductKind.CONVOLVE)
        is_scatter = kind == ProductKind.SCATTER
        m.d.comb += [
            scheduler.start.eq(fired(command)),
            scheduler.last_term.eq(Mux(is_scatter, self.shape.last_operand, self.shape.last_term)),
            scheduler.last_result.eq(setup.last_result),
            scheduler.may_share.eq(~is_scatter),  # A `PairedStore` gives only whole passes.
        ]

        find_secret = delayed(m, scheduler.slot, READ_CYCLES, name="find_secret")
        pick_column = delayed(m, find_secret, READ_CYCLES, name="pick_column")
        load_lane = delayed(m, pick_column, name="load_lane")
        stages = _Stages(
            find_secret, pick_column, load_lane, delayed(m, load_lane, 2, name="in_chain")
        )

        self._fill_operands(outer, command)
        self._scan_operands(outer, setup, kind, stages)
        trits = self._fetch_secrets(m, kind, self._column_of(outer, command))
        forgetting = self._forget(m, setup.forget & find_secret.in_final_pass & find_secret.is_last)
        self._load_chains(outer, trits, load_lane)
        results = self._collect_sums(m, setup, trits, stages)
        finishes = self._store_results(outer, m, setup, kind, results)

        # Of the unfinished products, the later is `entering` and the earlier `draining`.
        entering, draining = Signal(), Signal()
        with m.If(fired(command)):
            m.d.sync += entering.eq(1), draining.eq(entering & ~finishes)
        with m.Elif(finishes):
            m.d.sync += entering.eq(draining), draining.eq(0)
        next_kind = command.payload.kind if self._matrix else kind
        may_follow = kind.matches(*_IN_ORDER) & next_kind.matches(*_IN_ORDER) & ~setup.forget
        has_room = Mux(entering, may_follow & ~draining, ~forgetting)
        is_active = entering | ~scheduler.idle
        outer.d.comb += [
            command.ready.eq(self.runs & scheduler.idle & has_room & ~self.awaits_secret),
            self.crowded.eq(command.valid | draining),
            self.working.eq(self.runs & ((is_active & ~scheduler.waiting) | forgetting)),
            *(chain.active.eq(is_active) for chain in self._chains),
        ]
        reads_stores = fired(command) | is_active | forgetting
        outer.d.sync += self.secret.en.eq(reads_stores), self.offset.en.eq(reads_stores)
        outer.d.sync += self.busy.eq(self.command.valid | command.valid | reads_stores)
        self._make_room(outer, setup, kind, entering=entering, draining=draining)
        return outer

    def _column_of(self, m: Module, command: stream.Interface) -> Value:
        """The secret's column for the product that is entering."""
        waiting, entering = Signal.like(self.column), Signal.like(self.column)
        with m.If(fired(self.command)):
            m.d.sync += waiting.eq(Mux(self.command.payload.indexed, self.column, 0))
        with m.If(fired(command)):
            m.d.sync += entering.eq(waiting)
        return entering

    def _fetch_secrets(self, m: Module, kind: Value, column: Value) -> list[data.View]:
        """Each chain's own secret coefficient for the slot in stage load_lane, or zero for none."""
        scheduler, is_scatter = self._scheduler, kind == ProductKind.SCATTER
        ports = [
            (self.offset.data, self.secret.address, self.secret.data),
            (self.second_offset, self.second_address, self.second_secret),
        ]
        trits = []
        for chain, (row, address, entry) in enumerate(ports[: len(self._chains)]):
            ahead = chain * self._geometry.chain_lanes
            number, terms_after = scheduler.term + ahead, scheduler.terms_after - ahead
            position = Mux(kind == ProductKind.CONVOLVE, terms_after, number)[:INDEX_BITS]
            borrows_terms = scheduler.slot.is_shared & (chain > 0)
            exists = scheduler.loading & (terms_after >= 0) & ~borrows_terms
            term = bundle(m, "term", exists=exists, position=position)
            term = delayed(m, term, READ_CYCLES, name="term_with_row")
            m.d.comb += address.eq(Mux(is_scatter, row.row, term.position))

            has_arrived = delayed(m, term.exists & (row.used | ~is_scatter), READ_CYCLES)
            arriving = column_of(m, entry, column)
            trits.append(Signal.like(arriving, name=f"trit{chain}"))
            m.d.sync += trits[-1].eq(Mux(has_arrived, arriving, 0))
        return trits

    def _forget(self, m: Module, starts: Value) -> Value:
        """Clears the secret while the final pass drains. Returns whether it is doing so."""
        forgetting, position = Signal(), Signal(INDEX_BITS)
        m.d.sync += position.eq(Mux(forgetting, position + 1, 0))
        m.d.sync += forgetting.eq(starts | (forgetting & (position != self.shape.last_term)))
        with m.If(forgetting):
            m.d.comb += self.secret.forget.eq(1), self.secret.address.eq(position)
        return forgetting

    def _fill_operands(self, m: Module, command: stream.Interface) -> None:
        """Also stops the product whenever it is about to overtake its operand."""
        m.submodules.filler = filler = self._filler
        wiring.connect(m, wiring.flipped(self.operand_command), filler.command)
        wiring.connect(m, wiring.flipped(self.operand), filler.i)
        wiring.connect(m, wiring.flipped(self.queued_operand), filler.queued)
        m.d.comb += self.filling.eq(filler.busy)

        is_arriving = self._scheduler.is_arriving
        is_same_bank = Mux(fired(command), command.payload.bank == filler.bank, is_arriving)
        m.d.sync += is_arriving.eq(filler.busy & is_same_bank)
        will_stop = delayed(m, is_arriving & (self._origins.reach >= filler.filled))
        m.d.sync += self.runs.eq(~will_stop)
        m.d.comb += [chain.will_stop.eq(will_stop) for chain in self._chains]

    def _scan_operands(self, m: Module, setup: data.View, kind: Value, stages: _Stages) -> None:
        origins, restart, noted = self._origins, stages.find_secret, stages.pick_column
        for number, (chain, buses) in enumerate(zip(self._chains, self._buses, strict=True)):
            for side, bus in enumerate(buses):
                m.submodules[f"chain{number}_bus{side}"] = bus
                m.d.comb += [
                    bus.write.eq(self._filler.write),
                    bus.runs.eq(self.runs),
                    bus.restart.eq(restart.is_first & (restart.bus == side)),
                    bus.origin.eq(origins.origins[number]),
                    bus.bank.eq(setup.bank),
                    bus.padded.eq(kind.matches(ProductKind.CONVOLVE, ProductKind.CORRELATE)),
                    bus.last_operand.eq(self.shape.last_operand),
                    chain.operands[side].eq(bus.coefficient),
                ]

        # The next pass begins where the bus of the last chain with terms of its own is just now.
        first, last = (
            Array(bus.address for bus in buses)[noted.bus]
            for buses in (self._buses[0], self._buses[-1])
        )
        shared_distance, is_shared = second_share(setup.last_result), self._scheduler.slot.is_shared
        m.d.comb += [
            origins.start.eq(self._scheduler.start),
            origins.first_operand.eq(setup.first_operand),
            origins.last_operand.eq(self.shape.last_operand),
            origins.first_distance.eq(Mux(is_shared, shared_distance, self._geometry.chain_lanes)),
            origins.moves_on.eq(noted.is_last),
            origins.next_origin.eq(Mux(noted.is_shared, first, last)),
            self._scheduler.has_origins.eq(origins.are_ready),
        ]

    def _load_chains(self, m: Module, trits: list[data.View], slot: data.View) -> None:
        for number, (chain, trit) in enumerate(zip(self._chains, trits, strict=True)):
            m.submodules[f"chain{number}"] = chain
            m.d.comb += [
                chain.load.eq(slot.is_first),
                chain.term.trit.eq(Mux(slot.is_shared, trits[0], trit)),
                chain.term.bus.eq(slot.bus),
            ]

    def _collect_sums(
        self, m: Module, setup: data.View, trits: list[data.View], stages: _Stages
    ) -> Value:
        """Passes the sums from the chains' ends to the store. Returns them as results."""
        sums, total, leaving = self._sums, self._chains[0].sum_out, stages.in_chain
        if len(self._chains) > 1:
            second, are_apart = self._chains[1].sum_out, Signal()
            with m.If(leaving.is_last):
                m.d.sync += are_apart.eq(leaving.is_shared)
            total = delayed(m, (total + Mux(are_apart, 0, second))[: len(total)], name="total")
            m.d.sync += sums.second_leaving.eq(second)
            leaving = delayed(m, leaving, name="leaving")
        wiring.connect(m, wiring.flipped(self.wipe), sums.wipe)
        m.d.comb += [
            self._chains[0].sum_in.eq(sums.entering),
            sums.last_result.eq(setup.last_result),
            sums.pass_enters.eq(stages.pick_column.is_first),
            sums.enters_shared.eq(stages.pick_column.is_shared),
            sums.pass_leaves.eq(leaving.is_last),
            sums.leaves_shared.eq(leaving.is_shared),
            sums.is_final.eq(leaving.in_final_pass),
            sums.leaving.eq(total),
        ]

        # Each +1 in an adder makes every sum one too large; see LaneChain.
        counted, surplus = Signal(range(VECTOR_DEPTH + 1)), Signal(range(VECTOR_DEPTH + 1))
        with m.If(self._scheduler.idle):
            m.d.sync += counted.eq(0)
        with m.Elif(stages.load_lane.is_adder):
            m.d.sync += counted.eq(counted + sum(trit.nonzero & ~trit.negative for trit in trits))
        with m.If(leaving.is_last):
            m.d.sync += surplus.eq(counted)
        return (total - surplus)[: len(total)]

    def _store_results(
        self, outer: Module, m: Module, setup: data.View, kind: Value, value: Value
    ) -> Value:
        """Puts each result in its place in the buffer. GATHER looks that place up first.

        Returns whether a product has just stored its last.
        """
        outer.submodules.results = results = self._results
        result, is_gather = self._sums.result, kind == ProductKind.GATHER
        wiring.connect(outer, results.o, wiring.flipped(self.o))
        wiring.connect(outer, wiring.flipped(self.wipe), results.wipe)
        m.d.comb += self.offset.address.eq(Mux(is_gather, result.number, self._scheduler.term))

        # CORRELATE's last result comes out first, and moves the others on by one.
        place = Mux(result.number == setup.last_result, 0, result.number + 1)[:INDEX_BITS]
        store = bundle(m, "result", valid=result.valid, place=place, value=value)
        store = delayed(m, store, READ_CYCLES, name="result_with_row")
        row = self.offset.data
        m.d.comb += [
            results.write.en.eq(self.runs & store.valid & (row.used | ~is_gather)),
            results.write.address.eq(Mux(is_gather, row.row, store.place)),
            results.write.data.eq(store.value),
        ]
        return delayed(m, store.valid) & ~store.valid

    def _make_room(
        self, m: Module, setup: data.View, kind: Value, *, entering: Value, draining: Value
    ) -> None:
        """Holds the final pass back until its results fit behind those that are ahead of them."""
        results, scheduler = self._results, self._scheduler
        is_gather, room = kind == ProductKind.GATHER, VECTOR_DEPTH - MOST_QUEUED_RESULTS
        has_few = Mux(is_gather, self.has_few_rows, setup.last_result < MOST_QUEUED_RESULTS)
        fits = results.waiting < Mux(draining, room - _MOST_DRAINING_RESULTS, room)
        is_empty = (results.waiting == 0) & ~draining
        m.d.comb += [
            scheduler.room_for_results.eq(is_empty | (has_few & fits)),
            results.hold.eq(entering & scheduler.slot.in_final_pass & ~kind.matches(*_IN_ORDER)),
        ]
