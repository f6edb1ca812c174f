"""The polynomial registers, of which two rows are read and two written in every cycle."""

from amaranth import Cat, Module, Mux, Value
from amaranth.lib import data, memory, wiring
from amaranth.lib.wiring import In, Out

from ...fabric.streams import SWEEP, delayed
from .commands import ENTRIES_PER_REGISTER, REGISTERS, ROWS
from .rows import ROW

ROW_PLACE = data.StructLayout({"row": range(ROWS), "register": range(REGISTERS)})
TWO_PLACES = data.ArrayLayout(ROW_PLACE, 2)
TWO_ROWS = data.ArrayLayout(ROW, 2)


def _bank_of(place: data.View) -> Value:
    return place.row[0] ^ place.row[-1] ^ place.register[0]


def _address_of(place: data.View) -> Value:
    return Cat(place.row[1:], place.register)


class Registers(wiring.Component):
    """`read_rows` follow `read_places` by a cycle. What is written can be read two cycles later.

    The rows lie in two banks, and a second row that is wanted must be in the other bank from the
    first. That holds for rows 2j and 2j + 1 of a register, for its rows j and j + 16, and for the
    same row of an even and an odd register.
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "read_places": In(TWO_PLACES),
                "read_rows": Out(TWO_ROWS),
                "writes": In(2),
                "write_places": In(TWO_PLACES),
                "write_rows": In(TWO_ROWS),
                "wipe": In(SWEEP),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, wipes, read_out = Module(), self.wipe.en, []
        first_read_bank = _bank_of(self.read_places[0])
        for bank in range(2):
            rows = memory.Memory(shape=ROW.size, depth=REGISTERS * ENTRIES_PER_REGISTER, init=[])
            m.submodules[f"bank{bank}"] = rows
            write, read = rows.write_port(), rows.read_port()
            m.d.comb += read.addr.eq(_address_of(self.read_places[first_read_bank ^ bank]))
            read_out.append(read.data)

            mine = (_bank_of(self.write_places[0]) ^ bank)[0]
            m.d.sync += [
                write.en.eq(self.writes.bit_select(mine, 1) | wipes),
                write.addr.eq(Mux(wipes, self.wipe.address, _address_of(self.write_places[mine]))),
                write.data.eq(Mux(wipes, 0, self.write_rows[mine])),
            ]
        is_swapped = delayed(m, first_read_bank, name="is_swapped")
        m.d.comb += self.read_rows.eq(Mux(is_swapped, Cat(reversed(read_out)), Cat(read_out)))
        return m
