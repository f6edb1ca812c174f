import array
import hashlib
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from r5soc.firmware.apps.device.protocol import Request
from r5soc.firmware.round5.parameters import SETS
from r5soc.firmware.status import Status
from r5soc.gateware.config import PROFILES
from r5soc.host.bench.reference import expected_exchanges
from r5soc.host.device import MAX_MESSAGE_BYTES, Device
from r5soc.host.errors import DecryptionError, DeviceError, InputError, UsageError
from r5soc.host.keys import Key
from r5soc.host.sets import find_set
from r5soc.soc.software.cache import cache_root
from r5soc.soc.software.sources import ROOT

SET = "R5ND_1CCA_5d"
PARAMS = SETS[SET]
LARGEST = "R5N1_3CCA_0smallCT"


@pytest.fixture(scope="module")
def keys(shared_device):
    return shared_device.keygen(SET)


def test_the_first_build_works_in_an_ascii_locale(tmp_path):
    # Everything is generated anew. Only Verilator's slow builds are shared with the other tests.
    (cache_root() / "model").mkdir(parents=True, exist_ok=True)
    (tmp_path / "model").symlink_to(cache_root() / "model")
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    script = (
        "from r5soc.host.device import Device; from r5soc.soc.library import build_for_host;"
        f"build_for_host(); print(len(Device.simulated('keccak').keygen('{SET}').pk))"
    )
    environment = os.environ | locale | {"R5SOC_CACHE": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment)
    assert int(printed) == PARAMS.pk_bytes


def test_device_describes_itself(device):
    info = device.info
    assert (info.profile, info.cpu, info.clock_hz) == ("fast", "stock", 100_000_000)
    assert (info.lanes, info.engines) == (PROFILES["fast"].lanes, PROFILES["fast"].engines)
    assert info.ram_bytes == 128 * 1024
    assert set(SETS) - set(info.sets) == {LARGEST}


def test_exchange_with_the_default_set(device):
    keys = device.keygen()
    sent = device.encaps(keys.pk)
    assert len(keys.pk) == SETS["R5ND_3CCA_5d"].pk_bytes
    assert device.decaps(keys.sk, sent.ct).ss == sent.ss
    assert "sk=" not in repr(keys)


def test_keys_differ_between_calls_and_between_boots(device):
    keys = {device.keygen(SET).sk for _ in range(2)}
    for _ in range(2):
        with Device.simulated("fast") as fresh:
            keys.add(fresh.keygen(SET).sk)
    assert len(keys) == 4


def test_injected_bytes_last_one_request(device):
    coins = bytes(range(96))
    assert device.keygen(SET, coins=coins).pk[:16] == coins[:16]
    assert device.keygen(SET).pk[:16] not in coins


def test_too_few_injected_bytes_fail(device):
    with pytest.raises(DeviceError, match="no random bytes"):
        device.keygen(SET, coins=bytes(32))


def test_ignoring_engines_gives_the_cycles_of_the_lesser_profile(device):
    coins = bytes(48)
    accelerated = device.keygen(SET, coins=coins)
    for profile in "keccak", "plain":
        device.use_profile(profile)
        with Device.simulated(profile) as lesser:
            expected = lesser.keygen(SET, coins=coins)
        assert device.keygen(SET, coins=coins) == expected
        assert expected.sk == accelerated.sk
        assert expected.cycles > 10 * accelerated.cycles
    with pytest.raises(DeviceError, match="cannot run as compact"):
        device.use_profile("compact")


def test_cost_does_not_depend_on_the_previous_call(device, keys):
    first = device.encaps(keys.pk, SET)
    device.use_profile("plain")
    assert device.keygen(SET).stack_bytes > 2000
    device.use_profile("fast")
    second = device.encaps(keys.pk, SET, coins=bytes(16))
    assert first.stack_bytes == second.stack_bytes < 2000
    assert device.encaps(keys.pk, SET, coins=bytes(range(16))).cycles == second.cycles


@pytest.mark.parametrize("length", [0, 1, 33, 70_001])
def test_encryption_round_trip(device, keys, length):
    message = random.Random(length).randbytes(length)
    sealed = device.encrypt(keys.pk, message, SET).ciphertext
    assert len(sealed) == PARAMS.ct_bytes + length + 16
    assert device.decrypt(keys.sk, sealed, SET).message == message


def test_stream_gives_the_bytes_of_one_call(device, keys, monkeypatch):
    message, coins = random.Random(0).randbytes(17_000), bytes(16)
    whole = device.encrypt(keys.pk, message, SET, coins=coins)
    monkeypatch.setattr(device, "_fits_one_call", lambda *_: False)
    done = []
    pieces = device.encrypt(keys.pk, message, SET, coins=coins, progress=done.append)
    assert pieces.ciphertext == whole.ciphertext
    first_piece, everything = done
    assert first_piece % 16 == 0 and 15_000 < first_piece < everything == 17_000


@pytest.mark.parametrize("length", [20, 30_000])
def test_bad_ciphertexts_give_no_plaintext(device, keys, length):
    message = random.Random(length).randbytes(length)
    sealed = device.encrypt(keys.pk, message, SET).ciphertext
    wrong_tag = sealed[:-1] + bytes([sealed[-1] ^ 1])
    other_sk = device.keygen(SET).sk
    cases = (keys.sk, wrong_tag), (keys.sk, sealed[:-1]), (keys.sk, sealed[:9]), (other_sk, sealed)
    for sk, ciphertext in cases:
        with pytest.raises(DecryptionError):
            device.decrypt(sk, ciphertext, SET)
        assert message[:16] not in device.link.ram()


def test_secrets_are_gone_from_ram_once_delivered(device):
    keys = device.keygen(SET)
    ram = device.link.ram()
    sent = device.encaps(keys.pk, SET)
    ram += device.link.ram()
    device.decaps(keys.sk, sent.ct, SET)
    ram += device.link.ram()
    assert bytes.fromhex("e1279d6b") * 4 in ram, "the dump should show the stack's marks"
    for secret in keys.sk[:16], keys.sk[16:32], sent.ss:
        assert secret[:8] not in ram


def test_interrupted_stream_is_closed_on_the_device(device, keys):
    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        device.encrypt(keys.pk, bytes(40_000), SET, progress=interrupt)
    header = bytes([list(SETS).index(SET), 0xFF]) + bytes(6)
    assert device._session.request(Request.ENCRYPT_FINISH, header).code == Status.STATE


def test_checks_find_malformed_vectors(device, keys):
    assert device.check_public_key(keys.pk, SET).cycles > 0
    assert device.check_ciphertext(device.encaps(keys.pk, SET).ct, SET).cycles > 0
    with pytest.raises(InputError, match="malformed"):
        device.check_public_key(bytes(PARAMS.pk_bytes), SET)


def test_keys_bring_their_set(device):
    keys = device.keygen("R5ND_3CPA_5d")  # Its public key is as long as the default set's.
    sent = device.encaps(keys.pk)
    assert device.decaps(keys.sk, sent.ct).ss == sent.ss
    assert device.decaps(bytes(keys.sk), sent.ct, "R5ND_3CPA_5d").ss == sent.ss
    with pytest.raises(UsageError, match="one exchange only"):
        device.encrypt(keys.pk, b"")
    with pytest.raises(UsageError, match="not of R5ND_3CCA_5d"):
        device.encaps(keys.pk, "R5ND_3CCA_5d")
    with pytest.raises(InputError, match="is a secret key"):
        device.encaps(keys.sk)
    with pytest.raises(DeviceError, match="edition 2020, not 2019"):
        device.encaps(Key(keys.pk, "public", find_set(None, "2019")))


@pytest.mark.parametrize("coins", [b"", bytes(16)])
def test_nothing_is_encrypted_to_a_malformed_key(device, keys, coins):
    pk = bytearray(keys.pk)
    device.encaps(pk, SET)
    pk[16:] = bytes(len(pk) - 16)
    with pytest.raises(InputError, match="public key is malformed"):
        device.encaps(pk, SET, coins=coins)
    for length in 0, 70_000:
        with pytest.raises(InputError, match="public key is malformed"):
            device.encrypt(pk, bytes(length), SET, coins=coins)


def test_key_is_tested_once_and_outside_the_counted_cycles(device):
    def encaps(on):
        before = on.link.cycles()
        return on.encaps(pk, coins=bytes(16)), on.link.cycles() - before

    pk = device.keygen(SET).pk
    with Device.simulated() as stranger:
        (tested, slow), (known, quick), (own, as_quick) = map(encaps, (stranger, stranger, device))
        test_cycles = stranger.check_public_key(pk).cycles
    assert tested == known == own
    assert slow - test_cycles > max(quick, as_quick)


def test_threads_on_one_device_get_their_own_results(device, keys, monkeypatch):
    monkeypatch.setattr(device, "_fits_one_call", lambda *_: False)  # A stream is many requests.

    def work(number):
        coins, message = bytes([number]) * 16, bytes([number]) * 9
        sent = device.encaps(keys.pk, coins=coins)
        return sent.ct, sent.ss, device.encrypt(keys.pk, message, coins=coins).ciphertext

    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(work, range(8)))
    assert together == [work(number) for number in range(8)]


def test_forked_process_cannot_use_or_close_the_device(device):
    if not (child := os.fork()):
        try:
            device.close()
            device.keygen(SET)
        except DeviceError as error:
            os._exit(0 if "belongs to the process" in str(error) else 1)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
    assert device.keygen(SET).cycles


def test_any_buffer_serves_as_bytes(device, keys):
    words, coins = array.array("I", range(9)), bytes(16)
    sealed = device.encrypt(memoryview(keys.pk), words, SET, coins=memoryview(coins)).ciphertext
    assert sealed == device.encrypt(keys.pk, words.tobytes(), coins=coins).ciphertext
    assert device.decrypt(memoryview(keys.sk), memoryview(sealed), SET).message == words.tobytes()
    sent = device.encaps(bytearray(keys.pk), SET)
    assert device.decaps(keys.sk, memoryview(sent.ct)).ss == sent.ss
    assert device.check_ciphertext(memoryview(sent.ct), SET).cycles


def test_closed_device_says_so(keys):
    with Device.simulated() as device:
        device.close()
    for call in device.keygen, lambda: device.encrypt(keys.pk, bytes(70_000)):
        with pytest.raises(DeviceError, match="is closed"):
            call()


def test_simulator_works_among_many_open_files(many_open_files):
    with Device.simulated() as device:
        assert device.keygen(SET).cycles


def test_refusals(device, keys):
    with pytest.raises(DeviceError, match=r"128 KiB of RAM, too little for .*512 KiB"):
        device.keygen(LARGEST)
    with pytest.raises(InputError, match="at most 16 MiB"):
        device.encrypt(keys.pk, bytes(MAX_MESSAGE_BYTES + 1), SET)
    with pytest.raises(UsageError, match="one exchange only"):
        device.encrypt(bytes(keys.pk), b"", "R5ND_1CPA_5d")


@pytest.mark.long
def test_simulator_picks_a_ram_that_fits_the_largest_set():
    expected = expected_exchanges([SETS[LARGEST]], bytes(48))[LARGEST]
    with Device.simulated(for_set=LARGEST) as device:
        assert device.keygen(LARGEST, coins=expected.keygen_coins).sk == expected.sk
        assert device.decaps(expected.sk, expected.ct, LARGEST).ss == expected.ss
        sealed = device.encrypt(expected.pk, bytes(100_000), LARGEST).ciphertext
        assert device.decrypt(expected.sk, sealed, LARGEST).message == bytes(100_000)


@pytest.mark.long
@pytest.mark.parametrize("profile", ["fast", "plain"])
def test_a_mebibyte_takes_linear_time(profile):
    message = hashlib.shake_128().digest(2**20)
    with Device.simulated(profile) as device:
        keys = device.keygen(SET)
        eighth, whole = (device.encrypt(keys.pk, m, SET) for m in (message[: 2**17], message))
        assert device.decrypt(keys.sk, whole.ciphertext, SET).message == message
    assert whole.cycles <= 8 * eighth.cycles


def test_examples_in_the_docs_run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "python-api.md").read_text()
    for example in page.split("```python")[1:]:
        exec(example.split("```")[0], {})
    assert len(capsys.readouterr().out.split()) == 3
