"""The reader, the writer and the mover, through small programs."""

import random

import pytest
from r5soc.gateware import isa
from r5soc.gateware.assembler import Place, Program
from r5soc.gateware.fabric.registers import Status
from r5soc.gateware.isa import Sink, Source
from support.benches.coprocessor import RAM_END

IN, OUT = Place(1), Place(2)
rng = random.Random(1)


def test_copies_between_any_alignments_and_touches_nothing_else(bare):
    program = Program()
    source, expected = rng.randbytes(64), bytearray(b"\xa5" * 24 * 16 * 6)
    cases = [(i, o, n) for i in range(4) for o in range(4) for n in (2, 3, 4, 5, 9, 19)]
    for number, (start, skew, length) in enumerate(cases):
        program.write(OUT + (24 * number + skew))
        program.copy(IN + start, Sink.MEMORY, length, close=True)
        expected[24 * number + skew : 24 * number + skew + length] = source[start : start + length]
    out = bare.put(b"\xa5" * len(expected))
    assert bare.execute(program, {1: bare.put(source), 2: out}) == 0
    assert bare.get(out, len(expected)) == expected


def test_fields_of_every_width_from_any_bit(bare):
    program, source = Program(), rng.randbytes(99)
    expected = b""
    for width in range(1, bare.bus_bits + 1):
        program.write(OUT + len(expected))
        program.read(Place(1, 2 * width + 1), width)
        program.move(Source.MEMORY, Sink.MEMORY, 13, width, close=True)
        bits = (int.from_bytes(source, "little") >> (2 * width + 1)) % (1 << 13 * width)
        expected += bits.to_bytes((13 * width + 7) // 8, "little")
    out = bare.put(b"\xff" * len(expected))
    assert bare.execute(program, {1: bare.put(source), 2: out}) == 0
    assert bare.get(out, len(expected)) == expected


def test_a_long_copy_up_to_the_last_byte_of_memory(bare):
    program, source = Program(), rng.randbytes(4099)
    start = bare.put(source, at=RAM_END - len(source))
    program.write(OUT)
    program.copy(IN, Sink.MEMORY, len(source), close=True)
    out = bare.put(bytes(len(source)))
    assert bare.execute(program, {1: start, 2: out}) == 0
    assert bare.get(out, len(source)) == source


def test_pairs_copy_the_same_bytes_on_either_bus(bare):
    program, source, expected = Program(), rng.randbytes(200), b""
    for start in range(4):
        for length in (1, 2, 3, 4, 5, 7, 8, 41, 150):
            program.write(OUT + len(expected))
            program.copy(IN + start, Sink.MEMORY, length, close=True, paired=True)
            expected += source[start : start + length] + b"\xa5"
    out = bare.put(b"\xa5" * len(expected))
    assert bare.execute(program, {1: bare.put(source), 2: out}) == 0
    assert bare.get(out, len(expected)) == expected


@pytest.mark.parametrize("count", [0, 1, 2, 7, 40])
def test_counted_pairs_must_be_whole(bare, count):
    program, source = Program(), rng.randbytes(40)
    program.write(OUT)
    program.read(IN, 8, paired=True)
    program.emit(isa.COUNT, pointer=3)
    program.move(Source.MEMORY, Sink.MEMORY, 1, 8, close=True, paired=True)
    out, copied = bare.put(bytes(44)), 0 if count % 2 else count
    status = bare.execute(program, {1: bare.put(source), 2: out, 3: count})
    assert status == (Status.ILLEGAL if count % 2 else 0)
    assert bare.get(out, 44) == source[:copied].ljust(44, b"\0")


def test_a_field_wider_than_the_bus_is_refused(bare):
    program = Program()
    program.move(Source.ZERO, Sink.MISMATCH, 1, 17)
    assert bare.execute(program, {}) == (Status.ILLEGAL if bare.bus_bits < 17 else 0)


@pytest.mark.parametrize(("columns", "width"), [(7, 10), (8, 11)])
def test_scattering_transposes(bench, columns, width):
    program, rows = Program(), 9
    values = [rng.getrandbits(width) for _ in range(rows * columns)]
    program.read(IN)
    with program.repeat(columns):
        program.write(OUT)
        program.emit(isa.SCATTER, stride_bits=columns * width)
        program.move(Source.MEMORY, Sink.MEMORY, rows, width)
        program.emit(isa.ADVANCE, pointer=OUT.pointer, offset_bits=width)
    source = bench.put(b"".join(value.to_bytes(2, "little") for value in values))
    out = bench.put(bytes(110), misalign=3)
    assert bench.execute(program, {1: source, 2: out}) == 0
    packed = sum(v << width * (i % rows * columns + i // rows) for i, v in enumerate(values))
    assert bench.get(out, 110) == packed.to_bytes(110, "little")
