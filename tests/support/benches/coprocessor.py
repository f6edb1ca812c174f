"""The coprocessor alone in Verilator, with a RAM on its DMA port."""

import struct
import subprocess
from dataclasses import replace
from pathlib import Path

from r5soc.firmware.common.backend import KemPointer, MessagePointer, Operation
from r5soc.firmware.schemes import scheme_of
from r5soc.gateware.assembler import link
from r5soc.gateware.config import PROFILES
from r5soc.gateware.fabric.registers import Register, Status
from r5soc.sim.verilator import verilate
from r5soc.soc.coprocessor import coprocessor_verilog

RAM_BASE = 0x4000_0000
RAM_END = RAM_BASE + (1 << 19)
FAST = replace(PROFILES["fast"], pipelined_dma=True)
MLKEM = replace(PROFILES["mlkem"], pipelined_dma=True)
"""As they are in the SoC."""


class Bench:
    def __init__(self, config=FAST, *, stall=0.0):
        self.bus_bits = config.bus_bits
        files = [coprocessor_verilog(config), Path(__file__).with_name("coprocessor.cpp")]
        model = verilate("r5_coprocessor", files)
        self._process = subprocess.Popen([model], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._ask("s", int(256 * stall), config.pipelined_dma)
        self.forget_buffers()
        self.reset()
        assert self.wait() == Status.ABORTED

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.communicate()

    def _ask(self, request, a=0, b=0, data=b""):
        self._process.stdin.write(struct.pack("=3I", ord(request), a, b) + data)
        self._process.stdin.flush()
        (length,) = struct.unpack("=I", self._process.stdout.read(4))
        return self._process.stdout.read(length)

    def _words(self, *request):
        return struct.unpack("=2I", self._ask(*request))

    def forget_buffers(self):
        self._free = RAM_BASE

    def put(self, data, *, misalign=0, at=None):
        if at is None:
            at = self._free + misalign
            self._free = (at + len(data) + 19) & ~3
        self._ask("p", at - RAM_BASE, len(data), data)
        return at

    def get(self, address, length):
        return self._ask("g", address - RAM_BASE, length)

    def write(self, register, value=0):
        self._ask("w", register, value)

    def read(self, register):
        return self._words("r", register)[0]

    def tick(self, cycles):
        self._ask("t", cycles)

    def reset(self):
        self._ask("t", 1, 1)

    def wait(self, cycles=50_000_000):
        return Status(self._words("i", Register.STATUS, cycles // 2)[0])

    def trace(self):
        """The cycles run since the last call, and a digest of their DMA and engine activity."""
        return self._words("c")

    def state(self):
        return self._ask("d")

    def start(self, program, pointers):
        image = link([program])
        code = self.put(struct.pack(f"<{len(image.words)}I", *image.words))
        for number, address in {0: code, **pointers}.items():
            self.write(Register.POINTER + number, address)
        self.write(Register.START, image.entries[0])

    def execute(self, program, pointers):
        self.start(program, pointers)
        return self.wait()


class Operations:
    """One set's programs on a bench. Each call lays its buffers out alike, at odd addresses."""

    def __init__(self, bench, params):
        self.bench, self.params = bench, params

    def run(self, operation, inputs, outputs, extra=None, values=None):
        bench = self.bench
        bench.forget_buffers()
        sized = {name: inputs.get(name, b"").ljust(size, b"\xa5") for name, size in outputs.items()}
        buffers = {**inputs, **sized}
        places = {name: bench.put(data, misalign=name % 4) for name, data in buffers.items()}
        if extra:
            places[KemPointer.EXTRA] = places[extra]
        program = scheme_of(self.params).programs(self.params)[operation]
        self.status = bench.execute(program, {**places, **(values or {})})
        return [bench.get(places[name], size) for name, size in outputs.items()]

    def _succeed(self, *arguments, **options):
        outputs = self.run(*arguments, **options)
        assert self.status == 0
        return tuple(outputs)

    def keygen(self, coins):
        outputs = {KemPointer.PK: self.params.pk_bytes, KemPointer.SK: self.params.sk_bytes}
        return self._succeed(Operation.KEYPAIR, self._placed(coins), outputs, KemPointer.PK)

    def encaps(self, pk, coins):
        outputs = {KemPointer.CT: self.params.ct_bytes, KemPointer.SS: self.params.ss_bytes}
        return self._succeed(
            Operation.ENCAPS, {KemPointer.PK: pk, KemPointer.EXTRA: coins}, outputs
        )

    def decaps(self, sk, ct):
        inputs, outputs = (
            {KemPointer.SK: sk, KemPointer.CT: ct},
            {KemPointer.SS: self.params.ss_bytes},
        )
        return self._succeed(Operation.DECAPS, inputs, outputs, KemPointer.CT)[0]

    def seal(self, ss, message):
        inputs = {MessagePointer.SECRET: ss, MessagePointer.IN: message}
        outputs, length = (
            {MessagePointer.OUT: len(message) + 16},
            {MessagePointer.LENGTH: len(message)},
        )
        return self._succeed(Operation.SEAL, inputs, outputs, values=length)[0]

    def unseal(self, ss, sealed):
        """The output buffer, whatever `status` says."""
        inputs, size = {MessagePointer.SECRET: ss, MessagePointer.IN: sealed}, len(sealed) - 16
        return self.run(
            Operation.UNSEAL,
            inputs,
            {MessagePointer.OUT: size},
            values={MessagePointer.LENGTH: size},
        )[0]

    def encrypt(self, pk, message, coins):
        ct, ss = self.encaps(pk, coins)
        return ct + self.seal(ss, message)

    def decrypt(self, sk, ciphertext):
        ct, sealed = ciphertext[: self.params.ct_bytes], ciphertext[self.params.ct_bytes :]
        return self.unseal(self.decaps(sk, ct), sealed)


class Round5(Operations):
    def _placed(self, coins):
        kappa, end = self.params.kappa, (2 + self.params.cca) * self.params.kappa
        return {KemPointer.PK: coins[:kappa], KemPointer.SK: coins[kappa:end]}


class MlKem(Operations):
    def _placed(self, coins):
        return {KemPointer.SK: coins[:32].ljust(self.params.sk_bytes - 32, b"\xa5") + coins[32:]}
