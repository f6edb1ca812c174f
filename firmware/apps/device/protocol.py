"""The numbers of the serial protocol (docs/protocol.md). protocol_codes.h is made from them."""

from enum import IntEnum, IntFlag

VERSION = 1
MAX_REQUEST_BYTES = 0x40000
HELLO_ENTROPY_BYTES = 32
NOISE_BYTES = 256


class Reply(IntEnum):
    """A reply with a lower code carries the `Status` of a library call."""

    BOOTED = 0x20
    TRAP = 0x21
    DAMAGED = 0x22
    OUT_OF_STEP = 0x23
    WRONG_VERSION = 0x24
    BAD_REQUEST = 0x25
    NO_ROOM = 0x26
    BOOT_ROM = 0x27
    NO_UPLOADS = 0x28


class Request(IntEnum):
    HELLO = 0x40
    KEYGEN = 0x41
    ENCAPS = 0x42
    DECAPS = 0x43
    ENCRYPT = 0x44
    DECRYPT = 0x45
    CHECK_PUBLIC_KEY = 0x46
    CHECK_CIPHERTEXT = 0x47
    ENCRYPT_BEGIN = 0x48
    DECRYPT_BEGIN = 0x49
    STREAM_UPDATE = 0x4A
    ENCRYPT_FINISH = 0x4B
    DECRYPT_FINISH = 0x4C
    DRAW_SEED = 0x4D
    NOISE = 0x60
    PING = 0x61
    # For the boot ROM.
    ERASE = 0x70
    WRITE = 0x71
    RUN_ONCE = 0x72
    INSTALL = 0x73


class Fault(IntFlag):
    """What a board found wrong at power-up."""

    SELF_TEST = 1
    NOISE_STUCK = 2
    NOISE_BIASED = 4
