"""ML-KEM's three operations (section 6), with the input checks of section 7.

A failed check stops the program as REJECTED. Secrets that are needed again wait in the vault.
"""

from ....gateware import isa
from ....gateware.assembler import Place, Program
from ....gateware.fabric.commands import VAULT_WORDS
from ....gateware.isa import Sink, Source, Store
from ....gateware.units.ntt.commands import COEFFICIENT_BITS
from ...common.backend import KemPointer
from ..parameters import SEED_BYTES, MlKemSet
from .hashing import (
    G_LANES,
    H_LANES,
    SEED_FIELDS,
    SHA3_SUFFIX,
    SHAKE256_LANES,
    SHAKE_SUFFIX,
    WIDE,
    begin,
    copy_seed,
    take_seeds,
)
from .inner import InnerScheme

PK, SK, CT, SS, EXTRA = map(Place, KemPointer)
_SEEDS = [Place(isa.VAULT_POINTER) + i * SEED_BYTES for i in range(4)]


def _hash_and_load_key(program: Program, inner: InnerScheme, params: MlKemSet, ek: Place) -> None:
    """Leaves H(ek) as the sponge's output, and t with the NTT unit."""
    program.emit(isa.SPONGE, rate_lanes=H_LANES)
    inner.load(ek, params.k, COEFFICIENT_BITS, hashed=True)
    copy_seed(program, ek + params.vector_bytes, Sink.SPONGE)
    program.absorb(SHA3_SUFFIX, close=True)


def _derive_key_and_r(program: Program, message: Place, key_hash: Place, key: Place) -> None:
    """(K, r) = G(m ‖ H(ek))."""
    begin(program, G_LANES, message)
    program.read(key_hash, WIDE)
    with program.shared():
        program.move(Source.MEMORY, Sink.SPONGE, SEED_FIELDS, WIDE)
        program.absorb(SHA3_SUFFIX, close=True)
        take_seeds(program, key, 2)


def keypair(params: MlKemSet) -> Program:
    """Algorithm 16. On entry the secret key begins with d, and has z in its place."""
    program, sigma = Program(), _SEEDS[0]
    inner, rho = InnerScheme(program, params), PK + params.vector_bytes

    begin(program, G_LANES, SK)
    program.absorb(bytes([params.k]) + SHA3_SUFFIX, close=True)
    take_seeds(program, rho)
    take_seeds(program, sigma)
    inner.keygen(sigma, PK, SK)

    # The secret key goes on with a copy of the public key, and its hash.
    program.emit(isa.SPONGE, rate_lanes=H_LANES)
    program.write(SK + params.vector_bytes)
    inner.copy_t(Sink.MEMORY | Sink.SPONGE)
    copy_seed(program, rho, Sink.MEMORY | Sink.SPONGE, close=True)
    program.absorb(SHA3_SUFFIX, close=True)
    inner.forget(Store.VAULT)
    inner.write_last_t(PK)
    take_seeds(program, SK + params.vector_bytes + params.pk_bytes)
    return program


def encaps(params: MlKemSet) -> Program:
    """Algorithm 17, after the modulus check. EXTRA holds m."""
    program, (key, r, *_) = Program(), _SEEDS
    inner = InnerScheme(program, params)

    _hash_and_load_key(program, inner, params, PK)
    with program.shared():
        program.move(Source.UNREDUCED, Sink.MISMATCH, 1, 1)
        program.emit(isa.VERIFY)
        take_seeds(program, key)
        _derive_key_and_r(program, EXTRA, key, key)

    inner.begin_encrypting(r)
    write_last_row = inner.encrypt(PK, EXTRA, r, CT, compare=False)
    with program.shared():
        program.write(SS)
        copy_seed(program, key, Sink.MEMORY, close=True)
    inner.forget(Store.VAULT)
    write_last_row()
    return program


def decaps(params: MlKemSet) -> Program:
    """Algorithm 18. The hash check is made on the way, before anything is written."""
    program, (key, r, message, secret) = Program(), _SEEDS
    inner = InnerScheme(program, params)
    ek = SK + params.vector_bytes
    key_hash = ek + params.pk_bytes
    z = key_hash + SEED_BYTES

    # Decrypt m. Meanwhile `secret` becomes J(z ‖ c), the secret of a rejected ciphertext.
    begin(program, SHAKE256_LANES, z)
    inner.decrypt(SK, CT)
    with program.shared():
        program.absorb(SHAKE_SUFFIX, close=True)
        inner.take_message(message)
        take_seeds(program, secret)
    _derive_key_and_r(program, message, key_hash, key)

    # Encrypt m again and compare.
    inner.begin_encrypting(r)
    _hash_and_load_key(program, inner, params, ek)
    program.read(key_hash, WIDE)
    program.move(Source.SPONGE, Sink.MISMATCH, SEED_FIELDS, WIDE, xor_memory=True)
    program.emit(isa.VERIFY)
    compare_last_row = inner.encrypt(ek, message, r, CT, compare=True)
    inner.forget()
    compare_last_row()

    # K replaces `secret` only if nothing differed. The copy takes the same time either way.
    with program.shared():
        program.write(secret, if_equal=True)
        copy_seed(program, key, Sink.MEMORY, close=True)
        program.write(SS)
        copy_seed(program, secret, Sink.MEMORY, close=True)
        program.wipe(Store.VAULT, VAULT_WORDS)
    return program
