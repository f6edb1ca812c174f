"""r5_cpa_kem (section 2.4.4) and r5_cca_kem (section 2.4.5), one program for each operation.

Secrets that are needed again wait in the vault, the coprocessor's private memory.
"""

from ....gateware import isa
from ....gateware.assembler import Place, Program
from ....gateware.isa import Sink, Source, Store
from ...common.backend import KemPointer
from ..parameters import Round5Set
from .edition_hashes import hashes_of
from .inner import InnerScheme

PK, SK, CT, SS, EXTRA = map(Place, KemPointer)
VAULT = Place(isa.VAULT_POINTER)
_VAULT_WORD_BYTES = 4


def keypair(params: Round5Set) -> Program:
    """Algorithms 4 and 7.

    On entry the public key begins with sigma, and the secret key with the seed of S and, for a CCA
    set, y.
    """
    program = Program()
    InnerScheme(program, params, EXTRA).keygen(PK, SK)
    if params.cca:
        program.write(SK + 2 * params.kappa)
        program.copy(PK, Sink.MEMORY, params.pk_bytes, close=True, paired=True)
    return program


def encaps(params: Round5Set) -> Program:
    return _cca_encaps(params) if params.cca else _cpa_encaps(params)


def decaps(params: Round5Set) -> Program:
    return _cca_decaps(params) if params.cca else _cpa_decaps(params)


def _cpa_encaps(params: Round5Set) -> Program:
    """Algorithm 5: the secret is H(m, ct). EXTRA holds m and then rho."""
    program, kappa = Program(), params.kappa
    inner, hashes = InnerScheme(program, params, EXTRA), hashes_of(program, params)
    message, rho = EXTRA, EXTRA + kappa
    with inner.encrypt(PK, message, rho, CT, compare=False):
        hashes.begin("HCPAKEM", message)
        hashes.begin_item(params.ct_bytes)
    hashes.finish(SS, kappa)
    return program


def _cpa_decaps(params: Round5Set) -> Program:
    """Algorithm 6: the secret is H(m, ct), with the m that decryption gives."""
    program, kappa = Program(), params.kappa
    inner, hashes = InnerScheme(program, params, EXTRA), hashes_of(program, params)
    with inner.decrypt(SK, CT):
        hashes.begin("HCPAKEM", None)
    program.move(Source.CODEWORD, Sink.SPONGE, 8 * kappa, 1)
    inner.forget_message()
    hashes.add(CT, params.ct_bytes)
    hashes.finish(SS, kappa)
    return program


def _cca_encaps(params: Round5Set) -> Program:
    """Algorithm 8. EXTRA holds m, and `key` is the document's L."""
    program, kappa = Program(), params.kappa
    inner, hashes = InnerScheme(program, params, EXTRA), hashes_of(program, params)
    message = EXTRA
    key, g, rho = (VAULT + i * kappa for i in range(3))

    # (L, g, rho) = G(m, pk)
    hashes.begin("GCCAKEM", message)
    hashes.add(PK, params.pk_bytes)
    hashes.finish(key, 3 * kappa)

    # The ciphertext ends with g. It enters H(L, ct) as it is written.
    with inner.encrypt(PK, message, rho, CT, compare=False):
        hashes.begin("HCCAKEM", key)
        hashes.begin_item(params.ct_bytes)
    program.write(CT + (params.ct_bytes - kappa))
    with program.shared():
        program.copy(g, Sink.MEMORY | Sink.SPONGE, kappa, close=True)
        program.wipe(Store.VAULT, 3 * kappa // _VAULT_WORD_BYTES)
        hashes.finish(SS, kappa)
    return program


def _cca_decaps(params: Round5Set) -> Program:
    """Algorithm 9. Both possible secrets are hashed while the multiplier works; one is kept."""
    program, kappa = Program(), params.kappa
    inner, hashes = InnerScheme(program, params, EXTRA), hashes_of(program, params)
    y, pk = SK + kappa, SK + 2 * kappa
    key, rho, message, secret = (VAULT + i * kappa for i in range(4))

    def hash_ciphertext(prefix: Place) -> None:
        hashes.begin("HCCAKEM", prefix)
        with program.shared():
            hashes.add(CT, params.ct_bytes)
            hashes.close(kappa)

    # Decrypt m. Meanwhile `secret` becomes H(y, ct), the secret of a rejected ciphertext.
    with inner.decrypt(SK, CT):
        hash_ciphertext(y)
        with program.shared():
            hashes.take(secret, kappa)
            hashes.begin("GCCAKEM", None)
            program.write(message)
    program.move(Source.CODEWORD, Sink.SPONGE | Sink.MEMORY, 8 * kappa, 1, close=True)
    inner.forget_message()

    # (L, g, rho) = G(m, pk). L and rho are kept, and g is compared with the ciphertext's end.
    hashes.add(pk, params.pk_bytes)
    program.read(CT + (params.ct_bytes - kappa))
    with program.shared():
        hashes.close(3 * kappa)
        program.write(key)
        program.move(Source.SPONGE, Sink.MEMORY, kappa // 2)
        program.move(Source.SPONGE, Sink.MISMATCH, kappa // 2, xor_memory=True)
        program.move(Source.SPONGE, Sink.MEMORY, kappa // 2, close=True)

    # Encrypt m again and compare. Meanwhile H(L, ct) is made, the secret of an accepted one.
    with inner.encrypt(pk, message, rho, CT, compare=True):
        hash_ciphertext(key)

    # That replaces `secret` only if nothing differed. The write takes the same time either way.
    with program.shared():
        program.write(secret, if_equal=True)
        program.move(Source.SPONGE, Sink.MEMORY, kappa // 2, close=True)
        program.write(SS)
        program.copy(secret, Sink.MEMORY, kappa, close=True)
        program.wipe(Store.VAULT, 4 * kappa // _VAULT_WORD_BYTES)
    return program
