"""Two SoCs make the same calls with different secrets. After each, their registers must be the
same, and their RAM outside the caller's buffers, so nothing computed from a secret is left."""

import random
import subprocess
import sys
from pathlib import Path

import pytest
from r5soc.firmware.schemes import set_named
from r5soc.firmware.status import Status
from r5soc.gateware.config import Engine
from r5soc.soc.layout import RAM_BASE
from support.monitor import Buffer, Monitor

MESSAGE_BYTES = 58
SHAKE128 = 4
SCRATCH_REGISTERS = (5, 6, 7, *range(11, 18), *range(28, 32))
RETURN_INSTRUCTION = (0x8082).to_bytes(2, "little")


class Twins:
    def __init__(self, monitors):
        self.monitors = monitors
        self.expects_zeros = True
        self.generators = [random.Random(number) for number in range(len(monitors))]

    def put(self, data, **options):
        [buffer] = {monitor.put(data, **options) for monitor in self.monitors}
        return buffer

    def make_secret(self, buffer):
        for monitor, generator in zip(self.monitors, self.generators, strict=True):
            monitor.fill(buffer, generator.randbytes(buffer.length))

    def share(self, buffer):
        """The second SoC gets the first one's contents. Public data may stay on the stack."""
        self.monitors[1].fill(buffer, self.monitors[0].get(buffer))

    def flip(self, buffer, index):
        for monitor in self.monitors:
            place = buffer.part(index % buffer.length, 1)
            monitor.fill(place, bytes([monitor.get(place)[0] ^ 1]))

    def supply(self, coins, length):
        for monitor in self.monitors:
            monitor.call("supply", coins, length)

    def call(self, name, *arguments, status=Status.OK, zeroed=()):
        """`status` is None for a function without a result."""
        for monitor in self.monitors:
            assert status in (monitor.call(name, *arguments), None), name
            assert monitor.canaries_are_intact(), name
            assert not any(any(monitor.get(buffer)) for buffer in zeroed), name
        first, second = (monitor.outside_buffers() for monitor in self.monitors)
        if first != second:
            places = [hex(RAM_BASE + i) for i, byte in enumerate(first) if byte != second[i]]
            pytest.fail(f"{name} left {len(places)} secret bytes, from {places[0]} to {places[-1]}")
        first, second = (monitor.registers() for monitor in self.monitors)
        if places := [f"x{i}" for i, word in enumerate(first) if word != second[i]]:
            pytest.fail(f"{name} left secrets in registers: {places}")
        assert not (self.expects_zeros and any(first[i] for i in SCRATCH_REGISTERS)), name

    def stop_clearing_registers(self):
        """Before the first call, while the instruction cache does not hold the function."""
        self.expects_zeros = False
        for monitor in self.monitors:
            monitor.fill(Buffer(monitor.symbols["r5_leave"], 2), RETURN_INSTRUCTION)

    def same(self, one, other):
        return [monitor.get(one) == monitor.get(other) for monitor in self.monitors]


@pytest.fixture
def twins(system):
    with Monitor(*system.split()) as first, Monitor(*system.split()) as second:
        yield Twins([first, second])


class Calls:
    """Every call of one set. The buffers begin at all four alignments."""

    def __init__(self, twins, params):
        self.twins, self.s, self.set = twins, params, params.number
        sizes = [
            params.pk_bytes,
            params.sk_bytes,
            params.ct_bytes + MESSAGE_BYTES + params.tag_bytes,
        ]
        sizes += [3 * params.ss_bytes, params.ss_bytes, params.ss_bytes]
        sizes += [MESSAGE_BYTES, MESSAGE_BYTES]
        buffers = [twins.put(size, misalign=(i + 1) % 4) for i, size in enumerate(sizes)]
        self.pk, self.sk, self.sealed, self.coins, self.ss, self.ss_again = buffers[:6]
        self.message, self.opened = buffers[6:]
        self.ct = self.sealed.part(0, params.ct_bytes)
        self.stream = twins.put(twins.monitors[0].variable("stream_bytes"))
        twins.make_secret(self.message)

    def call(self, name, *arguments, seeds=3, **expected):
        self.twins.make_secret(self.coins)
        if name.startswith("kem_keypair") and self.s.keygen_draws[0].public:
            self.twins.share(self.coins.part(0, self.s.ss_bytes))  # The seed of A.
        self.twins.supply(self.coins, seeds * self.s.ss_bytes)
        self.twins.call(f"r5_{name}", *arguments, **expected)

    def kem(self):
        keypair = "kem_keypair", self.set, self.pk, self.sk
        encaps = "kem_encaps", self.set, self.ct, self.ss, self.pk
        decaps = "kem_decaps", self.set, self.ss_again, self.ct, self.sk
        too_few = len(self.s.keygen_draws) - 1
        self.call(*keypair, seeds=too_few, status=Status.RANDOM, zeroed=[self.pk, self.sk])
        self.call("kem_keypair_from_seed", *keypair[1:], self.coins, self.s.seed_bytes, seeds=0)
        self.call(*keypair)
        self.twins.share(self.pk)
        if self.s.scheme == "mlkem":
            self.twins.share(self.sk.part(self.s.vector_bytes, self.pk.length + 32))  # With H(ek).
        elif self.s.cca:
            self.twins.share(self.sk.part(2 * self.s.kappa, self.pk.length))
        too_few = len(self.s.encaps_draws) - 1
        self.call(*encaps, seeds=too_few, status=Status.RANDOM, zeroed=[self.ct, self.ss])
        self.call(*encaps)
        self.twins.share(self.ct)
        self.call(*decaps)
        assert self.twins.same(self.ss, self.ss_again) == [True, False]
        self.twins.flip(self.ct, 0)
        self.call(*decaps)
        assert not any(self.twins.same(self.ss, self.ss_again))

    def pke(self):
        decrypt = "pke_decrypt", self.set, self.opened, self.sealed, self.sealed.length, self.sk
        self.call("pke_encrypt", self.set, self.sealed, self.message, MESSAGE_BYTES, self.pk)
        self.call(*decrypt)
        assert all(self.twins.same(self.opened, self.message))
        self.twins.flip(self.sealed, -1)
        self.call(*decrypt, status=Status.TAG, zeroed=[self.opened])
        encrypt = "pke_encrypt", self.set, self.sealed, self.message, MESSAGE_BYTES, self.pk
        self.call(*encrypt, seeds=0, status=Status.RANDOM, zeroed=[self.sealed])

    def streams(self):
        stream, wiped = self.stream, {"zeroed": [self.stream]}
        body = self.sealed.address + self.s.ct_bytes
        tag = Buffer(body + MESSAGE_BYTES, self.s.tag_bytes)

        def update(out, in_):
            for start, length in (0, 7), (7, MESSAGE_BYTES - 7):
                self.call("stream_update", stream, out + start, in_ + start, length)

        self.call("encrypt_begin", stream, self.set, self.ct, self.pk)
        update(body, self.message.address)
        self.call("encrypt_finish", stream, tag, **wiped)
        for status in Status.OK, Status.TAG:
            self.call("decrypt_begin", stream, self.set, self.ct, self.sk)
            update(self.opened.address, body)
            self.call("decrypt_finish", stream, tag, status=status, **wiped)
            assert all(self.twins.same(self.opened, self.message))
            self.twins.flip(tag, 0)
        self.call("encrypt_begin", stream, self.set, self.ct, self.pk)
        self.call("decrypt_finish", stream, tag, status=Status.STATE, **wiped)
        self.call("encrypt_begin", stream, self.set, self.ct, self.pk)
        self.call("stream_abort", stream, status=None, **wiped)

    def refusals(self):
        self.call("kem_keypair", self.set, self.sk, self.sk, status=Status.OVERLAP)
        self.call("kem_encaps", self.set, self.pk, self.ss, self.pk, status=Status.OVERLAP)
        self.call("kem_decaps", 99, self.ss, self.ct, self.sk, status=Status.SET)

    def failed_input_checks(self):
        self.twins.make_secret(self.sk)
        self.twins.share(self.sk.part(self.s.vector_bytes, self.pk.length + 32))
        bad_pk, outputs = self.sk.part(self.s.vector_bytes, 0), [self.ct, self.ss]
        refused = {"status": Status.MALFORMED}
        self.call("kem_encaps", self.set, *outputs, bad_pk, zeroed=outputs, **refused)
        self.call("kem_decaps", self.set, self.ss, self.ct, self.sk, zeroed=[self.ss], **refused)

    def bus_errors(self):
        """An input runs off the end of the RAM, so the coprocessor fails in mid-operation."""
        cut_off = Buffer(self.twins.monitors[0].ram_end - 40, 0)
        failed = {"status": Status.HARDWARE}
        outputs = self.ct, self.ss
        self.call("kem_encaps", self.set, *outputs, cut_off, zeroed=outputs, **failed)
        self.call("kem_decaps", self.set, self.ss, cut_off, self.sk, zeroed=[self.ss], **failed)
        if self.s.cca and Engine.AES_GCM in self.twins.monitors[0].config.engines:
            arguments = self.set, self.sealed, cut_off, MESSAGE_BYTES, self.pk
            self.call("pke_encrypt", *arguments, zeroed=[self.sealed], **failed)
            self.call("encrypt_begin", self.stream, self.set, self.ct, self.pk)
            arguments = self.stream, self.opened, cut_off, MESSAGE_BYTES
            self.call("stream_update", *arguments, zeroed=[self.stream, self.opened], **failed)


QUICK = [
    ("fast stock 2020", "R5ND_1CCA_5d"),
    ("fast stock 2020", "R5ND_1CPA_0d"),
    ("compact stock 2020", "R5ND_1CCA_5d"),
    ("keccak stock 2020", "R5N1_1CPA_0d"),
    ("keccak stock 2020", "ML-KEM-512"),
    ("mlkem stock 2020", "ML-KEM-512"),
    ("plain pipelined 2020", "R5ND_1CCA_5d"),
]
LONG = [
    ("fast pipelined 2020", "R5ND_5CCA_0d"),
    ("fast stock 2020", "R5N1_1CCA_0d"),
    ("compact pipelined 2020", "R5ND_3CCA_5d"),
    ("keccak pipelined 2020", "R5ND_5CCA_5d"),
    ("plain stock 2020", "R5ND_3CCA_0d"),
    ("plain stock 2020", "R5N1_1CPA_0d"),
    ("plain pipelined 2020", "ML-KEM-1024"),
    ("fast stock 2020", "ML-KEM-768"),
    ("mlkem pipelined 2020", "ML-KEM-1024"),
    *(("full pipelined 2020", name) for name in ("ML-KEM-768", "R5ND_3CCA_5d")),
    *((f"{profile} stock 2019", "R5ND_1PKE_5d") for profile in ("fast", "keccak", "plain")),
    *((f"{profile} stock sneik", "R5ND_1PKE_5d") for profile in ("sneik", "plain")),
    *((f"{profile} stock 2018", "R5ND_1PKE") for profile in ("fast", "plain")),
]


@pytest.mark.parametrize(
    ("system", "name"), [*QUICK, *(pytest.param(*case, marks=pytest.mark.long) for case in LONG)]
)
def test_no_call_leaves_a_secret(twins, system, name):
    calls = Calls(twins, set_named(name, system.split()[-1]))
    calls.kem()
    calls.refusals()
    if calls.s.cca:
        twins.share(calls.sk)  # Both must accept. Their shared secrets and messages still differ.
        calls.pke()
        calls.streams()
    if calls.s.scheme == "mlkem":
        calls.failed_input_checks()
    elif Engine.RING in twins.monitors[0].config.engines:
        twins.make_secret(calls.sk.part(0, calls.s.kappa))
        calls.bus_errors()


@pytest.mark.parametrize("system", ["keccak", "plain"])
def test_no_hash_leaves_a_secret(twins, system):
    state = twins.put(twins.monitors[0].variable("hash_bytes"))
    data, out = twins.put(400, misalign=1), twins.put(400, misalign=2)
    twins.make_secret(data)
    twins.call("r5_hash_begin", state, SHAKE128)
    twins.call("r5_hash_absorb", state, data, data.length)
    twins.call("r5_hash_squeeze", state, out, out.length)
    twins.call("r5_hash_absorb", state, data, 1, status=Status.STATE, zeroed=[state])
    twins.call("r5_cshake_begin", state, SHAKE128, data, 9, data, data.length)
    twins.call("r5_hash_end", state, status=None, zeroed=[state])
    if system == "keccak":
        twins.call("r5_hash_begin", state, SHAKE128)
        twins.call("r5_hash_absorb", state, data, 168)
        cut_off = twins.monitors[0].ram_end - 40
        twins.call("r5_hash_absorb", state, cut_off, 168, status=Status.HARDWARE, zeroed=[state])


@pytest.mark.parametrize("system", ["plain"])
def test_one_derived_byte_on_the_stack_is_found(twins):
    secret = twins.put(2)
    twins.make_secret(secret)
    with pytest.raises(pytest.fail.Exception, match="left 1 secret bytes"):
        twins.call("leave_a_trace", secret, status=None)


@pytest.mark.parametrize("system", ["fast"])
def test_registers_that_are_not_cleared_are_found(twins):
    twins.stop_clearing_registers()
    calls = Calls(twins, set_named("R5ND_1CCA_5d"))
    with pytest.raises(pytest.fail.Exception, match="left secrets in registers"):
        calls.kem()
        calls.streams()


@pytest.mark.parametrize("profile", ["fast", "plain"])
def test_a_users_application_is_left_no_secret(profile):
    """Each run has fresh random bytes. This library is built without link-time optimization."""
    command = [Path(sys.executable).with_name("r5soc"), "sim", "--profile", profile]
    command += ["--set", "R5ND_1CCA_5d", Path(__file__).with_name("leftovers.c")]
    first, second = (
        subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
        for _ in range(2)
    )
    assert first[:-1] == second[:-1]
    assert first[-1].startswith("secret") and first[-1] != second[-1]
