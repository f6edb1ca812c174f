"""The command encoding, the assembler and the disassembler."""

import random

import pytest
from r5soc.gateware import isa
from r5soc.gateware.assembler import Place, Program, link
from r5soc.gateware.config import BUILT_IN
from r5soc.gateware.disassembler import disassemble
from r5soc.gateware.fabric.encoding import OPCODES, OPERAND_BITS, Command, Operand
from r5soc.gateware.isa import Sink, Source


def listing(program):
    """Each line without its number and its word."""
    return [" ".join(line.split()[2:]) for line in disassemble(link([program]).words)]


def test_opcodes_are_fixed():
    opcodes = {command.name: command.opcode for command in isa.COMMANDS}
    fixed = {"END": 1, "EXTEND": 6, "MOVE": 11, "WIPE": 15, "SPONGE": 16, "PRODUCT": 24, "GCM": 32}
    assert opcodes.items() >= fixed.items()


def test_the_command_set_leaves_room_for_other_units():
    assert 2 * len(isa.COMMANDS) <= len(OPCODES)
    for members in BUILT_IN.sources, BUILT_IN.sinks, BUILT_IN.stores, BUILT_IN.activities:
        assert max(member.number for member in members) < members[0].room - 4
    assert isa.MOVE.encode(source=15, sinks=0xFFFF, last_bit=63)


@pytest.mark.parametrize("command", isa.COMMANDS, ids=repr)
def test_operands_survive_encoding(command):
    rng = random.Random(command.opcode)
    for _ in range(50):
        values = {name: rng.getrandbits(each.width) for name, each in command.operands.items()}
        *extension, word = command.encode(**values)
        assert word >> OPERAND_BITS == command.opcode and word < 2**32
        high = isa.EXTEND.decode(extension[0])["high"] if extension else 0
        assert command.decode(word, high) == values


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda p: p.emit(isa.SPONGE, rate_lanes=32), "rate_lanes = 32 does not fit 5 bits"),
        (lambda p: p.emit(isa.SPONGE, rate=17), "no operand rate; it has start, rate_lanes"),
        (lambda p: p.copy(Place(1), Sink.MEMORY, 0, close=True), "only a field can close"),
        (lambda p: p.move(Source.ZERO, Sink.MEMORY, -1), "cannot move -1"),
        (lambda p: p.absorb(b"", close=True), "suffix"),
        (lambda p: p.repeat(257).__enter__(), "up to 256 times"),
        (lambda p: [p.emit(isa.EXTEND, high=1), p.move(0, Sink.GCM, 1)], "two EXTENDs"),
        (lambda p: p.absorb(bytes(40_000)), "at most 16,384 commands"),
        (lambda _: Command("BIG", 60, "toy", "", a=20, b=7), "take 27 bits"),
        (lambda _: Command("BIG", 60, "toy", "", a=Operand(1, 27)), "27 extra bits"),
        (lambda _: Command("ONES", 63, "toy", ""), "from 1 to 62"),
    ],
)
def test_a_mistake_is_named(mistake, cause):
    program = Program()
    with pytest.raises(ValueError, match=cause):
        mistake(program)
        link([program])


def test_a_third_nested_loop_is_refused():
    program = Program()
    with program.repeat(2), program.repeat(2), pytest.raises(ValueError, match="2 deep"):
        with program.repeat(2):
            pass


def test_the_listing_names_engines_and_values():
    program = Program()
    program.emit(isa.SPONGE, start=isa.SpongeStart.TUPLEHASH256, rate_lanes=17)
    program.copy(Place(1), Sink.SPONGE, 1)
    program.move(Source.GCM, Sink.MEMORY | Sink.GCM, 5000, 8, xor_memory=True)
    program.wipe(isa.Store.VAULT | isa.Store.SUMS | 1 << 15, 4)
    program.items.append(0)
    assert listing(program) == [
        "sponge SPONGE start=TUPLEHASH256 rate_lanes=17 rounds=0 domain=0 queued_words=0",
        "reader READ offset_bits=0 pointer=1 last_bit=7",
        "mover MOVE last_field=0 last_bit=7 source=MEMORY sinks=SPONGE",
        "sequencer EXTEND",
        "mover MOVE last_field=4999 last_bit=7 source=GCM sinks=MEMORY|GCM xor_memory=1",
        "sequencer EXTEND",
        "wiper WIPE last_address=3 stores=VAULT|SUMS|0x8000",
        "(illegal)",
        "sequencer END",
    ]


def test_any_words_can_be_listed():
    words = [random.Random(seed).getrandbits(32) for seed in range(3000)]
    for number, (word, line) in enumerate(zip(words, disassemble(words), strict=True)):
        assert line.split()[:2] == [str(number), f"{word:08x}"]
