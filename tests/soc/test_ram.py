from litex.gen.sim import run_simulation
from litex.soc.interconnect import wishbone
from r5soc.soc.ram import Ram

ORIGIN, SIZE = 0x4000_0000, 256
FIRST_WORD = ORIGIN // 4


def transfer(bus, addresses, *, burst=False, data=None, sel=15):
    """Keeps `stb` high throughout. Returns what each access gave, and the cycles taken."""
    answers, cycles = [], 0
    for address in addresses:
        last = address == addresses[-1]
        cti = wishbone.CTI_BURST_END if last else wishbone.CTI_BURST_INCREMENTING
        yield [bus.cyc.eq(1), bus.stb.eq(1), bus.adr.eq(address), bus.cti.eq(cti * burst)]
        yield [bus.we.eq(data is not None), bus.dat_w.eq(data or 0), bus.sel.eq(sel)]
        while True:
            yield
            cycles += 1
            if (yield bus.ack) or (yield bus.err):
                break
        answers.append("err" if (yield bus.err) else (yield bus.dat_r))
    yield [bus.cyc.eq(0), bus.stb.eq(0)]
    yield
    return answers, cycles


def word(index):
    return int.from_bytes(range(4 * index, 4 * index + 4), "little")


def make_ram():
    return Ram(origin=ORIGIN, size=SIZE, contents=bytes(range(SIZE)))


def test_cpu_port_has_the_timing_of_litex_sram():
    reference_bus = wishbone.Interface(bursting=True)
    reference = wishbone.SRAM(SIZE, bus=reference_bus, init=[word(i) for i in range(SIZE // 4)])
    results = []

    def bench(bus):
        line = yield from transfer(bus, range(8, 16), burst=True)
        singles = yield from transfer(bus, [3, 9])
        _, write_cycles = yield from transfer(bus, [5], data=0xAABBCCDD, sel=0b0110)
        results.append((line, singles, write_cycles, (yield from transfer(bus, [5]))))

    for ram in make_ram(), reference:
        run_simulation(ram, bench(ram.bus))
    assert results[0] == results[1]
    assert results[0][0] == ([word(i) for i in range(8, 16)], 9)


def pipelined(bus, addresses, *, data=None, sel=15):
    """Asks for a word in every cycle. Returns what came in the cycle after each."""
    answers = []
    for address in [*addresses, None]:
        yield [bus.cyc.eq(1), bus.stb.eq(address is not None), bus.adr.eq(address or 0)]
        yield [bus.we.eq(data is not None), bus.dat_w.eq(data or 0), bus.sel.eq(sel)]
        yield
        answers.append("err" if (yield bus.err) else (yield bus.ack) and (yield bus.dat_r))
    return answers[1:]


def test_dma_takes_a_word_a_cycle_while_the_cpu_is_busy_and_errs_outside():
    ram, dma = make_ram(), wishbone.Interface()
    ram.serve_dma(dma)

    def bench():
        words = yield from pipelined(dma, range(FIRST_WORD, FIRST_WORD + 5))
        assert words == [word(i) for i in range(5)]
        outside = [FIRST_WORD - 1, FIRST_WORD + SIZE // 4, 0]
        assert (yield from pipelined(dma, outside, data=7)) == ["err"] * 3
        yield from pipelined(dma, [FIRST_WORD + 1], data=0xFFFFFFFF, sel=0b0001)
        after = yield from pipelined(dma, [FIRST_WORD, FIRST_WORD + 1])
        assert after == [word(0), word(1) | 0xFF]

    run_simulation(ram, [bench(), transfer(ram.bus, range(16))])
