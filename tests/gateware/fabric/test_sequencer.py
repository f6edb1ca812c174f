"""Loops, pointer arithmetic, the vault and comparing, on a coprocessor with no unit at all."""

import pytest
from r5soc.gateware import isa
from r5soc.gateware.assembler import Place, Program, link
from r5soc.gateware.fabric.commands import TO_MEMORY
from r5soc.gateware.fabric.registers import Register, Status
from r5soc.gateware.isa import LoopIndex, Sink, Source, Store
from support.benches.coprocessor import RAM_END

IN, OUT, VAULT = Place(1), Place(2), Place(isa.VAULT_POINTER)


def note(program, index=LoopIndex.NONE, *, close=False):
    program.emit(isa.LITERAL, sink=TO_MEMORY.number, last_bit=7, index=index, close=close)


def output_of(bench, program, length, source=b"", **pointers):
    out = bench.put(b"\xa5" * length)
    assert bench.execute(program, {1: bench.put(source), 2: out, **pointers}) == 0
    return bench.get(out, length)


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("skip", [0, 1, 2])
@pytest.mark.parametrize(("outer", "inner"), [(3, 4), (1, 3), (3, 1), (2, 0), (0, 2), (256, 2)])
def test_loops_nest_two_deep(bare, outer, inner, skip, shared):
    program, expected = Program(), []

    def inner_loop():
        with program.repeat(inner, start=skip):
            note(program, LoopIndex.OUTER)
            note(program, LoopIndex.INNER)

    program.write(OUT)
    with program.repeat(outer):
        for _ in range(2):
            if shared:
                with program.shared():
                    inner_loop()
            else:
                inner_loop()
            note(program, LoopIndex.INNER)
    note(program, LoopIndex.INNER, close=True)

    for i in range(outer):
        expected += [*(index for j in range(skip, inner) for index in (i, j)), i] * 2
    assert output_of(bare, program, len(expected) + 1) == bytes([*expected, 0])


def test_pointers_advance_and_count(bare):
    program = Program()
    program.write(OUT)
    with program.repeat(3):
        program.read(IN, 8)
        program.emit(isa.COUNT, pointer=3)
        program.move(Source.MEMORY, Sink.MEMORY, 1, 8)
        program.emit(isa.ADVANCE, pointer=IN.pointer, offset_bits=8 * 10)
        program.emit(isa.ADVANCE, pointer=3, offset_bits=8)
    note(program, close=True)
    out = bare.put(bytes(4))
    assert bare.execute(program, {1: bare.put(bytes(range(1, 40))), 2: out, 3: 0}) == 0
    assert list(bare.get(out, 4)) == [11, 21, 22, 0]


@pytest.mark.parametrize(("compared", "kept"), [(b"\0\0", b"new!"), (b"\0\x80", b"old!")])
def test_the_vault_takes_a_conditional_write_only_after_no_mismatch(bare, compared, kept):
    program = Program()
    program.write(VAULT)
    program.copy(IN, Sink.MEMORY, 4, close=True)
    program.copy(IN + 8, Sink.MISMATCH, 2)
    program.write(VAULT, if_equal=True)
    program.copy(IN + 4, Sink.MEMORY, 4, close=True)
    program.write(OUT)
    program.copy(VAULT, Sink.MEMORY, 4)
    program.wipe(Store.VAULT, 1)
    program.emit(isa.WIPE)  # It waits for the one before.
    program.copy(VAULT, Sink.MEMORY, 4, close=True)
    assert output_of(bare, program, 8, b"old!new!" + compared) == kept + bytes(4)


def _compare_and_verify(program):
    program.copy(IN, Sink.MISMATCH, 2)
    program.emit(isa.VERIFY)


def _write_outside_memory(program):
    program.write(Place(3))
    program.move(Source.ZERO, Sink.MEMORY, 2, close=True)
    program.move(Source.ZERO, Sink.MISMATCH, 1)


@pytest.mark.parametrize(
    ("fail", "status", "culprit"),
    [
        (lambda p: p.items.append(0), Status.ILLEGAL, 0),
        (lambda p: p.emit(isa.SPONGE), Status.ILLEGAL, 0),
        (lambda p: p.move(Source.ZERO, Sink.GCM, 1), Status.ILLEGAL, 1),
        (lambda p: p.move(Source.MEMORY, Sink.MISMATCH, 1), Status.STALLED, 0),
        (lambda p: p.copy(Place(3), Sink.MISMATCH, 2), Status.BUS_ERROR, 1),
        (_write_outside_memory, Status.BUS_ERROR, 0),
        (_compare_and_verify, Status.REJECTED, 2),
    ],
)
def test_a_failed_program_names_the_command_that_stopped_it(bare, fail, status, culprit):
    program = Program()
    with program.repeat(3):
        program.move(Source.ZERO, Sink.MISMATCH, 50)
    program.move(Source.ZERO, Sink.MISMATCH, 500)  # Still under way when the next is decoded.
    commands_before = len(link([program]).words) - 1
    fail(program)
    program.emit(isa.ADVANCE, pointer=1)
    assert bare.execute(program, {1: bare.put(b"\1\1"), 3: RAM_END}) == status
    assert bare.read(Register.STOPPED_AT) == commands_before + culprit
