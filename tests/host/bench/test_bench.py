import csv
import dataclasses
import json
import re
import statistics
from pathlib import Path
from types import SimpleNamespace

import pytest
from r5soc.firmware.round5.parameters import SETS
from r5soc.host.bench import baselines
from r5soc.host.bench.baselines import OPERATIONS
from r5soc.host.bench.measure import measure
from r5soc.host.bench.reference import expected_exchanges
from r5soc.host.bench.report import as_csv, make_report
from r5soc.host.bench.views.page import as_html
from r5soc.host.bench.views.tables import as_text
from r5soc.host.device import Device
from r5soc.host.errors import MismatchError
from r5soc.soc.software.sources import ROOT

PARAMS = SETS["R5ND_1CCA_5d"]
PQSOC_TOTAL = 130_000 + 195_000 + 276_000


def test_table_json_and_csv_agree(r5soc):
    out, _ = r5soc(f"bench --set {PARAMS.name} --seed s --breakdown --json j --csv c")
    report = json.loads(Path("j").read_text())
    fast, keccak, plain = report["results"]
    assert fast["total"] == fast["keygen"] + fast["encaps"] + fast["decaps"]
    assert fast["total"] < keccak["total"] < plain["total"]
    for other, total in ("pqsoc", PQSOC_TOTAL), ("plain", plain["total"]):
        assert fast["speed_up_over"][other] == pytest.approx(total / fast["total"], abs=0.001)
    assert (report["seeds"], report["cpu"], report["lanes"]["plain"]) == (["s"], "stock", 0)

    rows = csv.DictReader(Path("c").read_text().splitlines())
    for row, result in zip(rows, report["results"], strict=True):
        assert (row["profile"], int(row["decrypt"])) == (result["profile"], result["decrypt"])
        assert f"{result['total']:,}" in out
    for text in f"{PQSOC_TOTAL:,}", "6.94×", "Saarinen", "Where the cycles go", "32-byte message":
        assert text in out

    parts = fast["breakdown"]["keygen"]
    assert 0 < parts["multiplier"] < parts["coprocessor"] < fast["keygen"]
    assert plain["breakdown"]["keygen"]["cpu"] == plain["keygen"]


def test_a_real_board_is_not_called_simulated_and_has_no_area():
    expected = expected_exchanges([PARAMS], bytes(48))[PARAMS.name]
    with Device.simulated("plain", cpu="pipelined") as inside:
        # The host can see no more of this line than of a serial port.
        link = inside.link
        board = Device(SimpleNamespace(read=link.read, write=link.write))
        report = make_report([measure(PARAMS, expected, board, pke=False)], seed="s")
    assert (report["simulated"], report["board"]) == (False, True)
    assert report["results"][0]["luts"] is None
    assert next(csv.DictReader(as_csv(report).splitlines()))["simulated"] == "false"
    for text in as_text(report, breakdown=False), as_html(report):
        assert "On a board at 100 MHz" in text and "simulated board" not in text


def test_the_readmes_lead_over_r5embed_follows_from_the_records():
    rows = csv.DictReader((ROOT / "tests/host/bench/cycles.csv").read_text().splitlines())
    lead = statistics.geometric_mean(
        baselines.total("r5embed", row["set"]) / sum(int(row[name]) for name in OPERATIONS)
        for row in rows
        if (row["cpu"], row["profile"]) == ("stock", "plain") and row["set"].startswith("R5ND")
    )
    stated = re.search(r"([\d.]+)× as fast as r5embed", (ROOT / "README.md").read_text())
    assert float(stated[1]) == pytest.approx(lead, abs=0.01)


def test_seed_is_fresh_unless_given(r5soc):
    command = "bench --set R5ND_0CPA_2iot --profile fast --json -"
    first, second = (json.loads(r5soc(command)[0])["seeds"] for _ in range(2))
    assert first != second


@pytest.mark.parametrize("name", ["sk", "ct", "ss", "sealed"])
def test_wrong_output_gives_no_figure(device, name):
    right = expected_exchanges([PARAMS], bytes(48))[PARAMS.name]
    wrong = dataclasses.replace(right, **{name: getattr(right, name)[::-1]})
    with pytest.raises(MismatchError, match="gave a wrong"):
        measure(PARAMS, wrong, device, pke=True)


@pytest.mark.long
def test_lanes_override_the_profile(r5soc):
    command = "bench --set R5ND_1CPA_5d --profile compact --json -"
    usual, narrow = (
        json.loads(r5soc(c)[0])["results"][0] for c in (command, f"{command} --lanes 16")
    )
    assert narrow["lanes"] == 16
    assert narrow["total"] > usual["total"]
