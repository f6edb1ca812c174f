"""The backplane: builds the fabric, and is what a unit plugs its engines into."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

from amaranth import Cat, ClockDomain, ClockSignal, Const, DomainRenamer, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring

from . import commands
from .comparator import Comparator
from .control import Control
from .declarations import Activity, Declaration, Sink, Source, Store
from .dma.port import MemoryPort
from .dma.reader import Reader
from .dma.writer import Writer
from .encoding import Command
from .mover import Mover
from .sequencer import SEQUENCERS_OWN, Sequencer
from .streams import fired, has, is_too_wide, pass_handshake
from .wiper import Wiper

_Engine = TypeVar("_Engine")

_NEVER = Const(0)


class Backplane:
    """Builds the fabric into `m`, for the command set that `declared` describes.

    Each unit then connects its engines by the methods here, in any order, and `finish` joins them.
    """

    def __init__(
        self, m: Module, declared: Declaration, *, bus_bits: int, pipelined_dma: bool
    ) -> None:
        self.m, self.bus_bits, self._declared = m, bus_bits, declared
        self._issued: set[Command] = set()
        self._supplies: dict[Source, stream.Interface] = {}
        self._consumed: set[Sink] = set()
        self._takers: dict[Source, list[stream.Interface]] = defaultdict(list)
        self._taps: dict[Source, list[Value]] = defaultdict(list)
        self._tapped = {s: Signal(name=f"{s.name.lower()}_tapped") for s in declared.sources}
        self._links: dict[str, wiring.PureInterface] = {}
        self._stores_in_use: dict[Store, Value] = {}
        self._activity: dict[Activity, list[Value]] = defaultdict(list)
        self._moves_with_a_line: list[Value] = []
        self._unfinished: list[Value] = []
        self._progress: list[Value] = []
        self._illegal: list[Value] = []

        # These two must outlive the end of a program, so `add` does not reset them.
        m.submodules.control = self.control = Control()
        m.submodules.wiper = self.wiper = Wiper()
        self.sequencer = self.add("sequencer", Sequencer(declared.commands))
        self.mover = self.add(
            "mover", Mover(bus_bits=bus_bits, sources=declared.sources, sinks=declared.sinks)
        )
        self.port = self.add("port", MemoryPort(pipelined=pipelined_dma))
        self._reader = self.add("reader", Reader(bus_bits=bus_bits))
        scatters = commands.SCATTER in declared.commands
        self._writer = self.add(
            "writer", Writer(bus_bits=bus_bits, scatter=scatters, prompt=pipelined_dma)
        )
        self._comparator = self.add("comparator", Comparator(bus_bits=bus_bits))

    def add(self, name: str, engine: _Engine) -> _Engine:
        """Adds an engine, whose registers are reset whenever a program ends, and by `rst`.

        Each engine has a register of its own for that, since one net to every flip-flop of the
        coprocessor would be its slowest path.
        """
        m, domain = self.m, ClockDomain(name, local=True)
        reset = Signal(name=f"{name}_reset", init=1)
        # Its own value ends the pulse, or synthesis would merge all these registers into one.
        m.d.sync += reset.eq(self.control.clear & ~reset)
        m.d.comb += domain.clk.eq(ClockSignal()), domain.rst.eq(reset)
        m.domains += domain
        m.submodules[name] = DomainRenamer(name)(engine)
        return engine

    def issue(
        self,
        command: Command,
        port: stream.Interface,
        *,
        waits_for: Sequence[Value] = (),
        refused: Value = _NEVER,
    ) -> None:
        """Passes a command to `port` once none of `waits_for` is set.

        If `refused` is set while the command is on offer, the program stops as ILLEGAL.
        """
        offer = self.sequencer.port(command)
        may_pass = ~Cat(*waits_for, refused).any()
        self.m.d.comb += [
            port.payload.eq(offer.payload),
            port.valid.eq(offer.valid & may_pass),
            offer.ready.eq(port.ready & may_pass),
        ]
        self._illegal.append(offer.valid & refused)
        self._issued.add(command)

    def supply(
        self, source: Source, port: stream.Interface, *, shown_as: Activity | None = None
    ) -> None:
        """Makes `port` a source. Moves from it count as `shown_as`, or else as TRANSFER."""
        self._supplies[source] = port
        self._takers[source].append(self.mover.source(source))
        if shown_as is not None:
            self._moves_with_a_line.append(self.mover.has_chosen(source))
            self.show(shown_as, self.mover.moving & self.mover.has_chosen(source))

    def consume(self, sink: Sink, port: stream.Interface) -> None:
        """Makes `port` a sink. It takes whole fields, or if its payload is a number, their data."""
        offer = self.mover.sink(sink)
        takes_fields = isinstance(port.payload, data.View)
        pass_handshake(self.m, offer, port)
        self.m.d.comb += port.payload.eq(offer.payload if takes_fields else offer.payload.data)
        self._consumed.add(sink)

    def tap(self, source: Source, port: stream.Interface, *, busy: Value = _NEVER) -> None:
        """Lets `port` read a source directly, which leaves the mover free for other work.

        A program must not have two takers read one source at once. While `busy` is set, the
        source's owner holds back commands that would restart it.
        """
        self._takers[source].append(port)
        self._taps[source].append(busy)

    def is_tapped(self, source: Source) -> Value:
        """Whether any engine is busy reading this source directly."""
        return self._tapped[source]

    def link(self, name: str, signature: wiring.Signature) -> wiring.PureInterface:
        """Wires between two units. Both ask for them by the same name."""
        if name not in self._links:
            self._links[name] = signature.create(path=(name,))
        return self._links[name]

    def is_moving_from(self, source: Source) -> Value:
        """Whether a MOVE has yet to take fields from this source."""
        return self.mover.taking & self.mover.has_chosen(source)

    def wipe(self, store: Store, port: wiring.PureInterface, *, in_use: Value = _NEVER) -> None:
        """Lets the wiper sweep a memory. A WIPE that names it waits while `in_use` is set."""
        self.m.d.comb += port.en.eq(has(self.wiper.stores, store))
        self.m.d.comb += port.address.eq(self.wiper.address)
        self._stores_in_use[store] = in_use

    def show(self, activity: Activity, active: Value) -> None:
        self._activity[activity].append(active)

    def works_alone(self, *, busy: Value, progress: Value = _NEVER) -> None:
        """For an engine that goes on with no field moving.

        END waits while it is `busy`, and the program does not count as stalled in a cycle in which
        the engine makes `progress`.
        """
        self._unfinished.append(busy)
        self._progress.append(progress)

    def finish(self, activity: Signal) -> None:
        """Completes the fabric, and drives the activity lines."""
        m = self.m
        self._attach_memory()
        self._attach_mover()
        self._attach_wiper()
        self._attach_control()
        self._check_that_all_is_attached()

        for source, port in self._supplies.items():
            takers = self._takers[source]
            for taker in takers:
                m.d.comb += taker.payload.eq(port.payload), taker.valid.eq(port.valid)
            m.d.comb += port.ready.eq(Cat(taker.ready for taker in takers).any())
            m.d.comb += self._tapped[source].eq(Cat(self._taps[source]).any())
        for line, causes in self._activity.items():
            m.d.comb += activity[line.number].eq(Cat(causes).any())

    def _attach_memory(self) -> None:
        m, port, reader, writer = self.m, self.port, self._reader, self._writer
        wiring.connect(m, self.sequencer.access, port.fetcher)
        wiring.connect(m, reader.access, port.reader)
        wiring.connect(m, writer.access, port.writer)
        m.d.comb += [
            reader.place.eq(self.sequencer.place),
            writer.place.eq(self.sequencer.place),
            port.discard.eq(writer.if_equal & self._comparator.mismatch),
        ]
        self.supply(commands.FROM_MEMORY, reader.o)
        self.consume(commands.TO_MEMORY, writer.i)
        self.wipe(commands.VAULT, port.wipe)
        self.works_alone(busy=writer.busy | port.busy)

        in_use = [self.mover.uses_memory, self.is_tapped(commands.FROM_MEMORY)]
        too_wide = is_too_wide(reader.command.payload, self.bus_bits)
        # A READ waits for the writer, so that it finds what was written before it.
        self.issue(
            commands.READ, reader.command, waits_for=[*in_use, writer.busy], refused=too_wide
        )
        self.issue(commands.WRITE, writer.command, waits_for=in_use)
        if commands.SCATTER in self._declared.commands:
            self.issue(commands.SCATTER, writer.scatter, waits_for=in_use)

    def _attach_mover(self) -> None:
        mover, sequencer = self.mover, self.sequencer
        self.m.d.comb += [
            mover.index.eq(sequencer.index),
            mover.outer_index.eq(sequencer.outer_index),
            mover.count_value.eq(sequencer.place.as_value() >> 3),  # Pointers count bits.
        ]
        self.issue(commands.MOVE, mover.move, refused=mover.bad_move)
        self.issue(commands.LITERAL, mover.literal, refused=mover.bad_literal)
        self.issue(commands.COUNT, mover.count)
        self.works_alone(busy=mover.busy, progress=mover.moving)
        self.show(commands.TRANSFER, mover.moving & ~Cat(self._moves_with_a_line).any())

        self.consume(commands.TO_MISMATCH, self._comparator.i)
        self.issue(commands.VERIFY, self._comparator.verify, waits_for=[mover.busy])

    def _attach_wiper(self) -> None:
        wiper = self.wiper
        wiring.connect(self.m, self.control.scrub, wiper.scrub)
        self.m.d.comb += self.control.wiping.eq(wiper.busy)
        self.works_alone(busy=wiper.busy, progress=wiper.busy)
        named = wiper.command.payload.stores
        in_use = [has(named, store) & busy for store, busy in self._stores_in_use.items()]
        waits_for = [self.mover.busy, self._writer.busy, *in_use]
        self.issue(commands.WIPE, wiper.command, waits_for=waits_for)

    def _attach_control(self) -> None:
        m, control, sequencer = self.m, self.control, self.sequencer
        wiring.connect(m, control.set_pointer, sequencer.set_pointer)
        self.issue(commands.END, control.end, waits_for=self._unfinished)
        self.show(commands.RUNNING, control.running)
        m.d.sync += control.illegal.eq(Cat(sequencer.illegal, *self._illegal).any())
        m.d.comb += [
            sequencer.start.eq(control.start),
            sequencer.entry.eq(control.entry),
            control.rejected.eq(self._comparator.rejected),
            control.bus_failed.eq(
                sequencer.fetch_failed | self._reader.failed | self._writer.failed
            ),
            control.progress.eq(Cat(sequencer.issued, *self._progress).any()),
            control.culprit.eq(self._culprit()),
        ]

    def _culprit(self) -> Value:
        """The command to blame if the program stops now.

        A refused command is the one on offer. A stall shows only later, when the sequencer has gone
        on to a command that merely waits, so it is put down to the WRITE or MOVE that is stuck.
        """
        m, on_offer = self.m, self.sequencer.number
        last_write, last_move = Signal.like(on_offer), Signal.like(on_offer)
        with m.If(fired(self._writer.command)):
            m.d.sync += last_write.eq(on_offer)
        with m.If(fired(self.mover.move) | fired(self.mover.literal)):
            m.d.sync += last_move.eq(on_offer)
        stuck = Mux(self._writer.failed, last_write, Mux(self.mover.busy, last_move, on_offer))
        return Mux(self.control.illegal | self.control.rejected, on_offer, stuck)

    def _check_that_all_is_attached(self) -> None:
        declared = self._declared
        for method, wanted, attached in (
            ("issue", declared.commands, {*self._issued, *SEQUENCERS_OWN}),
            ("supply", declared.sources, {*self._supplies, commands.FROM_ZERO}),
            ("consume", declared.sinks, self._consumed),
            ("wipe", declared.stores, self._stores_in_use),
            ("show", declared.activities, self._activity),
        ):
            if missing := [item.name for item in wanted if item not in attached]:
                raise ValueError(f"{missing[0]} is declared, but no unit calls `{method}` for it")
