"""ML-KEM on the simulated SoC, through the commands and the Python API."""

import dataclasses
import json
import os
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization
from r5soc.firmware.mlkem.parameters import SETS
from r5soc.host.bench import baselines
from r5soc.host.device import Device
from r5soc.host.errors import DecryptionError, DeviceError, InputError
from support.host_library import flip
from support.mlkem_peer import SMALLEST, Peer, Q, each_set, hpke_suite, with_coefficient


@pytest.fixture(scope="module", params=["mlkem", "keccak"])
def device(request):
    with Device.simulated(request.param) as device:
        yield device


def test_the_commands_exchange_with_cryptography_both_ways(r5soc):
    suite = hpke_suite(SETS[1])
    r5soc("keygen --set ml-kem-768 --pk pk --sk sk")
    assert r5soc("key sk")[0].startswith("sk: secret key of ML-KEM-768, 2400 bytes")
    sk = serialization.load_pem_private_key(Path("sk").read_bytes(), None)
    pk = serialization.load_pem_public_key(Path("pk").read_bytes())

    r5soc("encaps --pk pk --ct ct --ss ss")
    assert sk.decapsulate(Path("ct").read_bytes()) == Path("ss").read_bytes()
    ss, ct = pk.encapsulate()
    Path("ct").write_bytes(ct)
    r5soc("decaps --sk sk --ct ct --ss ss --force")
    assert Path("ss").read_bytes() == ss
    assert r5soc("check --pk pk --ct ct")[0] == "pk: passed\nct: passed\n"

    Path("letter").write_bytes(letter := os.urandom(100))
    r5soc("encrypt --pk pk letter sealed")
    assert suite.decrypt(Path("sealed").read_bytes(), sk) == letter
    Path("sealed").write_bytes(suite.encrypt(letter, pk))
    r5soc("decrypt --sk sk sealed opened")
    assert Path("opened").read_bytes() == letter


def test_raw_keys_and_their_refusal(r5soc):
    on = "--set ML-KEM-512 --profile keccak"
    r5soc(f"keygen --raw --pk pk --sk sk {on}")
    r5soc(f"encaps --pk pk --ct ct --ss ss {on}")
    ct, ss, pk, sk = (Path(name).read_bytes() for name in ("ct", "ss", "pk", "sk"))
    assert Peer(SMALLEST).decaps(sk, ct) == ss
    r5soc("key sk --set ML-KEM-512 -o sk.pem")
    r5soc("decaps --sk sk.pem --ct ct --ss again --profile keccak")
    assert Path("again").read_bytes() == ss
    Path("pk").write_bytes(with_coefficient(pk, 7, Q))
    assert "pk: the public key is malformed: a coeff" in r5soc(f"check --pk pk {on}", status=1)[1]


@each_set
def test_the_device_draws_a_fresh_seed_and_agrees_with_kyber_py(device, params):
    peer, keys, coins = Peer(params), device.keygen(params), os.urandom(32)
    assert (keys.pk, keys.sk) == peer.keygen(keys.sk.seed)
    assert device.keygen(params).sk.seed != keys.sk.seed
    sent = device.encaps(keys.pk, coins=coins)
    assert (sent.ct, sent.ss) == peer.encaps(keys.pk, coins)
    for ct in sent.ct, flip(sent.ct, 9):
        assert device.decaps(keys.sk, ct).ss == peer.decaps(keys.sk, ct)


@pytest.mark.long
def test_a_streamed_message_is_hpke_too():
    message, coins = os.urandom(40_000), os.urandom(32)
    with Device.simulated(for_set=SMALLEST) as device:
        keys = device.keygen(SMALLEST)
        sealed = device.encrypt(keys.pk, message, coins=coins).ciphertext
        assert sealed == Peer(SMALLEST).encrypt(keys.pk, message, coins)
        assert device.decrypt(keys.sk, sealed).message == message


def test_a_secret_key_that_fails_the_hash_check_is_named(device):
    keys, sealed = device.keygen(SMALLEST), bytes(SMALLEST.ct_bytes + 16)
    altered = flip(keys.sk, 8 * (SMALLEST.sk_bytes - 40))
    for call, data in (device.decaps, sealed[:-16]), (device.decrypt, sealed):
        with pytest.raises(InputError, match=r"secret key is malformed: .* hash check"):
            call(altered, data, SMALLEST)
    with pytest.raises(DecryptionError):
        device.decrypt(keys.sk, sealed)


def test_a_public_key_that_fails_the_modulus_check_is_named(device):
    bad = with_coefficient(device.keygen(SMALLEST).pk, 511, Q)
    with pytest.raises(InputError, match=r"public key is malformed: .* modulus check"):
        device.encaps(bad, SMALLEST)


def test_a_board_with_older_firmware_is_told_what_to_do(device, monkeypatch):
    round5_only = tuple(name for name in device.info.sets if name.startswith("R5"))
    monkeypatch.setattr(device._session, "info", dataclasses.replace(device.info, sets=round5_only))
    with pytest.raises(DeviceError, match=r"older .* no ML-KEM-768. Run `r5soc build`"):
        device.keygen("ML-KEM-768")


def test_the_coprocessor_keeps_to_its_targets_and_is_the_default(r5soc):
    r5soc("bench --set module --kem-only --seed 1 --json j")
    rows = json.loads(Path("j").read_text())["results"]
    assert {row["profile"] for row in rows} == {"mlkem", "keccak", "plain"}
    totals = [row["total"] for row in rows if row["profile"] == "mlkem"]
    assert all(total <= most for total, most in zip(totals, (7000, 9500, 12_500), strict=True))


def test_plain_c_keeps_its_lead_over_mlkem_native_in_12_kb_of_stack(r5soc):
    r5soc("bench --set module --profile plain --kem-only --seed 0 --json j --html h")
    report = json.loads(Path("j").read_text())
    assert [row["set"] for row in report["results"]] == [params.name for params in SETS]
    for row in report["results"]:
        assert 1.5 * row["total"] <= baselines.total("mlkem-native", row["set"])
        assert row["stack_bytes"] <= 12_000
    assert all(system in Path("h").read_text() for system in ("RISQrypt", "Adams Bridge"))
