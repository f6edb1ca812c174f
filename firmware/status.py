"""What a call of the C library returns. `r5_status` in C is generated from this."""

from enum import IntEnum


class Status(IntEnum):
    OK = 0
    SET = 1
    RANDOM = 2
    LENGTH = 3
    TAG = 4
    MALFORMED = 5
    STATE = 6
    HARDWARE = 7
    FUNCTION = 8
    OVERLAP = 9

    @property
    def c_name(self) -> str:
        return "R5_OK" if self == Status.OK else f"R5_ERROR_{self.name}"


CAUSES = {
    Status.SET: "no such set in this build, or a CPA set asked to encrypt",
    Status.RANDOM: "no random source, or it failed",
    Status.LENGTH: "a message, ciphertext or seed of impossible length",
    Status.TAG: "the ciphertext was altered or is for another key",
    Status.MALFORMED: "the key or ciphertext failed its scheme's check",
    Status.STATE: "a stream or hash call out of order",
    Status.HARDWARE: "the coprocessor reported an error or did not finish",
    Status.FUNCTION: "no such hash function",
    Status.OVERLAP: "an output or context overlaps another buffer",
}
