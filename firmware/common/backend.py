"""How backend.c calls a set's coprocessor programs."""

from enum import IntEnum


class Operation(IntEnum):
    """What a set may have a program for."""

    KEYPAIR = 0
    ENCAPS = 1
    DECAPS = 2
    """These two may stop as REJECTED, which says that the key is malformed."""
    SEAL = 3
    """Derives the cipher's key from a shared secret, and encrypts a whole message."""
    UNSEAL = 4
    """The reverse. It writes nothing unless the tag is right."""


class KemPointer(IntEnum):
    """The arguments of the three KEM programs."""

    PK = 1
    SK = 2
    CT = 3
    SS = 4
    EXTRA = 5
    """In ENCAPS, the random bytes. Otherwise a pointer that the program is free to advance, which
    starts at the public key in KEYPAIR and at the ciphertext in DECAPS."""


class MessagePointer(IntEnum):
    """The arguments of SEAL and UNSEAL. The tag follows the encrypted text."""

    SECRET = 1
    IN = 2
    OUT = 3
    LENGTH = 4
    """Not an address but the message's length in bytes."""


MAX_MESSAGE_BYTES = 1 << 23
"""Longer messages go through the cipher in pieces."""
