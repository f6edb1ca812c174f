"""Between lists of coefficients and the NTT unit's rows."""

from r5soc.gateware.units.ntt.commands import ROW_COEFFICIENTS


def to_rows(values):
    return [values[i : i + ROW_COEFFICIENTS] for i in range(0, len(values), ROW_COEFFICIENTS)]


def from_rows(rows):
    return [row[i] for row in rows for i in range(ROW_COEFFICIENTS)]
