"""ML-KEM's declaration."""

from collections.abc import Sequence

from ...gateware.assembler import Program
from ..common.backend import Operation
from ..scheme import Constants, Scheme
from .parameters import SETS, MlKemSet, c_constants
from .programs import hpke, kem


class MlKem(Scheme[MlKemSet]):
    name = "mlkem"
    title = "ML-KEM"
    malformed_reason = "a coefficient is 3329 or more, so it fails the modulus check of FIPS 203"
    malformed_secret_reason = "its hash of the public key fails the hash check of FIPS 203"
    sets = SETS

    def constants(self, sets: Sequence[MlKemSet]) -> dict[str, Constants]:
        return {"mlkem_constants.h": c_constants(sets)}

    def programs(self, params: MlKemSet) -> dict[Operation, Program]:
        return {
            Operation.KEYPAIR: kem.keypair(params),
            Operation.ENCAPS: kem.encaps(params),
            Operation.DECAPS: kem.decaps(params),
            Operation.SEAL: hpke.seal(params),
            Operation.UNSEAL: hpke.unseal(params),
        }
