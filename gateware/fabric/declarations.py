"""What a unit declares, and what a unit is.

The command encoding, the C header, the register page, the breakdown of cycles and the waveform
view all follow from these declarations. Every number in them is fixed by the unit that takes it.

Every `r5soc` command reads the built-in declarations, and Amaranth is slow to import. So they do
not import it, and the built-in units import their engines only in `attach`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING, ClassVar, Self, TypeVar

from .encoding import Command

if TYPE_CHECKING:
    from .backplane import Backplane


class Member(int):
    """One of at most `room` numbered things. As an integer it is the value that names it."""

    room: ClassVar[int] = 16
    is_flag: ClassVar[bool] = True
    """Whether several can be named at once, each by a bit of its own."""

    name: str
    number: int
    summary: str

    def __new__(cls, name: str, number: int, summary: str) -> Self:
        if not 0 <= number < cls.room:
            kind = cls.__name__.lower()
            raise ValueError(f"{kind} {name}: its number is from 0 to {cls.room - 1}, not {number}")
        member = super().__new__(cls, 1 << number if cls.is_flag else number)
        member.name, member.number, member.summary = name, number, summary
        return member


class Source(Member):
    """Where MOVE takes its fields from."""

    is_flag = False


class Sink(Member):
    """Where MOVE puts its fields: any number of these at once."""


class Store(Member):
    """The memories that WIPE clears: any number of these at once."""


class Activity(Member):
    """The bits of the `activity` output. Engines overlap, so several may be set in one cycle."""


class Capability(Member):
    """The bits by which firmware learns which engines the gateware has."""

    room = 8


_Item = TypeVar("_Item", bound=Command | Member)


def _number(item: Command | Member) -> int:
    return item.opcode if isinstance(item, Command) else item.number


def _merged(groups: Iterable[Sequence[_Item]]) -> tuple[_Item, ...]:
    items: list[_Item] = []
    for item in (item for group in groups for item in group):
        if any(item is other for other in items):
            continue
        for other in items:
            if item.name == other.name or _number(item) == _number(other):
                raise ValueError(
                    f"{type(item).__name__.lower()} {item.name} ({_number(item)}) has the name "
                    f"or the number of {other.name} ({_number(other)})"
                )
        items.append(item)
    return tuple(sorted(items, key=_number))


@dataclass(frozen=True, kw_only=True)
class Declaration:
    """What a unit, or a whole coprocessor, adds to the command set."""

    commands: Sequence[Command] = ()
    sources: Sequence[Source] = ()
    sinks: Sequence[Sink] = ()
    stores: Sequence[Store] = ()
    activities: Sequence[Activity] = ()
    capabilities: Sequence[Capability] = ()
    constants: Mapping[str, int] = field(default_factory=dict)
    """Numbers that its C driver needs."""

    @property
    def members(self) -> dict[type[Member], Sequence[Member]]:
        return {
            Source: self.sources,
            Sink: self.sinks,
            Store: self.stores,
            Activity: self.activities,
            Capability: self.capabilities,
        }

    @property
    def operand_enums(self) -> list[type[Enum]]:
        """The enums that name the values of its commands' operands."""
        kinds = (each.kind for command in self.commands for each in command.operands.values())
        return [kind for kind in dict.fromkeys(kinds) if kind and issubclass(kind, Enum)]


def merge(*parts: Declaration) -> Declaration:
    """All that the parts declare, in the order of its numbers. Refuses a clash between them."""
    return Declaration(
        commands=_merged(part.commands for part in parts),
        sources=_merged(part.sources for part in parts),
        sinks=_merged(part.sinks for part in parts),
        stores=_merged(part.stores for part in parts),
        activities=_merged(part.activities for part in parts),
        capabilities=_merged(part.capabilities for part in parts),
        constants={name: value for part in parts for name, value in part.constants.items()},
    )


@dataclass(frozen=True, kw_only=True)
class Unit(ABC):
    """A group of engines that plugs into the fabric. A subclass's fields are its build options."""

    @property
    @abstractmethod
    def declaration(self) -> Declaration: ...

    @abstractmethod
    def attach(self, plane: "Backplane") -> None:
        """Adds its engines, and connects every command, source, sink and store it declares."""

    def check_fit(self, bus_bits: int, declared: Declaration) -> None:  # noqa: B027
        """Raises ValueError if the unit cannot work on this bus, or among these other units."""
