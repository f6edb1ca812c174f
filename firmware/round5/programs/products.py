"""The commands for Round5's products and masks."""

from ....gateware import isa
from ....gateware.assembler import Place, Program
from ....gateware.isa import Sink, Source
from ....gateware.units.ternary.commands import COLUMNS, DotOrder, ProductKind
from ..parameters import Round5Set

A_BANK, _PEER_BANK = 0, 1


def reduces_mask(params: Round5Set) -> bool:
    """Whether the mask is a product modulo 1 + x + ... + x^n."""
    return bool(params.ring and (not params.xe or params.edition == "2018"))


class Products:
    """Starts products, whose results the codec then takes."""

    def __init__(self, program: Program, params: Round5Set) -> None:
        self._program, self._params = program, params

    def convolve(self, bank: int, count: int, *, forget: bool, reduced: bool = True) -> None:
        """Starts the cyclic product, of length n + 1, of a bank's operand and the secret.

        If `reduced`, its results are coefficient n and then the first `count`. The codec subtracts
        the one from the others, which reduces modulo 1 + x + ... + x^n. Otherwise they are
        coefficients 1 to `count`. The 2018 edition has negative exponents in its secrets, and takes
        the last `count` coefficients. `forget` clears the secret once it has been used.
        """
        if self._params.edition == "2018":
            kind, first = ProductKind.CORRELATE, self._params.d - count
        else:
            # Coefficient i begins with the secret's last term, n − 1, which is −2 modulo n + 1.
            # That meets operand i + 2.
            first_coefficient = -1 if reduced else 1
            kind, first = ProductKind.CONVOLVE, first_coefficient + 2
        self._program.emit(
            isa.PRODUCT,
            kind=kind,
            bank=bank,
            first_operand=first,
            last_result=count if reduced else count - 1,
            forget=forget,
        )

    def correlate(self, kind: ProductKind, count: int, *, forget: bool) -> None:
        """Starts the product of the non-ring matrix A and one secret vector."""
        indexed = self._params.n_bar <= COLUMNS
        self._program.emit(
            isa.PRODUCT,
            kind=kind,
            bank=A_BANK,
            last_result=count - 1,
            forget=forget,
            indexed=indexed,
        )

    def load_peer(self, peer: Place) -> None:
        """Takes in the other party's B or U, of a ring set."""
        program, params = self._program, self._params
        program.read(peer, params.p_bits, paired=True)
        with program.shared():
            program.emit(isa.OPERAND, bank=_PEER_BANK)
            program.move(Source.MEMORY, Sink.OPERAND, params.d, params.p_bits, paired=True)

    def ring_mask(self, *, forget: bool) -> None:
        """Starts the mask of a ring set, from what `load_peer` took in."""
        params = self._params
        self.convolve(_PEER_BANK, params.mu, forget=forget, reduced=reduces_mask(params))

    def sum_dots(
        self, matrix: Place, vectors: int, order: DotOrder, *, run: int, forget: bool = False
    ) -> None:
        """Sums the mask of a non-ring set: the dot products of the secrets with B or U.

        The values come in runs of `run`: one from each vector, or with COLUMNS a whole vector.
        """
        program, params = self._program, self._params
        program.read(matrix, params.p_bits)
        program.emit(isa.DOTS, order=order, last_inner=run - 1, forget=forget)
        program.move(Source.MEMORY, Sink.DOTS, vectors * params.d, params.p_bits)

    def drain_dots(self, order: DotOrder, *, run: int) -> None:
        """Hands the sums to the codec."""
        self._program.emit(isa.DOTS, order=order, last_inner=run - 1, drain=1)
