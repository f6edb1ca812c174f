"""Keccak-f[1600] (FIPS 202, section 3.3), a round per cycle or folded."""

from typing import NamedTuple

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In

from .keccak_steps import (
    LANE_BITS,
    LANES,
    ROUND_CONSTANTS,
    ROUNDS,
    Lanes,
    chi_iota,
    column_parities,
    rho_pi,
    theta,
)
from .permutation import permutation_ports

ROW_LANES = 5

SHORT_RING_LANES = 17
"""The rate of SHAKE256, SHA3-256 and TupleHash256."""


def _kept(m: Module, values: Lanes, name: str) -> Lanes:
    # Left to itself, synthesis duplicates these terms until the round no longer routes.
    signals = [Signal(len(v), name=f"{name}{i}", attrs={"keep": 1}) for i, v in enumerate(values)]
    m.d.comb += [signal.eq(value) for signal, value in zip(signals, values, strict=True)]
    return signals


class _Round(NamedTuple):
    """In each cycle in which it is `valid`, a lane shifts in its chunk of `results`."""

    results: Lanes
    valid: Lanes
    ends: Value


class Keccak(wiring.Component):
    """The state in chunks of `slices` bits, and the permutation on it.

    That takes 24 cycles with all 64 slices, and otherwise 24 * 128 / `slices`. With
    `short_ring`, a shift moves only the first SHORT_RING_LANES, and appends `feed` to those.

    `by_rows` makes a chunk five whole lanes. Then there is no short ring, and a permutation can be
    told to `stop`.
    """

    def __init__(self, *, slices: int, by_rows: bool = False) -> None:
        self._slices, self._chunk_lanes = slices, ROW_LANES if by_rows else 1
        ports = permutation_ports(slices * self._chunk_lanes)
        super().__init__({**ports, "short_ring": In(1), "stop": In(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        width = self._slices
        state = [Signal(LANE_BITS, name=f"lane{i}") for i in range(LANES)]
        m.d.comb += self.head.eq(Cat(state[: self._chunk_lanes]))

        # Each row of lanes has its own copy of this flag, since it steers every bit of them.
        row_is_running = [Signal(name=f"running{row}") for row in range(LANES // ROW_LANES)]
        for flag in row_is_running:
            m.d.sync += flag.eq(self.start | (flag & ~self.finishing & ~self.stop))
        running = [row_is_running[lane // ROW_LANES] for lane in range(LANES)]
        round_number = Signal(range(ROUNDS))
        constant = Signal(LANE_BITS)
        m.d.comb += constant.eq(Array(Const(c, LANE_BITS) for c in ROUND_CONSTANTS)[round_number])
        build_round = self._whole_round if width == LANE_BITS else self._folded_round
        round_ = build_round(m, state, running, constant)

        lanes_behind = [
            *state[self._chunk_lanes :],
            *(self.feed.word_select(i, width) for i in range(self._chunk_lanes)),
        ]
        tail = SHORT_RING_LANES - 1
        lanes_behind[tail] = Mux(self.short_ring, self.feed[:width], lanes_behind[tail])
        for i, lane in enumerate(state):
            shifts = self.shift if i < SHORT_RING_LANES else self.shift & ~self.short_ring
            with m.If(running[i] | shifts):
                chunk = Mux(round_.valid[i], round_.results[i], lanes_behind[i][:width])
                m.d.sync += lane.eq(Cat(lane[width:], chunk))

        m.d.comb += self.finishing.eq(round_.ends & (round_number == ROUNDS - 1))
        with m.If(self.finishing | self.stop):
            m.d.sync += round_number.eq(0)
        with m.Elif(round_.ends):
            m.d.sync += round_number.eq(round_number + 1)
        return m

    def _whole_round(self, m: Module, state: Lanes, running: Lanes, constant: Value) -> _Round:
        parities = _kept(m, column_parities(state), "parity")
        mixed = _kept(m, theta(state, parities, [p.rotate_left(1) for p in parities]), "theta")
        results = chi_iota(rho_pi(mixed, Value.rotate_left), constant)
        return _Round(results, valid=running, ends=running[0])

    def _folded_round(self, m: Module, state: Lanes, running: Lanes, constant: Value) -> _Round:
        """Shifts the state through theta into a second one, then rotates that through chi.

        Rho is then only a choice of taps, so folding needs flip-flops but no multiplexers.
        """
        width = self._slices
        step = Signal(data.StructLayout({"chunk": range(LANE_BITS // width), "in_chi": 1}))
        with m.If(running[0]):
            m.d.sync += step.eq(step.as_value() + 1)

        # Theta needs the parities of the slice below each one. For a chunk's lowest slice that is
        # the top of the chunk before, and for the first chunk the top of the whole lane.
        chunks = [lane[:width] for lane in state]
        parities = _kept(m, column_parities(chunks), "parity")
        top_of_last_chunk = Signal(len(parities))
        m.d.sync += top_of_last_chunk.eq(Cat(parity[-1] for parity in parities))
        top_of_lanes = Cat(column_parities([lane[-1] for lane in state]))
        lowest = Mux(step.chunk == 0, top_of_lanes, top_of_last_chunk)
        parities_below = [Cat(lowest[x], parity[:-1]) for x, parity in enumerate(parities)]

        second = [Signal(LANE_BITS, name=f"mixed{i}") for i in range(LANES)]
        mixed = theta(chunks, parities, parities_below)
        for i, lane in enumerate(second):
            with m.If(running[i]):
                m.d.sync += lane.eq(Cat(lane[width:], Mux(step.in_chi, lane[:width], mixed[i])))

        taps = [lane[:width] for lane in rho_pi(second, Value.rotate_left)]
        results = chi_iota(taps, constant.word_select(step.chunk, width))
        return _Round(results, valid=[step.in_chi] * LANES, ends=step.in_chi & step.chunk.all())
