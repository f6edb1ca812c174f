"""The Arty's own top level, driven through its pins."""

import json
import re
import signal
import subprocess
import sys
from itertools import islice
from pathlib import Path

import pytest
import serial
from r5soc.boards.catalog import BAUD_RATE, DEFAULT_BOARD, MHZ, NAME
from r5soc.boards.clocks import SLOWEST_MHZ
from r5soc.boards.firmware import BoardImage, board_image, known_tags
from r5soc.boards.flows.project import design
from r5soc.firmware.apps.device.protocol import Fault
from r5soc.firmware.round5.parameters import SETS
from r5soc.firmware.status import Status
from r5soc.host.cli import main
from r5soc.host.device import Device
from r5soc.host.errors import DeviceError
from r5soc.host.kat import answers
from r5soc.host.kat.replay import DeviceOperations
from r5soc.sim.board.simulator import SimulatedBoard
from r5soc.soc.config import SocConfig
from r5soc.soc.layout import INFO_FIELDS
from r5soc.soc.software.firmware import build_firmware
from r5soc.soc.software.sources import source_files
from support.boards import TIMEOUT
from support.mlkem_peer import SMALLEST, Peer

SET = "R5ND_0CPA_2iot"
R5SOC = [sys.executable, "-c", "from r5soc.host.cli import main; raise SystemExit(main())"]


def arty(firmware=None, mhz=100, **noise):
    config = SocConfig(profile="plain", cpu="pipelined", clock_hz=mhz * MHZ)
    return SimulatedBoard(DEFAULT_BOARD, config, firmware or board_image(), **noise)


def on(port):
    return ["--port", port, "--timeout", str(TIMEOUT)]


def known_answers(folder, records):
    params, path = SETS[SET], folder / "answers.rsp"
    with Device.simulated("plain") as device:
        made = islice(answers.records(params, "kem", DeviceOperations(device, params)), records)
        path.write_bytes(answers.response_file(params, made))
    return str(path)


@pytest.fixture
def board():
    with arty() as board:
        yield board


@pytest.fixture(scope="module")
def no_host():
    device = source_files(
        *(
            f"firmware/apps/device/{n}.c"
            for n in ("board", "board_noise", "health", "random", "self_test")
        )
    )
    return board_image(build_firmware([Path(__file__).with_name("no_host.c"), *device]))


def statuses_and_key(board):
    with serial.Serial(board.port, BAUD_RATE, timeout=TIMEOUT) as line:
        line.write(b"?")
        answer = line.read(18)
    return list(answer[:2]), answer[2:]


@pytest.mark.parametrize(
    "profile",
    ["plain", *(pytest.param(name, marks=pytest.mark.long) for name in ("compact", "fast"))],
)
def test_the_command_serves_kat_and_bench_with_the_simulators_cycles(profile, tmp_path, capsys):
    def cycles(*device):
        path, page = tmp_path / "bench.json", tmp_path / "bench.html"
        options = ["--set", SET, "--seed", "1", "--profile", profile, "--json", str(path)]
        assert main(["bench", *options, "--html", str(page), *device]) == 0
        report = json.loads(path.read_text())
        [row] = report["results"]
        on_port = "--port" in device
        assert report["simulated"] and report["board"] == on_port
        for text in capsys.readouterr().out, page.read_text():
            assert ("On a simulated board" in text) == on_port and "On a board" not in text
        if on_port:
            assert row["luts"] is None
        return row["keygen"], row["encaps"], row["decaps"]

    command = [*R5SOC, "sim", "--board", "arty-a7-35", "--pty", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = server.stdout.readline().strip()
            assert main(["kat", known_answers(tmp_path, 1), *on(port)]) == 0
            assert cycles(*on(port)) == cycles("--cpu", "pipelined")
        finally:
            server.terminate()


def test_the_exported_design_does_not_call_itself_simulated():
    verilog = design(DEFAULT_BOARD, SocConfig(profile="plain"), BoardImage())[f"{NAME}.v"]
    [constant] = re.findall(r"\binfo\b\S* <?= (.*);", verilog)
    bit, _ = INFO_FIELDS["simulated_board"]
    assert not int(constant.removeprefix("32'd")) >> bit & 1


def test_a_healthy_board_recovers_from_its_reset_button(board):
    assert board.leds == (True, False, False)
    with Device.on_port(board.port, timeout=TIMEOUT) as device:
        assert not device.info.faults
        before = device.keygen(SET, coins=bytes(32))
        board.press_reset()
        assert device.keygen(SET, coins=bytes(32)) == before


def test_the_firmware_keeps_up_with_the_line_at_the_slowest_clock():
    with arty(mhz=SLOWEST_MHZ) as board, Device.on_port(board.port, timeout=TIMEOUT) as device:
        assert device.info.clock_hz == SLOWEST_MHZ * MHZ
        keys = device.keygen(SET)
        sent = device.encaps(keys.pk, SET)
        assert device.decaps(keys.sk, sent.ct, SET).ss == sent.ss


def test_a_killed_kat_does_not_fix_the_next_key(board, tmp_path):
    path = known_answers(tmp_path, 3)
    command = [*R5SOC, "kat", path, *on(board.port)]
    with subprocess.Popen(command) as client:
        while not board.await_leds().busy:
            pass
        client.kill()
    assert client.returncode == -signal.SIGKILL
    with Device.on_port(board.port, timeout=TIMEOUT) as device:
        seeds = [device.keygen(SET).pk[:16].hex().upper() for _ in range(2)]
    assert seeds[0] != seeds[1] and not any(seed in Path(path).read_text() for seed in seeds)


def test_two_boots_give_different_keys_with_no_host(no_host):
    with arty(no_host) as board:
        first = statuses_and_key(board)
        board.press_reset()
        board.await_leds()
        second = statuses_and_key(board)
    assert first[0] == second[0] == [Status.OK, Status.OK]
    assert first[1] != second[1]


def test_with_neither_noise_nor_host_there_is_no_key(no_host):
    with arty(no_host, share_of_ones=1) as board:
        assert board.leds.fault
        assert statuses_and_key(board)[0] == [Status.RANDOM, Status.RANDOM]


@pytest.mark.parametrize("share, fault", [(0, Fault.NOISE_STUCK), (0.9, Fault.NOISE_BIASED)])
def test_bad_noise_is_reported_and_can_be_dumped(share, fault, tmp_path, capsys):
    with arty(share_of_ones=share) as board:
        assert board.leds.fault
        with Device.on_port(board.port, timeout=TIMEOUT) as device:
            assert fault in device.info.faults
        assert main(["noise", str(tmp_path / "raw"), "--samples", "2000", *on(board.port)]) == 0
    assert "its samples are modelled" in capsys.readouterr().err
    samples = (tmp_path / "raw").read_bytes()
    assert len(samples) == 2000 and set(samples) <= {0, 1}
    assert sum(samples) / 2000 == pytest.approx(share, abs=0.05)


def mlkem_tag():
    """What the self-test's exchange gives with an independent package."""
    peer, coins = Peer(SMALLEST), bytes(range(96))
    pk, _ = peer.keygen(coins[:64])
    return peer.encrypt(pk, pk[:40], coins[64:])[-16:]


@pytest.mark.parametrize("answer", [known_tags, mlkem_tag])
def test_a_wrong_self_test_answer_stops_the_board(answer):
    tags = answer()
    spoiled = board_image().data.replace(tags, bytes([tags[0] ^ 1]) + tags[1:])
    with arty(BoardImage(spoiled, "2020")) as board:
        assert board.leds.fault
        with pytest.raises(DeviceError, match="self-test"):
            Device.on_port(board.port, timeout=TIMEOUT)
