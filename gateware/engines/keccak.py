"""Keccak-f[1600] (FIPS 202), a round per cycle or folded."""

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..keccak_steps import (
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


def _kept(m: Module, values: Lanes, name: str) -> Lanes:
    # Left to itself, synthesis duplicates these terms until the round no longer routes.
    signals = [Signal(len(v), name=f"{name}{i}", attrs={"keep": 1}) for i, v in enumerate(values)]
    m.d.comb += [signal.eq(value) for signal, value in zip(signals, values, strict=True)]
    return signals


def permutation_ports(width: int) -> dict[str, wiring.Member]:
    return {
        "shift": In(1),
        "feed": In(width),
        "head": Out(width),
        "following": Out(width),
        "start": In(1),
        "finishing": Out(1),
    }


class Keccak(wiring.Component):
    """The state, as a shift register `slices` wide, and the permutation on it.

    `shift` drops `head` and appends `feed`; `following` is the next head. `start` permutes from
    the next cycle: 24 cycles with all 64 slices, else 24 * 128 / `slices`. `finishing` marks the
    last of them.
    """

    def __init__(self, *, slices: int) -> None:
        self._slices = slices
        super().__init__(permutation_ports(slices))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        width = self._slices
        state = [Signal(LANE_BITS, name=f"lane{i}") for i in range(LANES)]
        m.d.comb += self.head.eq(state[0]), self.following.eq(Cat(state[:2])[width:])

        running = Signal()
        round_number = Signal(range(ROUNDS))
        constant = Signal(LANE_BITS)
        m.d.comb += constant.eq(Array(Const(c, LANE_BITS) for c in ROUND_CONSTANTS)[round_number])
        datapath = self._whole if width == LANE_BITS else self._folded
        results, results_valid, round_ends = datapath(m, state, running, constant)

        with m.If(running | self.shift):
            for lane, result, behind in zip(state, results, [*state[1:], self.feed], strict=True):
                m.d.sync += lane.eq(Cat(lane[width:], Mux(results_valid, result, behind[:width])))

        m.d.comb += self.finishing.eq(round_ends & (round_number == ROUNDS - 1))
        with m.If(self.finishing):
            m.d.sync += running.eq(0), round_number.eq(0)
        with m.Elif(round_ends):
            m.d.sync += round_number.eq(round_number + 1)
        with m.If(self.start):
            m.d.sync += running.eq(1)
        return m

    def _whole(
        self, m: Module, state: Lanes, running: Value, constant: Value
    ) -> tuple[Lanes, Value, Value]:
        parities = _kept(m, column_parities(state), "parity")
        mixed = _kept(m, theta(state, parities, [p.rotate_left(1) for p in parities]), "theta")
        return chi_iota(rho_pi(mixed, Value.rotate_left), constant), running, running

    def _folded(
        self, m: Module, state: Lanes, running: Value, constant: Value
    ) -> tuple[Lanes, Value, Value]:
        """Shifts the state through theta into a second one, then rotates that through chi.

        Rho is then only a choice of taps, so folding needs flip-flops but no multiplexers.
        """
        width = self._slices
        step = Signal(range(LANE_BITS // width))
        in_chi = Signal()
        with m.If(running):
            m.d.sync += Cat(step, in_chi).eq(Cat(step, in_chi) + 1)

        low = [lane[:width] for lane in state]
        parities = _kept(m, column_parities(low), "parity")
        previous_top = Signal(5)
        m.d.sync += previous_top.eq(Cat(parity[-1] for parity in parities))
        wrapped = Mux(step == 0, Cat(column_parities([lane[-1] for lane in state])), previous_top)
        below = [Cat(wrapped[x], parity[:-1]) for x, parity in enumerate(parities)]

        second = [Signal(LANE_BITS, name=f"mixed{i}") for i in range(LANES)]
        with m.If(running):
            for lane, mixed in zip(second, theta(low, parities, below), strict=True):
                m.d.sync += lane.eq(Cat(lane[width:], Mux(in_chi, lane[:width], mixed)))

        taps = [lane[:width] for lane in rho_pi(second, Value.rotate_left)]
        return chi_iota(taps, constant.word_select(step, width)), in_chi, in_chi & step.all()
