import re

import pytest
from r5soc.firmware.round5.parameters import SETS
from r5soc.host.link.protocol import Decoder
from r5soc.host.link.traps import describe_trap
from r5soc.sim.simulator import Simulator
from r5soc.soc.config import SocConfig
from r5soc.soc.cpu import CPUS
from r5soc.soc.software.firmware import accelerated_kem, device_firmware, ram_bytes_for
from r5soc.soc.tools import run
from support.applications import misbehaving


@pytest.fixture(scope="module", params=CPUS)
def simulator(request):
    config = SocConfig(profile="plain", cpu=request.param)
    with Simulator(config, misbehaving().image, cycle_limit=1_000_000) as simulator:
        yield simulator


def exchange(simulator, request):
    simulator.write(request)
    return b"".join(iter(simulator.read, b""))


@pytest.mark.parametrize(
    ("request_", "message", "function"),
    [
        (b"o", "stack overflow near", "recurse"),
        (b"n", "load or store outside memory", "store"),
        (b"e", "load or store outside memory", "store"),
        (b"m", "misaligned store to 0x40000001", "store"),
        (b"i", "illegal instruction", "illegal"),
        (b"j", "at address 0x00001234", "??"),
    ],
)
def test_fault_is_reported_with_its_address(simulator, request_, message, function):
    [frame] = Decoder().feed(exchange(simulator, request_))
    description = describe_trap(frame.payload)
    assert message in description
    address = re.search(r"address (\w+)", description)[1]
    where = run(["riscv64-unknown-elf-addr2line", "-fe", misbehaving().elf, address])
    assert where.split()[0] == function


def test_trap_and_reset_restore_variables(simulator):
    simulator.reset()
    assert exchange(simulator, b"vv") == b"ab"
    simulator.reset()
    assert exchange(simulator, b"vv") == b"ab"
    exchange(simulator, b"i")
    assert exchange(simulator, b"v") == b"a"


def test_code_sizes():
    assert device_firmware().code_bytes <= 50_500
    assert 1000 < accelerated_kem(SETS["R5ND_5CCA_5d"]).code_bytes <= 4000


def test_only_one_set_needs_more_than_128_kib():
    sizes = {name: ram_bytes_for(params) // 1024 for name, params in SETS.items()}
    assert {name: size for name, size in sizes.items() if size != 128} == {
        "R5N1_3CCA_0smallCT": 512
    }
