"""The commands for the inner scheme, r5_cpa_pke (section 2.4.3), ordered so that engines overlap.

The mask is the product that hides the message in v: that of B and R, or of U and S.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ....gateware import isa
from ....gateware.assembler import Place, Program
from ....gateware.isa import Sink, Source, Store
from ....gateware.units.ternary.commands import (
    COLUMNS,
    MESSAGE_BITS,
    Addend,
    CodewordMode,
    DotOrder,
    ProductKind,
)
from ..parameters import OFFSET_RANGE, Round5Set
from .coding import Coding
from .edition_hashes import hashes_of
from .products import A_BANK, Products


class InnerScheme:
    """Writes key generation, encryption and decryption into a program.

    Encryption and decryption are `with` blocks. What the caller adds inside one runs while the
    multiplier works, when the mover and the sponge would otherwise be idle.

    `cursor` is a spare pointer that starts out equal to the public key's in key generation, and
    to the ciphertext's in decryption.
    """

    def __init__(self, program: Program, params: Round5Set, cursor: Place) -> None:
        self._program, self._params, self._cursor = program, params, cursor
        self._hashes = hashes_of(program, params)
        self._products, self._coding = Products(program, params), Coding(program, params)
        period = params.d + 1 if params.ring else OFFSET_RANGE
        program.emit(isa.SHAPE, last_term=params.d - 1, last_operand=period - 1)

    def keygen(self, pk: Place, seed: Place) -> None:
        """Algorithm 1: writes B, the rounded product of A and S, behind the sigma in `pk`."""
        program, params = self._program, self._params
        if params.ring:
            self._sample_all("SGEN", seed, 1)
            with self._hashes.uniform(pk):
                self._multiply_by_ring_a()
            self._coding.round_to_p(params.h1)
            program.write(pk + params.kappa)
            program.move(Source.CODEC, Sink.MEMORY, params.d, params.p_bits, close=True)
        else:
            self._non_ring_keygen(pk, seed)

    def _non_ring_keygen(self, pk: Place, seed: Place) -> None:
        program, params = self._program, self._params
        self._expand_matrix_a(pk)
        self._hashes.open_secrets("SGEN", seed, params.n_bar)
        keeps_columns = self._hashes.samples_ahead(params.n_bar)

        def multiply() -> None:
            self._hashes.next_secret("SGEN", seed, params.n_bar)
            self._products.correlate(ProductKind.GATHER, OFFSET_RANGE, forget=not keeps_columns)

        def scatter_column() -> None:
            """B is stored by rows, so a column's values are spread over it, onto zeros."""
            program.write(self._cursor + params.kappa)
            program.emit(isa.SCATTER, stride_bits=params.n_bar * params.p_bits)
            program.move(Source.CODEC, Sink.MEMORY, params.d, params.p_bits)
            program.emit(isa.ADVANCE, pointer=self._cursor.pointer, offset_bits=params.p_bits)

        multiply()
        self._coding.round_to_p(params.h1)
        program.write(pk + params.kappa)
        program.move(Source.ZERO, Sink.MEMORY, params.pk_bytes - params.kappa, 8, close=True)
        self._pipeline(params.n_bar, multiply, scatter_column)
        if keeps_columns:
            program.wipe(Store.SECRET, params.d)

    @contextmanager
    def encrypt(
        self, pk: Place, message: Place, rho: Place, ct: Place, *, compare: bool
    ) -> Iterator[None]:
        """Algorithm 2: writes U and v, and adds them to the hash that the block has opened.

        With `compare` it does neither, and sets MISMATCH if they differ from what is at `ct`. The
        mask and v come first, so that the long product for U runs beside the block.
        """
        program, params = self._program, self._params
        v = ct + params.u_bytes

        def multiply_row() -> None:
            self._products.correlate(ProductKind.SCATTER, params.d, forget=params.m_bar == 1)

        self._sample_all("RGEN", rho, params.m_bar)
        if params.ring:
            self._products.load_peer(pk + params.kappa)
            self._products.ring_mask(forget=False)
            with self._hashes.uniform(pk):
                self._coding.load_message(message)
                self._multiply_by_ring_a()
            self._coding.hide_message(v, compare=compare)
        else:
            spread = params.n_bar > COLUMNS
            order = DotOrder.SPREAD if spread else DotOrder.ROWS
            self._products.sum_dots(pk + params.kappa, params.n_bar, order, run=params.n_bar)
            self._products.drain_dots(order, run=COLUMNS if spread else params.m_bar)
            self._coding.load_message(message)
            self._coding.hide_message(v, compare=compare)
            self._expand_matrix_a(pk)
            multiply_row()
        program.wipe(self._message_stores, MESSAGE_BITS)
        yield

        self._coding.round_to_p(params.h2)
        sinks = self._coding.open_output(ct, params.p_bits, compare=compare)
        if not compare:
            sinks |= Sink.SPONGE
        one_row = params.m_bar == 1

        def put_row() -> None:
            program.move(
                Source.CODEC, sinks, params.d, params.p_bits, close=one_row, xor_memory=compare
            )

        self._pipeline(params.m_bar, multiply_row, put_row)
        if not one_row:
            program.wipe(Store.SECRET, params.d)
        u_bits = params.d * params.m_bar * params.p_bits
        if compare:
            self._coding.compare_padding(ct, u_bits)
            return
        # The hash still lacks U's padding and v. After several rows the write to memory is still
        # open too, and only a field can close it, so v is then written again over itself.
        sinks = Sink.SPONGE if one_row else sinks
        if u_bits % 8:
            program.move(Source.ZERO, sinks, 1, -u_bits % 8)
        program.copy(v, sinks, params.v_bytes, close=not one_row, paired=True)

    @contextmanager
    def decrypt(self, seed: Place, ct: Place) -> Iterator[None]:
        """Algorithm 3: leaves the corrected message as the next bits of Source.CODEWORD."""
        program, params = self._program, self._params

        def recover(ciphertext: Place, symbols: int) -> None:
            """Takes the mask from that many values of v, and rounds them to symbols."""
            program.read(ciphertext + params.u_bytes, params.t_bits)
            # The codec negates the mask by inverting its bits, which leaves 1 to add.
            self._coding.combine_with_mask(
                params.h3 + 1,
                Addend.MEMORY,
                up=params.p_bits - params.t_bits,
                down=params.p_bits - params.b_bits,
            )
            program.move(Source.CODEC, Sink.CODEWORD, symbols, params.b_bits)

        if params.n_bar > COLUMNS:  # S does not fit the store, so each column gives its symbol.
            self._coding.codeword(CodewordMode.LOAD, params.b_bits)
            self._hashes.open_secrets("SGEN", seed, params.n_bar)
            with program.repeat(params.n_bar):
                self._hashes.next_secret("SGEN", seed, params.n_bar)
                self._products.sum_dots(ct, 1, DotOrder.COLUMNS, run=params.d, forget=True)
                self._products.drain_dots(DotOrder.COLUMNS, run=1)
                recover(self._cursor, 1)
                program.emit(isa.ADVANCE, pointer=self._cursor.pointer, offset_bits=params.t_bits)
                program.wipe(Store.DOTS, 1)
            yield
        else:
            self._sample_all("SGEN", seed, params.n_bar)
            if params.ring:
                self._products.load_peer(ct)
                self._products.ring_mask(forget=True)
            else:
                self._products.sum_dots(ct, params.m_bar, DotOrder.COLUMNS, run=params.d)
                self._products.drain_dots(DotOrder.COLUMNS, run=params.m_bar)
            yield
            self._coding.codeword(CodewordMode.LOAD, params.b_bits)
            recover(ct, params.mu)
        self._coding.codeword(CodewordMode.CORRECT, 1)

    def forget_message(self) -> None:
        """Follows `decrypt` once its message has been taken."""
        if self._params.ring:
            self._program.wipe(self._message_stores, MESSAGE_BITS)
        else:
            self._program.wipe(self._message_stores | Store.SECRET, self._params.d)

    @property
    def _message_stores(self) -> int:
        return Store.CODEWORD if self._params.ring else Store.CODEWORD | Store.DOTS

    def _sample_all(self, label: str, seed: Place, count: int) -> None:
        self._hashes.open_secrets(label, seed, count)
        with self._program.repeat(count):
            self._hashes.next_secret(label, seed, count)

    def _multiply_by_ring_a(self) -> None:
        """Starts the product of the secret and A (section 2.4.2), which follows A as it is made."""
        self._await_a()
        self._products.convolve(A_BANK, self._params.d, forget=True)

    def _expand_matrix_a(self, sigma: Place) -> None:
        """A (section 2.4.2) is a vector, and the offset in it of each row."""
        self._program.wipe(Store.OFFSETS, OFFSET_RANGE)
        with self._hashes.uniform(sigma):
            self._await_a()
        self._hashes.offsets(sigma)

    def _await_a(self) -> None:
        self._program.emit(isa.OPERAND, bank=A_BANK, queued_words=self._hashes.uniform_words)

    def _pipeline(self, count: int, multiply: Callable[[], None], take: Callable[[], None]) -> None:
        """Makes `count` products, of which the first is under way. Each one's results are taken
        while the next is being made."""
        with self._program.repeat(count, start=1):
            multiply()
            take()
        take()
