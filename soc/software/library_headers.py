"""The C library's generated headers, from the declarations of its schemes."""

from collections.abc import Iterator, Sequence

from ...firmware.common.backend import MAX_MESSAGE_BYTES, KemPointer, MessagePointer, Operation
from ...firmware.scheme import Constants, ParameterSet
from ...firmware.schemes import EDITIONS, by_scheme, edition_of, scheme_of, sets_of
from ...firmware.status import CAUSES, Status
from ...firmware.symmetric.aes_gcm.constants import aes_constants
from ...firmware.symmetric.constants import keccak_constants
from ...gateware.assembler import link
from .c_header import Headers, c_enum, defines, header, numbered


def _sizes(params: ParameterSet) -> dict[str, int]:
    return {
        "pk_bytes": params.pk_bytes,
        "sk_bytes": params.sk_bytes,
        "ct_bytes": params.ct_bytes,
        "ss_bytes": params.ss_bytes,
        "seed_bytes": params.seed_bytes,
    }


def _set_names(sets: Sequence[ParameterSet]) -> Iterator[str]:
    edition = edition_of(sets)
    yield from defines({f"R5_EDITION_{n.upper()}": each.number for n, each in EDITIONS.items()})
    yield from defines({"R5_EDITION": f"R5_EDITION_{edition.upper()}"})
    yield from defines({"R5_TAG_BYTES": sets[0].tag_bytes})
    numbers = {params.c_name: params.number for params in sets}
    numbers["R5_SET_COUNT"] = max(params.number for params in (*sets, *sets_of(edition))) + 1
    yield from c_enum("r5_set", numbers, {"R5_SET_COUNT": "of the whole edition"})
    for params in sets:
        yield from defines({f"{params.c_name}_{n.upper()}": v for n, v in _sizes(params).items()})
    yield from defines({"R5_MAX_SS_BYTES": max(params.ss_bytes for params in sets)})


def _statuses() -> Iterator[str]:
    causes = {status.c_name: cause for status, cause in CAUSES.items()}
    return c_enum("r5_status", {status.c_name: status for status in Status}, causes)


def _nist_api(params: ParameterSet) -> list[str]:
    macros = {
        "CRYPTO_ALGNAME": f'"{params.name}"',
        "CRYPTO_PUBLICKEYBYTES": params.pk_bytes,
        "CRYPTO_SECRETKEYBYTES": params.sk_bytes,
        "CRYPTO_CIPHERTEXTBYTES": params.ct_bytes,
        "CRYPTO_BYTES": params.ss_bytes,
        "R5_NIST_SET": params.c_name,
    }
    if params.can_encrypt:
        macros["CRYPTO_ENCRYPT_BYTES"] = "(CRYPTO_CIPHERTEXTBYTES + R5_TAG_BYTES)"
    return [*defines(macros), '#include "r5_nist.h"']


def public_headers(sets: Sequence[ParameterSet]) -> Headers:
    """Those that an application includes. A single set also gets NIST's `api.h`."""
    headers = header("r5_sets.h", _set_names(sets)) | header("r5_status.h", _statuses())
    return headers | header("api.h", _nist_api(sets[0])) if len(sets) == 1 else headers


def _set_table(sets: Sequence[ParameterSet], *, with_programs: bool) -> Constants:
    """For common/sets.h, common/scheme.h and common/backend.c."""
    schemes = list(by_scheme(sets))
    programs = {
        (params, operation): program
        for params in (sets if with_programs else [])
        for operation, program in scheme_of(params).programs(params).items()
    }
    image = link(list(programs.values()))
    entries = dict(zip(programs, image.entries, strict=True))

    def entry(params: ParameterSet, operation: Operation) -> int:
        for_messages = operation in (Operation.SEAL, Operation.UNSEAL)
        if not with_programs or not (params.message_engines if for_messages else params.engines):
            return 0
        if (params, operation) not in entries:
            raise ValueError(f"set {params.name} names engines but has no {operation.name} program")
        return entries[params, operation]

    def row(params: ParameterSet) -> Constants:
        return _sizes(params) | {
            "number": params.number,
            "scheme": schemes.index(scheme_of(params)),
            "cca": params.cca,
            "can_encrypt": params.can_encrypt,
            "engines": params.engines,
            "message_engines": params.message_engines,
            "entries": [entry(params, operation) for operation in Operation],
        }

    first = min(params.number for params in sets)
    visits = (f"visit({each.name}, {index}, __VA_ARGS__)" for index, each in enumerate(schemes))
    draws = (each for params in sets for each in (params.keygen_draws, params.encaps_draws))
    return {
        "R5_FIRST_SET": first,
        "R5_SET_ROW_COUNT": max(params.number for params in sets) - first + 1,
        "R5_SET_ROWS": {params.number - first: row(params) for params in sets},
        "R5_MAX_RANDOM_BYTES": max(sum(draw.length for draw in each) for each in draws),
        "R5_SCHEME_COUNT": len(schemes),
        "R5_FOR_EACH_SCHEME(visit, ...)": " ".join(visits),
        "R5_PROGRAM_WORDS": [f"{word:#x}" for word in image.words] or [0],
        "R5_PROGRAM_COUNT": len(Operation),
        **numbered("R5_PROGRAM_", Operation),
        **numbered("R5_KEM_POINTER_", KemPointer),
        **numbered("R5_MESSAGE_POINTER_", MessagePointer),
        "R5_PROGRAM_MAX_MESSAGE_BYTES": f"{MAX_MESSAGE_BYTES}u",
    }


def private_headers(sets: Sequence[ParameterSet], *, with_programs: bool) -> Headers:
    """Those that only the library's own sources include."""
    constants = {
        "set_table.h": _set_table(sets, with_programs=with_programs),
        "keccak_constants.h": keccak_constants(),
        "aes_constants.h": aes_constants(),
    }
    for scheme, share in by_scheme(sets).items():
        for name, macros in scheme.constants(share).items():
            if name in constants:
                raise ValueError(f"scheme {scheme.name}: another header is already named {name}")
            constants[name] = macros
    headers: Headers = {}
    for name, macros in constants.items():
        headers |= header(name, defines(macros))
    return headers
