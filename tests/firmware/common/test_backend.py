"""What the library makes of a back end that fails or declines, on the host with a mock driver."""

import ctypes
import itertools
import random
from pathlib import Path

import pytest
from r5soc.firmware.schemes import set_named
from r5soc.firmware.status import Status
from r5soc.soc import library
from r5soc.soc.software.c_header import header, write_headers
from r5soc.soc.software.cache import cached
from r5soc.soc.software.coprocessor_headers import driver_header
from r5soc.soc.software.sources import ROOT
from support.host_library import RandomSource, buffer

HERE = Path(__file__).parent
MESSAGE_BYTES = 40
MOST_TRIES = 60


@RandomSource
def ones(_context, out, length):
    ctypes.memset(out, 1, length)
    return 0


def load(params, *flags):
    platform = ["extern uint32_t mock_registers[];", "#define R5_COPROCESSOR_BASE mock_registers"]
    headers = driver_header() | header("r5_platform.h", platform)
    folder = cached("mock-driver", headers.values(), lambda into: write_headers(into, headers))
    flags = ["-O1", "-Wno-unused-parameter", library.WITH_COPROCESSOR, *flags]
    flags += [f"-I{folder}", f"-I{ROOT / 'drivers'}"]
    files = [HERE / "failing_driver.c", HERE / "nist_user.c", ROOT / "drivers/r5cop.h"]
    mocked = ctypes.CDLL(str(library.build_for_host([params], flags=flags, extra_files=files)))
    mocked.r5_set_random_source(ones, None)
    return mocked


def operations(params):
    """Each call's name, the lengths of its outputs, and its further arguments."""
    pk, sk, ct = map(
        random.Random(1).randbytes, (params.pk_bytes, params.sk_bytes, params.ct_bytes)
    )
    yield "r5_kem_keypair", [params.pk_bytes, params.sk_bytes], []
    yield "r5_kem_encaps", [params.ct_bytes, params.ss_bytes], [pk]
    yield "r5_kem_decaps", [params.ss_bytes], [ct, sk]
    if params.can_encrypt:
        sealed = ct + bytes(MESSAGE_BYTES + params.tag_bytes)
        message = bytes(MESSAGE_BYTES), ctypes.c_size_t(MESSAGE_BYTES)
        yield "r5_pke_encrypt", [len(sealed)], [*message, pk]
        yield "r5_pke_decrypt", [MESSAGE_BYTES], [sealed, ctypes.c_size_t(len(sealed)), sk]


@pytest.mark.parametrize(
    ("edition", "name"),
    [
        ("2020", "R5ND_1CCA_5d"),
        ("2020", "R5N1_1CCA_0d"),
        ("2020", "ML-KEM-512"),
        ("sneik", "R5ND_1PKE_5d"),
        ("2019", "R5N1_1KEM_0d"),
        pytest.param("2019", "R5N1_3PKE_0smallCT", marks=pytest.mark.long),
    ],
)
def test_whichever_hash_fails_the_call_fails_and_gives_zeros(edition, name):
    params = set_named(name, edition)
    mocked = load(params)
    mocked.r5_init(params.hash_engine)
    calls_made, failing_call = (
        ctypes.c_uint.in_dll(mocked, name) for name in ("calls_made", "failing_call")
    )

    def attempt(function, lengths, inputs, failing):
        calls_made.value, failing_call.value = 0, failing
        outputs = [buffer(length) for length in lengths]
        status = mocked[function](params.number, *outputs, *inputs)
        return status, any(any(output.raw) for output in outputs)

    for operation in operations(params):
        # The noise makes every tag wrong, and every key fail ML-KEM's checks.
        assert attempt(*operation, failing=0)[0] in (Status.OK, Status.TAG, Status.MALFORMED)
        calls = range(1, calls_made.value + 1)
        assert calls
        spread = calls[:: len(calls) // MOST_TRIES + 1]
        for failing in {*spread, *calls[-4:]}:
            result = attempt(*operation, failing=failing)
            # Sampling a matrix's offsets takes more or fewer calls, as the noise has it.
            if calls_made.value >= failing:
                assert result == (Status.HARDWARE, False), (operation[0], failing)


@pytest.mark.parametrize("fails", [False, True])
def test_a_kem_call_waits_once_for_its_program_and_gives_its_verdict(fails):
    params = set_named("R5ND_1CCA_5d")
    mocked = load(params)
    mocked.r5_init(0xFF)
    calls_made = ctypes.c_uint.in_dll(mocked, "calls_made")
    ctypes.c_uint.in_dll(mocked, "failing_call").value = fails
    for function, lengths, inputs in itertools.islice(operations(params), 3):
        calls_made.value = 0
        outputs = [ctypes.create_string_buffer(b"\1" * length, length) for length in lengths]
        status = mocked[function](params.number, *outputs, *inputs)
        assert (status, calls_made.value) == (Status.HARDWARE if fails else Status.OK, 1), function
        assert {byte for output in outputs for byte in output.raw} == {0 if fails else 1}, function


def test_without_the_fallback_a_declined_job_is_an_error():
    params = set_named("R5ND_1CCA_5d")
    mocked = load(params, library.WITHOUT_FALLBACK)
    for function, lengths, inputs in operations(params):
        outputs = [buffer(length) for length in lengths]
        assert mocked[function](params.number, *outputs, *inputs) == Status.HARDWARE
        assert not any(any(output.raw) for output in outputs)
