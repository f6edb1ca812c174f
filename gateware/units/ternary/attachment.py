"""How the ternary unit plugs into the fabric, and when each of its commands may start."""

from amaranth import Const, EnableInserter, Value
from amaranth.lib import stream, wiring

from ...fabric.backplane import Backplane
from ...fabric.commands import FROM_MEMORY
from ...fabric.declarations import Source
from ...fabric.streams import command_stream, fields, fired, join, latched, pass_handshake
from ..sponge.commands import FROM_QUEUE, FROM_SPONGE
from . import commands
from .codec import Codec
from .codeword import CodewordStore
from .dots import DotProducts
from .multiplier.geometry import Geometry
from .multiplier.multiplier import Multiplier
from .sampler import Sampler
from .stores import OFFSET, CopiedStore, PairedStore, VectorStore, secret_entry


class Attachment:
    """The unit's engines on one backplane."""

    def __init__(self, plane: Backplane, *, lanes: int, bits: int, matrix: bool) -> None:
        self._plane = plane
        self._geometry = geometry = Geometry.of(lanes)
        self._sampler = plane.add("sampler", Sampler(matrix=matrix))
        self._multiplier = plane.add("multiplier", Multiplier(geometry, bits=bits, matrix=matrix))
        self._codec = plane.add("codec", Codec(bits=bits))
        self._codeword = plane.add("codeword", CodewordStore(all_codes=matrix))
        store = CopiedStore if geometry.chains > 1 else VectorStore
        self._secrets = store(secret_entry(matrix=matrix), readers=3 if matrix else 2)
        self._add_store("secrets", self._secrets)

        # The secrets have one read port, so a command that uses them waits for all their other
        # users. The mover is among those, since it feeds the dot products.
        self._vectors_in_use = self._sampler.busy | self._multiplier.busy
        self._other_users = [plane.wiper.busy, plane.mover.busy]
        summing = self._attach_matrix_engines() if matrix else Const(0)
        self._other_users.append(summing)
        plane.wipe(commands.SECRET_STORE, self._secrets.wipe, in_use=self._vectors_in_use | summing)

        self._attach_sampler()
        self._attach_multiplier()
        self._attach_codec()
        self._attach_codeword()

    def _add_store(self, name: str, store: VectorStore) -> None:
        self._plane.add(name, EnableInserter(self._multiplier.runs)(store))

    def _tap(self, source: Source, port: stream.Interface, *, when: Value) -> None:
        m, tap = self._plane.m, port.signature.flip().create()
        self._plane.tap(source, tap, busy=when)
        m.d.comb += tap.ready.eq(port.ready & when)
        with m.If(when):
            m.d.comb += port.valid.eq(tap.valid)
        m.d.comb += port.payload.eq(tap.payload)  # The sponge's two sources show the same word.

    def _attach_sampler(self) -> None:
        plane, m, sampler = self._plane, self._plane.m, self._sampler
        wiring.connect(m, sampler.secret_read, self._secrets.read[0])
        wiring.connect(m, sampler.secret_write, self._secrets.write)
        m.d.comb += sampler.column.eq(plane.sequencer.index)
        m.d.comb += sampler.last_term.eq(self._multiplier.shape.last_term)
        self._tap(FROM_SPONGE, sampler.i, when=sampler.busy & ~sampler.reads_queue)
        self._tap(FROM_QUEUE, sampler.i, when=sampler.reads_queue)
        plane.issue(commands.SAMPLER, sampler.settings)
        plane.issue(
            commands.SAMPLE, sampler.command, waits_for=[*self._other_users, self._vectors_in_use]
        )
        plane.works_alone(busy=sampler.busy, progress=fired(sampler.i))
        plane.show(commands.SAMPLING, sampler.busy)

    def _attach_multiplier(self) -> None:
        plane, m, multiplier = self._plane, self._plane.m, self._multiplier
        wiring.connect(m, multiplier.secret, self._secrets.read[1])
        if self._geometry.chains > 1:
            m.d.comb += self._secrets.second_address.eq(multiplier.second_address)
            m.d.comb += multiplier.second_secret.eq(self._secrets.second_entry)
        shape = command_stream(commands.SHAPE).create()
        m.d.comb += shape.ready.eq(1), multiplier.shape.eq(latched(m, shape))
        m.d.comb += multiplier.column.eq(plane.sequencer.index)
        m.d.comb += multiplier.awaits_secret.eq(self._sampler.busy)
        self._feed_operands()
        self._tap(FROM_QUEUE, multiplier.queued_operand, when=~self._sampler.reads_queue)
        plane.issue(commands.SHAPE, shape, waits_for=[self._vectors_in_use])
        plane.issue(
            commands.OPERAND,
            multiplier.operand_command,
            waits_for=[plane.mover.busy, multiplier.crowded],
        )
        plane.issue(commands.PRODUCT, multiplier.command, waits_for=self._other_users)
        plane.wipe(commands.SUM_STORE, multiplier.wipe, in_use=self._vectors_in_use)
        plane.works_alone(busy=multiplier.busy, progress=multiplier.working)
        plane.works_alone(busy=multiplier.filling, progress=fired(multiplier.queued_operand))
        plane.show(commands.MULTIPLYING, multiplier.working)

    def _feed_operands(self) -> None:
        """Cuts a pair of fields in two. The first keeps the second's bits above its own."""
        plane, operand = self._plane, self._multiplier.operand
        arriving = fields(plane.bus_bits).create()
        field = arriving.payload
        plane.consume(commands.TO_OPERAND, arriving)
        pass_handshake(plane.m, arriving, operand)
        plane.m.d.comb += [
            operand.payload.first.eq(field.data),
            operand.payload.second.eq(field.data[1:] >> field.last_bit[1:]),
            operand.payload.is_pair.eq(field.is_pair),
        ]

    def _attach_codec(self) -> None:
        plane, m, codec = self._plane, self._plane.m, self._codec
        wiring.connect(m, self._multiplier.o, codec.products)
        move = plane.mover.move
        m.d.comb += codec.start.eq(fired(move) & (move.payload.source == commands.FROM_CODEC))
        m.d.comb += codec.last_field.eq(move.payload.last_field)
        plane.tap(FROM_MEMORY, codec.memory, busy=plane.is_moving_from(commands.FROM_CODEC))
        plane.tap(commands.FROM_CODEWORD, codec.symbols)
        plane.supply(commands.FROM_CODEC, codec.o, shown_as=commands.CODING)
        plane.issue(commands.CODEC, codec.command, waits_for=[plane.mover.busy])

    def _attach_codeword(self) -> None:
        plane, codeword = self._plane, self._codeword
        plane.consume(commands.TO_CODEWORD, codeword.i)
        plane.supply(commands.FROM_CODEWORD, codeword.o, shown_as=commands.CODING)
        plane.issue(commands.XEF, codeword.settings, waits_for=[plane.mover.busy])
        plane.issue(
            commands.CODEWORD, codeword.command, waits_for=[plane.mover.busy, plane.wiper.busy]
        )
        plane.wipe(commands.CODEWORD_STORE, codeword.wipe)

    def _attach_matrix_engines(self) -> Value:
        """Adds the row offsets and the dot products. Returns whether those are being summed."""
        plane, m = self._plane, self._plane.m
        if self._geometry.chains > 1:
            offsets = PairedStore(OFFSET, readers=2, distance=self._geometry.chain_lanes)
            m.d.comb += self._multiplier.second_offset.eq(offsets.second_entry)
        else:
            offsets = VectorStore(OFFSET, readers=2)
        self._add_store("offsets", offsets)
        wiring.connect(m, self._sampler.offset_read, offsets.read[0])
        wiring.connect(m, self._sampler.offset_write, offsets.write)
        wiring.connect(m, self._multiplier.offset, offsets.read[1])
        plane.wipe(commands.OFFSET_STORE, offsets.wipe, in_use=self._vectors_in_use)

        m.d.comb += self._multiplier.has_few_rows.eq(self._sampler.has_few_rows)

        dots = plane.add("dots", DotProducts())
        wiring.connect(m, dots.secret, self._secrets.read[2])
        join(m, dots.o, self._codec.dots)
        plane.consume(commands.TO_DOTS, dots.i)
        plane.issue(
            commands.DOTS, dots.command, waits_for=[*self._other_users, self._vectors_in_use]
        )
        plane.wipe(commands.DOT_STORE, dots.wipe, in_use=dots.busy)
        plane.works_alone(busy=dots.busy)
        return dots.busy
