"""Prints docs/registers.md, the reference page for the registers and commands."""

from collections.abc import Iterable, Iterator, Sequence

from .config import BUILT_IN
from .fabric.declarations import Member
from .fabric.encoding import OPERAND_BITS, WORD_BITS, Command
from .fabric.registers import REGISTER_SUMMARIES, STATUS_SUMMARIES

_INTRODUCTION = f"""\
# Registers and commands

Generated from the gateware by `python -m r5soc.gateware.reference`. The
[programmer's guide](coprocessor.md) says how to use them.

A command is a word with its opcode in bits {OPERAND_BITS}–{WORD_BITS - 1}. An operand named \
`last_...` is a count less one.
An operand's upper bits, shown after a `+`, are in an `EXTEND` just before the command."""

# Python has these under the names of their kinds, but for one.
_PYTHON_NAMES = {"Capability": "Engine"}


def _table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    for row in (columns, ["---"] * len(columns), *rows):
        yield f"| {' | '.join(map(str, row))} |"


def _bits(first: int, count: int) -> str:
    if not count:
        return "none"
    return f"{first}–{first + count - 1}" if count > 1 else str(first)


def _operands(command: Command) -> Iterator[str]:
    for name, operand in command.operands.items():
        text = f"`{name}` {_bits(operand.offset, operand.bits)}"
        if operand.extra_bits:
            text += f" + {_bits(operand.extra_offset, operand.extra_bits)}"
        yield text


def _members(kind: type[Member], members: Sequence[Member]) -> Iterator[str]:
    yield f"\n## {_PYTHON_NAMES.get(kind.__name__, kind.__name__)}\n"
    yield f"{kind.__doc__}\n"
    columns = ("Bit" if kind.is_flag else "Number", "Name", "Meaning")
    yield from _table(columns, ((each.number, each.name, each.summary) for each in members))


def _lines() -> Iterator[str]:
    yield _INTRODUCTION
    yield "\n## Registers\n"
    yield from _table(
        ("Byte offset", "Name", "Use"),
        ((f"{4 * r:#04x}", r.name, text) for r, text in REGISTER_SUMMARIES.items()),
    )
    yield "\n## Status\n"
    yield from _table(
        ("Bit", "Name", "Meaning"),
        ((s.bit_length() - 1, s.name, text) for s, text in STATUS_SUMMARIES.items()),
    )
    yield "\n## Commands\n"
    yield from _table(
        ("Opcode", "Name", "Engine", "Operands and their bits", "Effect"),
        (
            (c.opcode, c.name, c.engine, ", ".join(_operands(c)), c.summary)
            for c in BUILT_IN.commands
        ),
    )
    yield "\n## Values of operands\n"
    yield from _table(
        ("Kind", "Meaning", "Values"),
        (
            (kind.__name__, kind.__doc__, ", ".join(f"{each.name} {each.value}" for each in kind))
            for kind in BUILT_IN.operand_enums
        ),
    )
    for kind, members in BUILT_IN.members.items():
        yield from _members(kind, members)


def page() -> str:
    return "".join(f"{line}\n" for line in _lines())


if __name__ == "__main__":
    print(page(), end="")
