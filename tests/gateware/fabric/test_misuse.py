"""Every misuse gives a defined status and leaves the coprocessor usable."""

import random

import pytest
from r5soc.firmware.round5.parameters import SETS
from r5soc.firmware.round5.programs import kem
from r5soc.gateware import isa
from r5soc.gateware.assembler import Place, Program
from r5soc.gateware.config import PROFILES
from r5soc.gateware.fabric.encoding import OPERAND_BITS
from r5soc.gateware.fabric.registers import Register, Status
from r5soc.gateware.isa import Sink, Source
from support.benches.coprocessor import FAST, RAM_END, Bench, Round5

SET = SETS["R5ND_1CCA_5d"]
ABORT_CYCLES = 4200  # The rest of a WIPE, and then the sweep over every memory.


def exchange(bench):
    r5 = Round5(bench, SET)
    pk, sk = r5.keygen(bytes(range(48)))
    ciphertext = r5.encrypt(pk, b"still usable", bytes(16))
    assert r5.decrypt(sk, ciphertext) == b"still usable"
    return ciphertext


@pytest.fixture
def usable(prompt_bench):
    before = exchange(prompt_bench)
    yield prompt_bench
    assert exchange(prompt_bench) == before


def words(*commands):
    program = Program()
    program.items += (word for command in commands for word in command)
    return program


def copy(length):
    program = Program()
    program.write(Place(2))
    program.copy(Place(1), Sink.MEMORY, length, close=True)
    return program


@pytest.mark.parametrize(
    "word",
    [
        [0],
        [0xFFFFFFFF],
        isa.MOVE.encode(source=7),
        isa.MOVE.encode(source=15),
        isa.MOVE.encode(sinks=1 << 15),
        isa.MOVE.encode(source=Source.MEMORY, last_field=1, last_bit=16, paired=1),
        isa.MOVE.encode(source=Source.MEMORY, last_field=2, paired=1),
        isa.MOVE.encode(source=Source.SPONGE, last_field=1, paired=1),
        isa.READ.encode(last_bit=16, paired=1),
        isa.LITERAL.encode(sink=9),
        isa.ADVANCE.encode(pointer=isa.VAULT_POINTER),
        isa.SPONGE.encode(rate_lanes=0),
        isa.SPONGE.encode(rate_lanes=26),
        isa.GCM.encode(step=isa.GcmStep.KEY, key_words=5),
    ],
    ids=str,
)
def test_a_bad_command_or_length(usable, word):
    assert usable.execute(words(word), {}) == Status.ILLEGAL


@pytest.mark.parametrize(
    "word", [isa.PRODUCT.encode(), isa.MOVE.encode(sinks=Sink.OPERAND), isa.GCM.encode()], ids=str
)
def test_a_command_for_an_absent_engine(word):
    with Bench(PROFILES["keccak"]) as bench:
        assert bench.execute(words(word), {}) == Status.ILLEGAL
        assert bench.execute(words(), {}) == 0


@pytest.mark.parametrize(
    "source", [s for s in FAST.declaration.sources if s != Source.ZERO], ids=lambda s: s.name
)
def test_a_read_with_nothing_to_read(usable, source):
    assert usable.execute(words(isa.MOVE.encode(source=source)), {}) == Status.STALLED


@pytest.mark.parametrize(
    "pointers", [{0: 0}, {1: 0}, {2: 0}, {1: RAM_END - 10}, {2: RAM_END - 10}], ids=str
)
def test_a_bus_error(usable, pointers):
    good = {1: usable.put(bytes(12)), 2: usable.put(bytes(12))}
    assert usable.execute(copy(12), good | pointers) == Status.BUS_ERROR


def test_a_start_or_pointer_while_busy_is_ignored(usable):
    data = random.Random(1).randbytes(1000)
    out = usable.put(bytes(1000))
    for register in (Register.START, Register.POINTER + 1):
        usable.start(copy(1000), {1: usable.put(data), 2: out})
        usable.write(register, 1)
        assert usable.wait() == Status.LOCKED
        assert usable.get(out, 1000) == data


def test_nothing_starts_until_the_memories_are_clear_after_a_reset(usable):
    out = usable.put(bytes(2))
    usable.reset()
    assert usable.execute(copy(2), {1: usable.put(b"no"), 2: out}) == Status.LOCKED | Status.ABORTED
    assert usable.get(out, 2) == bytes(2)


def test_an_endless_program_can_be_aborted(usable):
    usable.start(words(isa.CALL.encode(target=0)), {})
    assert usable.wait(20_000) == Status.BUSY
    usable.write(Register.ABORT)
    assert usable.wait(2200) == Status.ABORTED


def test_an_abort_at_the_start_of_the_longest_wipe_ends_in_time(usable):
    wipe = isa.WIPE.encode(stores=isa.Store.VAULT, last_address=2047)
    usable.start(words(wipe), {})
    assert usable.wait(20) == Status.BUSY
    usable.write(Register.ABORT)
    assert usable.wait(ABORT_CYCLES) == Status.ABORTED


def test_no_register_but_the_status_shows_anything_while_busy(usable):
    usable.start(kem.keypair(SET), dict.fromkeys((1, 2, 5), usable.put(bytes(600))))
    others = [address for address in range(16) if address != Register.STATUS]
    while (shown := [usable.read(address) for address in others]) and usable.read(Register.STATUS):
        assert not any(shown)
    assert usable.wait() == 0


@pytest.mark.parametrize("count", [60, pytest.param(3000, marks=pytest.mark.long)])
def test_random_words_end_or_can_be_aborted(usable, count):
    rng, seen = random.Random(count), set()
    choices = [command for command in isa.COMMANDS if command not in (isa.END, isa.EXTEND)]
    for _ in range(count):
        usable.forget_buffers()
        commands = (rng.choice(choices) for _ in range(rng.randrange(1, 12)))
        garbage = words(*([c.encode()[0] | rng.getrandbits(OPERAND_BITS)] for c in commands))
        usable.start(garbage, {n: rng.randrange(RAM_END - 99999, RAM_END) for n in range(1, 8)})
        seen.add(usable.wait(8000))
        usable.write(Register.ABORT)
        assert usable.wait(ABORT_CYCLES) & (Status.ABORTED | Status.BUSY) == Status.ABORTED
    assert seen >= {0, Status.ILLEGAL, Status.STALLED}
