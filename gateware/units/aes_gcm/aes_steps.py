"""The steps of an AES round (FIPS 197, section 5.1). A block's first byte is in its lowest bits."""

from amaranth import Cat, Module, Mux, Value

from ...fabric.parts.tables import look_up

BLOCK_BYTES = 16
BLOCK_BITS = 8 * BLOCK_BYTES


def _substitution_table() -> list[int]:
    """The S-box: the inverse in GF(2^8), and then an affine map."""
    powers_of_3 = [1]
    for _ in range(254):
        byte = powers_of_3[-1]
        powers_of_3.append(byte ^ byte << 1 ^ (0x11B if byte & 0x80 else 0))
    table = []
    for byte in range(256):
        inverse = powers_of_3[-powers_of_3.index(byte)] if byte else 0
        spread = inverse ^ inverse << 1 ^ inverse << 2 ^ inverse << 3 ^ inverse << 4
        table.append((spread ^ spread >> 8 ^ 0x63) & 0xFF)
    return table


def bytes_of(value: Value) -> list[Value]:
    return [value[start : start + 8] for start in range(0, len(value), 8)]


def sub_bytes(m: Module, value: Value) -> Value:
    table = _substitution_table()
    return Cat(look_up(m, table, byte, bits=8) for byte in bytes_of(value))


def times_x(byte: Value) -> Value:
    return Cat(0, byte[:7]) ^ Mux(byte[7], 0x1B, 0)


def shift_rows(state: Value) -> Value:
    cells = bytes_of(state)
    return Cat(cells[5 * i % BLOCK_BYTES] for i in range(BLOCK_BYTES))


def mix_columns(state: Value) -> Value:
    cells, mixed = bytes_of(state), []
    for i, own in enumerate(cells):
        second, third, fourth = (cells[i - i % 4 + (i + down) % 4] for down in (1, 2, 3))
        mixed.append(times_x(own ^ second) ^ second ^ third ^ fourth)
    return Cat(mixed)
