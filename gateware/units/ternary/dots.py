"""Dot products of a streamed matrix with eight secrets at once."""

from amaranth import Array, Module, Mux, Signal, Value
from amaranth.lib import data, memory, stream, wiring
from amaranth.lib.wiring import In, Out

from ...fabric.streams import (
    SWEEP,
    bundle,
    command_port,
    delayed,
    fired,
    latched,
    register_before,
    registered,
)
from .commands import COLUMNS, DOTS, INDEX_BITS, DotOrder
from .stores import read_port, secret_entry

SUM_BITS = 12
SLOTS = 32

_SPREAD_PLACE = data.StructLayout({"lane": range(COLUMNS), "slot": range(SLOTS)})


class DotProducts(wiring.Component):
    """Each secret has a lane with SLOTS sums, which must be clear at the start.

    Elements arrive one a cycle, in runs of `last_inner` + 1:
    - ROWS: run i holds element i of each vector. Vector l sums in slot l.
    - COLUMNS: run k is the whole of vector k, and sums in slot k.
    - SPREAD: as ROWS, for the first secret alone and up to 256 vectors, spread over the lanes.

        cycle  0     1             2     3                4
        stage  take  look_up       wait  choose           add
                     the secrets'        the slot, and    the element to that
                     coefficients        each lane's sign slot of each lane

    Draining gives runs too: of one slot's lanes, or after COLUMNS of one lane's slots.
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "command": command_port(DOTS),
                "i": In(stream.Signature(SUM_BITS)),
                "secret": Out(read_port(secret_entry(matrix=True))),
                "o": Out(stream.Signature(SUM_BITS)),
                "wipe": In(SWEEP),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.d.comb += self.command.ready.eq(~self.busy), self.i.ready.eq(1)
        setup = latched(m, self.command)
        by_columns = setup.order == DotOrder.COLUMNS
        is_spread = setup.order == DotOrder.SPREAD
        output = register_before(m, self.o, flush=fired(self.command))

        look_up = registered(m, "look_up", valid=self.i.valid, element=self.i.payload)
        place_in_run, run = Signal(INDEX_BITS), Signal(INDEX_BITS)
        steps = Mux(setup.drain, output.ready, look_up.valid)
        with m.If(steps):
            m.d.sync += place_in_run.eq(place_in_run + 1)
        with m.If(steps & (place_in_run == setup.last_inner)):
            m.d.sync += place_in_run.eq(0), run.eq(run + 1)
        element_number = Mux(by_columns, place_in_run, run)
        vector_number = Mux(by_columns, run, place_in_run)[: _SPREAD_PLACE.size]
        m.d.comb += [
            self.secret.en.eq(look_up.valid),
            self.secret.address.eq(element_number),
            self.secret.forget.eq(setup.forget),
        ]

        wait = registered(
            m, "wait", valid=look_up.valid, element=look_up.element, vector=vector_number
        )
        choose = delayed(m, wait, name="choose")
        spread_place = _SPREAD_PLACE(choose.vector)
        m.d.sync += self.busy.eq(self.i.valid | look_up.valid | wait.valid | choose.valid)

        # All lanes are at the same slot, whether they are wiped, summed or drained.
        slot, drained_lane = Signal(range(SLOTS)), Signal(range(COLUMNS))
        with m.If(self.wipe.en):
            m.d.sync += slot.eq(self.wipe.address)
        with m.Elif(~setup.drain):
            m.d.sync += slot.eq(Mux(is_spread, spread_place.slot, choose.vector))
        with m.Elif(output.ready):
            m.d.sync += slot.eq(element_number), drained_lane.eq(vector_number), output.valid.eq(1)

        element, wipes = delayed(m, choose.element), delayed(m, self.wipe.en)
        first_secret, sums = self.secret.data[0], []
        for lane, own_secret in enumerate(self.secret.data):
            spread_here = first_secret.nonzero & (spread_place.lane == lane)
            sign = bundle(
                m,
                f"sign{lane}",
                nonzero=choose.valid & Mux(is_spread, spread_here, own_secret.nonzero),
                negative=Mux(is_spread, first_secret.negative, own_secret.negative),
            )
            sums.append(_add_lane(m, lane, slot, element, delayed(m, sign), wipes))
        m.d.comb += output.payload.eq(Array(sums)[drained_lane])

        with m.If(fired(self.command)):
            m.d.sync += place_in_run.eq(0), run.eq(0), output.valid.eq(0)
        return m


def _add_lane(
    m: Module, number: int, slot: Value, element: Value, sign: data.View, wipes: Value
) -> Value:
    """Adds the element, times `sign`, to the sum in `slot`. Returns that sum as it was before."""
    m.submodules[f"sums{number}"] = sums = memory.Memory(shape=SUM_BITS, depth=SLOTS, init=[])
    write, read = sums.write_port(), sums.read_port(domain="comb")
    # One subtraction serves both signs: a + b is a − ~b − 1, and an extra low bit borrows that one.
    subtrahend = Mux(sign.negative, element << 1, ~(element << 1))
    # A wipe takes the sum from itself, which needs no gates after the subtraction.
    subtrahend = Mux(wipes, read.data << 1, subtrahend)
    m.d.comb += [
        read.addr.eq(slot),
        write.addr.eq(slot),
        write.en.eq(sign.nonzero | wipes),
        write.data.eq(((read.data << 1) - subtrahend)[1:]),
    ]
    return read.data
