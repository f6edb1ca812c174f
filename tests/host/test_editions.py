"""The earlier editions on the simulated SoC, through the API and the commands."""

import json
import random
from pathlib import Path

import pytest
from r5soc.boards.firmware import board_image, known_tags
from r5soc.firmware.schemes import sets_of
from r5soc.host.bench import baselines
from r5soc.host.device import Device
from r5soc.host.errors import DecryptionError, DeviceError
from r5soc.host.kat.answers import known_kinds, records, response_file
from r5soc.host.keys import load_key
from r5soc.host.sets import find_set
from r5soc.soc.software.sources import ROOT
from support.host_library import HostLibrary, coins_for, flip

long = pytest.mark.long


def check_exchange(device, params):
    rng, library = random.Random(params.name), HostLibrary(params)
    keygen_coins, coins = coins_for(params, rng)
    keys = device.keygen(params.name, coins=keygen_coins)
    assert (keys.pk, keys.sk) == library.keygen(keygen_coins)
    sent = device.encaps(keys.pk, params.name, coins=coins)
    assert (sent.ct, sent.ss) == library.encaps(keys.pk, coins)
    for ct in sent.ct, flip(sent.ct, 0):
        assert device.decaps(keys.sk, ct, params.name).ss == library.decaps(keys.sk, ct)
    if params.cca:
        sealed = device.encrypt(keys.pk, b"short", params.name, coins=coins).ciphertext
        assert sealed == library.encrypt(keys.pk, b"short", coins)
        assert device.decrypt(keys.sk, sealed, params.name).message == b"short"
        with pytest.raises(DecryptionError):
            device.decrypt(keys.sk, flip(sealed, 8 * len(sealed) - 1), params.name)


@pytest.mark.parametrize(
    ("edition", "profile", "names"),
    [
        ("2019", "fast", "R5ND_1KEM_5d R5ND_3PKE_0d R5N1_1PKE_0d"),
        ("2018", "fast", "R5ND_1KEM R5ND_3PKE R5ND_5PKE"),
        pytest.param("2019", "keccak", "R5ND_3PKE_5d R5N1_1KEM_0d", marks=long),
        pytest.param("2018", "plain", "R5ND_1KEM R5ND_5PKE", marks=long),
        pytest.param("sneik", "plain", "R5ND_1KEM_5d R5ND_3PKE_5d", marks=long),
        pytest.param("sneik", "sneik", "R5ND_1KEM_5d R5ND_3PKE_5d R5N1_1KEM_0d", marks=long),
    ],
)
def test_device_agrees_with_the_host_build(edition, profile, names):
    with Device.simulated(profile, edition=edition) as device:
        assert device.info.edition == edition
        assert [*device.info.sets] == [p.name for p in sets_of(edition) if "smallCT" not in p.name]
        for name in names.split():
            check_exchange(device, find_set(name, edition))


@long
def test_sneik_profile_streams_a_long_message_and_has_no_keccak():
    params, message = find_set(None, "sneik"), random.Random(1).randbytes(40_000)
    with Device.simulated("sneik", edition="sneik") as device:
        assert device.profiles == ["sneik", "plain"]
        keys = device.keygen()
        sealed = device.encrypt(keys.pk, message).ciphertext
        assert HostLibrary(params).decrypt(keys.sk, sealed) == message
        assert device.decrypt(keys.sk, sealed).message == message


def test_a_device_with_another_edition_says_so(device):
    with pytest.raises(DeviceError, match="is for edition 2020, not 2019"):
        device.keygen(find_set(None, "2019"))


def test_file_commands(r5soc):
    Path("in").write_bytes(b"message")
    for command in (
        "keygen --pk pk --sk sk",
        "encaps --pk pk --ct ct --ss sent",
        "decaps --sk sk --ct ct --ss received",
        "encrypt --pk pk in sealed",
        "decrypt --sk sk sealed out",
    ):
        r5soc(f"{command} --edition 2018")
    assert len(load_key("pk")) == 810
    assert Path("sent").read_bytes() == Path("received").read_bytes()
    assert Path("out").read_bytes() == b"message"


def test_bench_quotes_the_editions_paper(r5soc):
    out, _ = r5soc("bench --edition 2018 --set R5ND_1KEM --profile fast")
    assert "647,000" in out and "Shorter Messages" in out and "PQSoC *" not in out


def test_r5sneik_is_compared_with_pqsoc_by_its_lattice_parameters():
    assert "pqsoc-for-sneik" in baselines.systems_of("sneik")
    assert baselines.total("pqsoc-for-sneik", "R5ND_3PKE_5d") == 207_000 + 290_000 + 401_000


@long
def test_r5sneik_on_its_engine_takes_an_eighth_of_pqsocs_cycles(r5soc):
    out, _ = r5soc("bench --edition sneik --set pqsoc --profile sneik --kem-only --json -")
    ratios = [row["speed_up_over"]["pqsoc-for-sneik"] for row in json.loads(out)["results"]]
    assert len(ratios) == 8 and min(ratios) >= 8


@long
def test_the_example_runs_in_a_single_set_build_of_r5sneik(r5soc):
    example = ROOT / "examples" / "editions" / "exchange.c"
    options = "--edition sneik --set R5ND_1KEM_5d --profile plain --flat-profile"
    _, profile = r5soc(f"sim {example} {options}")
    assert "permute_in_c" in profile and "keccak" not in profile


def test_kat_reads_the_title_of_2018(r5soc):
    params = find_set("R5ND_1PKE", "2018")
    [kind] = known_kinds(params)
    text = response_file(params, [next(records(params, kind, HostLibrary(params)))])
    assert text.startswith(b"# Round5 R5ND_1PKE\n")
    Path("a.rsp").write_bytes(text)
    assert "ok" in r5soc("kat --edition 2018 a.rsp")[0]
    assert "--edition 2018" in r5soc("kat a.rsp", 1)[1]


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("keygen --set R5ND_1PKE_5d --pk a --sk b", "--edition 2019 or --edition sneik"),
        ("kat --edition sneik --set R5N1_3PKE_0smallCT", "goes with --edition 2019"),
        ("kat --edition 2018 --set R5ND_2KEM", "`r5soc sets --edition 2018`"),
        ("encrypt --edition 2018 --set R5ND_1KEM --pk pk b c", "such as R5ND_3PKE"),
        ("kat --edition 2019 --set R5ND_1KEM_5d --profile standalone", "only edition 2020"),
    ],
)
def test_wrong_usage(r5soc, command, complaint):
    Path("pk").write_bytes(bytes(find_set("R5ND_1KEM", "2018").pk_bytes))
    assert complaint in r5soc(command, 2)[1]


def test_sets_says_that_an_edition_is_superseded(r5soc):
    out, _ = r5soc("sets --edition 2018")
    assert "R5ND_5PKE" in out and "superseded" in out and "2^" not in out


@long
@pytest.mark.parametrize("edition", ["2019", "sneik", "2018"])
def test_a_boards_image_holds_its_editions_self_test(edition):
    assert known_tags(edition) in board_image(edition=edition).data
    assert known_tags(edition) != known_tags()
