"""`r5soc doctor --port`, with a fault planted for each check."""

import random
from dataclasses import replace
from types import SimpleNamespace

import pytest
from elftools.elf.elffile import ELFFile
from r5soc.boards.firmware import board_image
from r5soc.firmware.apps.device.protocol import Fault
from r5soc.firmware.schemes import EDITIONS
from r5soc.firmware.status import Status
from r5soc.gateware.config import PROFILES, Engine
from r5soc.host.checkup import engines, line, noise
from r5soc.host.device import Device
from r5soc.host.errors import DeviceError
from r5soc.host.link.port import Port
from r5soc.host.link.protocol import Frame
from r5soc.soc.config import SocConfig
from r5soc.soc.layout import IMAGE_BASE
from r5soc.soc.software.firmware import device_firmware
from support.boards import port_options, slow_arty

CHECKS = ("link", "clock", "noise", "answers", "cycles")
RETURN_ZERO = bytes.fromhex("01458280")
FENCE_I, NOP = bytes.fromhex("0f100000"), bytes.fromhex("13000000")


def patched(**changes):
    """The device application, with the bytes of each named symbol passed through a function."""
    image = bytearray(board_image().data)
    with device_firmware().elf.open("rb") as file:
        for symbol in ELFFile(file).get_section_by_name(".symtab").iter_symbols():
            if change := changes.pop(symbol.name.partition(".")[0], None):
                start = symbol["st_value"] - IMAGE_BASE
                place = slice(start, start + symbol["st_size"])
                image[place] = change(image[place])
    assert not changes and image != board_image().data
    return replace(board_image(), data=bytes(image))


def flip_a_bit(data):
    return data[:9] + bytes([data[9] ^ 1]) + data[10:]


def no_self_test(code):
    return RETURN_ZERO + code[len(RETURN_ZERO) :]


def doctor(r5soc, board, status):
    """The checks that did not pass, each with its verdict and its reason."""
    with board:
        out, _ = r5soc(f"doctor {port_options(board)}", status)
    rows = [(row[9:18].strip(), row[:9].strip(), row[18:]) for row in out.splitlines()[1:6]]
    assert tuple(name for name, *_ in rows) == CHECKS
    assert out.endswith("The simulated board works.\n") == (status == 0)
    return {name: f"{verdict}: {reason}" for name, verdict, reason in rows if verdict != "ok"}


@pytest.mark.parametrize(
    "profile",
    ["plain", *(pytest.param(name, marks=pytest.mark.long) for name in ("fast", "sneik"))],
)
def test_a_healthy_board_passes(r5soc, profile):
    assert not doctor(r5soc, slow_arty(profile=profile), 0)


def test_a_board_that_computes_rightly_shows_each_other_fault(r5soc, monkeypatch):
    write = Port.write

    def damaging(port, data):
        is_link_check = len(data) == len(Frame(0, 0, bytes(1024)).encode())
        write(port, data[:99] + flip_a_bit(data[99:]) if is_link_check else data)

    monkeypatch.setattr(Port, "write", damaging)
    warm_cache = patched(stand_in=lambda code: code.replace(FENCE_I, NOP))
    found = doctor(r5soc, slow_arty(warm_cache, clock_error=0.01, share_of_ones=0.9), 1)
    assert list(found) == ["link", "clock", "noise", "cycles"]
    assert found["link"] == "FAILED: a frame was damaged on the line"
    assert found["clock"].startswith("FAILED: 40.3")
    assert found["noise"].startswith("FAILED: the power-up tests found it")
    assert found["cycles"].startswith("FAILED: ") and "in the simulator" in found["cycles"]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [({"board_start": no_self_test}, "gave a wrong pk"), ({}, "failed its power-up self-test")],
)
def test_wrong_answers_are_found(r5soc, changes, reason):
    found = doctor(r5soc, slow_arty(patched(round_constants=flip_a_bit, **changes)), 1)
    assert list(found) == ["answers", "cycles"]
    assert reason in found["answers"] and found["cycles"].startswith("not run")


class Bench:
    """A real board's clock and the host's, with an adapter that holds each reply back."""

    def __init__(self, hz):
        self.info = SimpleNamespace(simulated_board=False, clock_hz=100_000_000)
        self.hz, self.now = hz, 40.0  # The counter wraps during the check.

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds

    def once(self, _):
        cycles = int(self.now * self.hz) % 2**32
        self.now += 0.016
        return Frame(Status.OK, 0, cycles.to_bytes(4, "little"))


@pytest.mark.parametrize(("mhz", "right"), [(100, 1), (100.01, 1), (99, 0), (101, 0)])
def test_a_real_clock_is_timed_by_the_host(mhz, right, monkeypatch):
    bench = Bench(mhz * 1e6)
    monkeypatch.setattr(line, "time", bench)
    if right:
        assert "by this computer's clock" in line.check_clock(bench, None)
    else:
        with pytest.raises(DeviceError, match="built for 100"):
            line.check_clock(bench, None)


@pytest.mark.parametrize("period", [2, 7, 64])
def test_periodic_noise_fails_though_the_board_passes_it(period):
    def source(samples):
        info = SimpleNamespace(faults=Fault(0), simulated_board=False)
        return SimpleNamespace(info=info, read_noise=lambda: bytes(samples))

    generator = random.Random(period)
    assert "passed" in noise.check_noise(source(generator.random() < 0.75 for _ in range(2048)))
    pattern = generator.sample([i % 2 for i in range(period)], period)
    with pytest.raises(DeviceError, match="predictable"):
        noise.check_noise(source((pattern * 2048)[:2048]))


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize("profile", PROFILES)
def test_the_sets_name_every_engine(profile, edition):
    present = SocConfig(profile=profile).engines
    sets = engines.sets_for(present, edition)
    named = 0
    for params in sets:
        named |= params.engines if params.engines in present else params.hash_engine
    assert present & ~named & ~Engine.AES_GCM == 0
    assert sets[0].edition == edition


def test_the_calls_keep_every_engine_of_fast_busy():
    config, busy = SocConfig(profile="fast"), 0
    with Device.simulated("fast") as device:
        for params in engines.sets_for(config.engines, "2020"):
            engines.counts_of(device, params)
            for bits in device.link.activity():  # That of the last call, a decryption.
                busy |= bits
    assert busy == sum(config.coprocessor.declaration.activities)


def test_recorded_counts_spare_the_simulator(monkeypatch):
    monkeypatch.delattr(engines, "simulated_counts")
    config = SocConfig(profile="fast", cpu="pipelined")
    counts = engines.recorded_counts(config)
    assert len(counts) >= 10 and "recorded" in engines.check_cycles(config, [], counts)


@pytest.mark.long
def test_the_recorded_counts_are_the_simulators():
    assert engines.RECORDED.read_text() == engines.record(), "run `make record-cycles`"
