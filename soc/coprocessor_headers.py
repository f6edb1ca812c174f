"""C headers generated from the coprocessor's register map, command set and programs."""

import textwrap
from collections.abc import Iterator, Sequence
from enum import Enum

from ..gateware import isa
from ..gateware.assembler import link
from ..gateware.config import Engine
from ..gateware.engines.aes import ROUND_KEYS
from ..gateware.engines.gcm import NONCE_BYTES
from ..gateware.registers import Register, Status
from ..gateware.round5 import dem, programs
from ..gateware.round5.parameters import ParameterSet


def _header(name: str, lines: Sequence[str]) -> dict[str, str]:
    guard = name.upper().replace(".", "_")
    body = "\n".join(lines)
    return {name: f"/* Generated. */\n#ifndef {guard}\n#define {guard}\n\n{body}\n\n#endif\n"}


def _defines(prefix: str, members: type[Enum]) -> Iterator[str]:
    for name, member in members.__members__.items():
        yield f"#define {prefix}{name} {int(member.value)}u"


def _command_macros() -> Iterator[str]:
    for command in isa.COMMANDS:
        yield f"#define R5COP_OP_{command.name} {command.encode():#010x}u"
        for name, field in command.layout:
            macro = f"R5COP_OP_{command.name}_{str(name).upper()}"
            yield f"#define {macro}(x) ((uint32_t)(x) << {field.offset})"


def _numbers(values: Sequence[int]) -> list[str]:
    return textwrap.wrap(" ".join(f"{value:#x}," for value in values), 100)


def driver_header() -> dict[str, str]:
    return _header(
        "r5cop_map.h",
        [
            "#include <stdint.h>",
            *_defines("R5COP_", Engine),
            *_defines("R5COP_REGISTER_", Register),
            *_defines("R5COP_STATUS_", Status),
            *_defines("R5COP_FROM_", isa.Source),
            *_defines("R5COP_TO_", isa.Sink),
            *_defines("R5COP_START_", isa.SpongeStart),
            *_defines("R5COP_GCM_", isa.GcmStep),
            *_defines("R5COP_STORE_", isa.Store),
            f"#define R5COP_POINTERS {isa.POINTERS}u",
            f"#define R5COP_RAW_RATE {isa.RAW_RATE}u",
            f"#define R5COP_MOVE_FIELDS {isa.VECTOR_DEPTH}u",
            f"#define R5COP_NONCE_BYTES {NONCE_BYTES}u",
            f"#define R5COP_ROUND_KEYS {ROUND_KEYS}u",
            *_command_macros(),
        ],
    )


def _engines_needed(params: ParameterSet) -> Engine:
    sponge = Engine.SNEIK if params.edition == "sneik" else Engine.SPONGE
    return sponge | (Engine.RING if params.ring and params.edition != "2018" else Engine.MATRIX)


def headers(sets: Sequence[ParameterSet]) -> dict[str, str]:
    """The driver's header, and the programs for these sets, by file name."""
    ciphers = (dem.seal, dem.unseal)
    wanted = [
        (params, build)
        for params in sets
        for build in (*programs.OPERATIONS, *ciphers)
        if build not in ciphers or (params.cca and params.edition != "sneik")
    ]
    image = link([build(params) for params, build in wanted])
    rows = {params: [f".engines = {int(_engines_needed(params))}"] for params in sets}
    for (params, build), entry in zip(wanted, image.entries, strict=True):
        rows[params].append(f".{build.__name__} = {entry}")
    fields = ", ".join(build.__name__ for build in (*programs.OPERATIONS, *ciphers))
    return driver_header() | _header(
        "r5_programs.h",
        [
            *_defines("R5_POINTER_", programs.Pointer),
            *_defines("R5_DEM_POINTER_", dem.DemPointer),
            f"#define R5_DEM_MAX_BYTES {dem.MAX_MESSAGE_BYTES}u",
            "static const uint32_t r5_programs[] = {",
            *_numbers(image.words),
            "};",
            f"static const struct {{ uint16_t engines, {fields}; }} r5_entries[R5_SET_COUNT] = {{",
            *(f"    [{params.name}] = {{{', '.join(row)}}}," for params, row in rows.items()),
            "};",
        ],
    )
