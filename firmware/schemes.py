"""The list of schemes, and finding their sets by edition and name."""

from collections.abc import Sequence

from .mlkem.scheme import MlKem
from .round5.scheme import Round5
from .scheme import DEFAULT_EDITION, SET_NUMBERS, Edition, ParameterSet, Scheme

SCHEMES: list[Scheme] = [
    Round5(),
    MlKem(),
]

EDITIONS: dict[str, Edition] = {each.name: each for scheme in SCHEMES for each in scheme.editions}


def sets_of(edition: str = DEFAULT_EDITION) -> tuple[ParameterSet, ...]:
    """The edition's sets of every scheme, in the order of their numbers."""
    if edition not in EDITIONS:
        raise ValueError(f"no edition {edition!r}: choose from {', '.join(EDITIONS)}")
    sets = [params for scheme in SCHEMES for params in scheme.sets if params.edition == edition]
    _check_numbers(sets)
    return tuple(sorted(sets, key=lambda params: params.number))


def set_named(name: str, edition: str = DEFAULT_EDITION) -> ParameterSet | None:
    """The edition's set of that name, in any letter case."""
    return next((each for each in sets_of(edition) if each.name.lower() == name.lower()), None)


def default_set(edition: str = DEFAULT_EDITION) -> ParameterSet:
    return {params.name: params for params in sets_of(edition)}[EDITIONS[edition].default_set]


def scheme_of(params: ParameterSet) -> Scheme:
    return {scheme.name: scheme for scheme in SCHEMES}[params.scheme]


def by_scheme(sets: Sequence[ParameterSet]) -> dict[Scheme, list[ParameterSet]]:
    """The schemes that a build with these sets holds, each with its share of them."""
    shares = {scheme: [each for each in sets if scheme_of(each) is scheme] for scheme in SCHEMES}
    return {scheme: share for scheme, share in shares.items() if share}


def edition_of(sets: Sequence[ParameterSet]) -> str:
    """That of a build with these sets."""
    editions = {params.edition for params in sets}
    if len(editions) != 1:
        raise ValueError("a build needs at least one parameter set, and all of one edition")
    return editions.pop()


def _check_numbers(sets: Sequence[ParameterSet]) -> None:
    taken: dict[int, str] = {}
    for params in sets:
        if params.number not in SET_NUMBERS:
            raise ValueError(
                f"set {params.name}: its number is from 0 to {SET_NUMBERS[-1]}, not {params.number}"
            )
        if params.number in taken:
            raise ValueError(f"set {params.name} has the number of {taken[params.number]}")
        taken[params.number] = params.name
