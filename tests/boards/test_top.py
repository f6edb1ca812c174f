import pytest
from litex.soc.cores.uart import UARTPads
from migen import run_simulation
from r5soc.boards.catalog import BAUD_RATE, MHZ
from r5soc.boards.clocks import FASTEST_MHZ, SLOWEST_MHZ
from r5soc.boards.top import serial_port

BYTES = b"\x00\xff\x55\xa3"
LEVELS = [level for byte in BYTES for level in (0, *(byte >> i & 1 for i in range(8)), 1)]
CLOCKS_MHZ = SLOWEST_MHZ, 41, 85, 100, 199, FASTEST_MHZ


@pytest.mark.parametrize("mhz", CLOCKS_MHZ)
@pytest.mark.parametrize("host_speed", [0.98, 1.02])
def test_the_uart_hears_a_host_whose_clock_is_off(mhz, host_speed):
    pins, received = UARTPads(), []
    uart, cycles_per_bit = serial_port(pins, mhz * MHZ), mhz * MHZ / BAUD_RATE / host_speed
    line = [1, *LEVELS, 1]

    def host():
        for cycle in range(int(len(line) * cycles_per_bit)):
            yield pins.rx.eq(line[int(cycle / cycles_per_bit)])
            yield
            if (yield uart.source.valid):
                received.append((yield uart.source.data))

    run_simulation(uart, host())
    assert bytes(received) == BYTES


@pytest.mark.parametrize("mhz", CLOCKS_MHZ)
def test_the_uart_sends_at_the_baud_rate(mhz):
    pins, levels = UARTPads(), []
    uart, cycles_per_bit = serial_port(pins, mhz * MHZ), mhz * MHZ / BAUD_RATE

    def send_a_zero():
        yield uart.sink.valid.eq(1)
        for _ in range(int(9.8 * cycles_per_bit)):
            yield
            levels.append((yield pins.tx))

    run_simulation(uart, send_a_zero())
    assert abs(levels.count(0) - 9 * cycles_per_bit) <= 1 + 0.003 * 9 * cycles_per_bit
