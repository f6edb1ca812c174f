"""The commands for K-PKE (section 5), ordered so that the sponge and the processor overlap.

A polynomial passes the mover just after an entry of the matrix has been asked for. The sponge then
has that hash and the one before it to work on.
"""

from collections.abc import Callable
from functools import partial

from ....gateware import isa
from ....gateware.assembler import Place, Program
from ....gateware.isa import Sink, Source, Store
from ....gateware.units.ntt.commands import (
    COEFFICIENT_BITS,
    DECODED_ENTRIES,
    ENTRIES_PER_REGISTER,
    FIELDS,
    NOISE_ENTRIES,
    Factor,
    Supply,
)
from ..parameters import POLY_BYTES, MlKemSet, N
from .hashing import draw_matrix_column, draw_matrix_entry, draw_noise

# The vector that multiplies the matrix is in the even registers, and sums are in the odd ones.
_VECTOR, _SUMS, _SPARE = (0, 2, 4, 6), (1, 3, 5, 7), 8
_ETA2 = 2
_MESSAGE_BITS = 1


class InnerScheme:
    """Writes key generation, encryption and decryption into a program.

    An inverse transform leaves out its division by 128, so the vector is divided before its own.
    """

    def __init__(self, program: Program, params: MlKemSet) -> None:
        self._program, self._params = program, params

    def keygen(self, sigma: Place, ek: Place, s: Place) -> None:
        """Algorithm 13, from line 3: writes s, and t but for its last row. `ek` has rho already.

        `copy_t` and `write_last_t` must follow.
        """
        program, k, eta = self._program, self._params.k, self._params.eta1
        for number, register in enumerate(_VECTOR[:k]):
            self._transform(Supply.NOISE, Factor.ONE, register)
            self._send_out(register)
            draw_noise(program, sigma, eta, number)
        outputs = [key + row * POLY_BYTES for key in (s, ek) for row in range(k)][:-1]
        for row in range(k):
            self._transform(Supply.NOISE, Factor.ONE, _SUMS[row])
            output_bits = COEFFICIENT_BITS if row < k - 1 else 0
            self._dot(Supply.MATRIX, _SUMS[row], accumulate=True, output_bits=output_bits)
            draw_noise(program, sigma, eta, k + row)
            for column in range(k):
                draw_matrix_entry(program, self._rho(ek), row, column)
                if column in (max(k - 3, 0), k - 1) and outputs:
                    self._write(outputs.pop(0), COEFFICIENT_BITS)

    def copy_t(self, sinks: int) -> None:
        k = self._params.k
        for register in *_SUMS[:k], _SUMS[k - 1]:
            self._send_out(register)
        self._program.move(Source.POLYNOMIAL, sinks, k * FIELDS, 2 * COEFFICIENT_BITS)

    def write_last_t(self, ek: Place) -> None:
        self._write(ek + (self._params.k - 1) * POLY_BYTES, COEFFICIENT_BITS)

    def load(self, place: Place, count: int, bits: int, *, hashed: bool = False) -> None:
        """Decodes that many polynomials, and if `hashed` also gives their bytes to the sponge."""
        sinks = Sink.POLYNOMIAL | (Sink.SPONGE if hashed else 0)
        self._program.read(place, 2 * bits)
        self._program.move(Source.MEMORY, sinks, count * FIELDS, 2 * bits)

    def begin_encrypting(self, r: Place) -> None:
        """Algorithm 14, lines 9 to 12 and 18. Before or after this, the caller loads t."""
        self._transform_vector(Supply.NOISE, Factor.ONE_128TH)
        with self._program.repeat(self._params.k):
            draw_noise(self._program, r, self._params.eta1)

    def encrypt(
        self, ek: Place, message: Place, r: Place, ct: Place, *, compare: bool
    ) -> Callable[[], None]:
        """The rest of algorithm 14, but for the last row of u. Returns what sends that out.

        With `compare` it writes nothing, and sets MISMATCH if `ct` does not hold the ciphertext.
        v comes first, since it needs no part of the matrix.
        """
        program, params, k = self._program, self._params, self._params.k
        put = self._compare if compare else self._write

        def sum_up(supply: Supply, output_bits: int) -> None:
            with program.shared():
                self._dot(supply, _SUMS[0])
                program.emit(isa.TRANSFORM, source=_SUMS[0], target=_SPARE, inverse=True)
                self._add(Supply.NOISE, _SPARE, output_bits)

        def put_u(row: int) -> None:
            put(ct + row * N * params.du // 8, params.du)

        sum_up(Supply.DECODED, 0)
        self._add(Supply.DECODED, _SPARE, params.dv)
        draw_noise(program, r, _ETA2, 2 * k)
        for row in range(k):
            sum_up(Supply.MATRIX, params.du)
            draw_matrix_column(program, self._rho(ek), row, k)  # A is transposed here.
            # By now the processor has finished with the row before the last.
            if row == 0:
                with program.shared():
                    self.load(message, 1, _MESSAGE_BITS)
            elif row == 1:
                put(ct + params.u_bytes, params.dv)
                program.wipe(Store.DECODED, DECODED_ENTRIES)
            else:
                put_u(row - 2)
            draw_noise(program, r, _ETA2, k + row)
        put_u(k - 2)
        return partial(put_u, k - 1)

    def decrypt(self, s: Place, ct: Place) -> None:
        """Algorithm 15. It also gives the ciphertext to the sponge."""
        program, params = self._program, self._params
        self._transform_vector(Supply.DECODED, Factor.MINUS_ONE_128TH)
        self._dot(Supply.DECODED, _SUMS[0])
        program.emit(isa.TRANSFORM, source=_SUMS[0], target=_SPARE, inverse=True)
        self._add(Supply.DECODED, _SPARE, _MESSAGE_BITS)
        self.load(ct, params.k, params.du, hashed=True)
        self.load(s, params.k, COEFFICIENT_BITS)
        self.load(ct + params.u_bytes, 1, params.dv, hashed=True)

    def take_message(self, message: Place) -> None:
        """Follows `decrypt`."""
        self._write(message, _MESSAGE_BITS)

    def forget(self, other_stores: int = 0) -> None:
        """Waits for the processor, and then wipes in the background."""
        entries = max((_SPARE + 1) * ENTRIES_PER_REGISTER, NOISE_ENTRIES)
        self._program.wipe(Store.POLYNOMIALS | Store.NOISE | other_stores, entries)

    def _rho(self, ek: Place) -> Place:
        return ek + self._params.vector_bytes

    def _transform(self, supply: Supply, factor: Factor, register: int) -> None:
        self._program.emit(isa.MULTIPLY, supply=supply, factor=factor, target=_SPARE)
        self._program.emit(isa.TRANSFORM, source=_SPARE, target=register)

    def _transform_vector(self, supply: Supply, factor: Factor) -> None:
        with self._program.shared():
            for register in _VECTOR[: self._params.k]:
                self._transform(supply, factor, register)

    def _dot(
        self, supply: Supply, register: int, *, accumulate: bool = False, output_bits: int = 0
    ) -> None:
        """Sums the products of the vector and as many polynomials from `supply`."""
        *_, last = vector = _VECTOR[: self._params.k]
        for source in vector:
            self._program.emit(
                isa.MULTIPLY,
                supply=supply,
                factor=Factor.REGISTER,
                source=source,
                target=register,
                accumulate=accumulate or source != vector[0],
                output_bits=output_bits if source == last else 0,
            )

    def _add(self, supply: Supply, register: int, output_bits: int) -> None:
        self._program.emit(
            isa.MULTIPLY, supply=supply, target=register, accumulate=True, output_bits=output_bits
        )

    def _send_out(self, register: int) -> None:
        self._add(Supply.ZERO, register, COEFFICIENT_BITS)

    def _write(self, place: Place, bits: int) -> None:
        self._program.write(place)
        with self._program.shared():
            self._program.move(Source.POLYNOMIAL, Sink.MEMORY, FIELDS, 2 * bits, close=True)

    def _compare(self, place: Place, bits: int) -> None:
        self._program.read(place, 2 * bits)
        with self._program.shared():
            self._program.move(Source.POLYNOMIAL, Sink.MISMATCH, FIELDS, 2 * bits, xor_memory=True)
