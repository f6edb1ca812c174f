"""Tests public keys and KEM ciphertexts for being malformed: with Round5's statistical test, or
with ML-KEM's modulus check."""

import argparse

from ....firmware.scheme import DEFAULT_EDITION
from ...errors import UsageError
from ...sets import find_set
from ...shell.paths import file_path
from .. import options
from . import keying


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--pk", type=file_path, metavar="FILE", help="a public key")
    parser.add_argument(
        "--ct",
        type=file_path,
        metavar="FILE",
        help="a KEM ciphertext, of the key's set, or else of --set or the default set",
    )
    keying.add_raw_key(parser)
    options.add_device(parser)


def run(arguments: argparse.Namespace) -> None:
    if not (arguments.pk or arguments.ct):
        raise UsageError("give --pk, --ct or both")
    pk = arguments.pk and keying.read_key(arguments, "public", arguments.ct)
    params = pk.params if pk else find_set(arguments.set, arguments.edition or DEFAULT_EDITION)
    ct = arguments.ct and keying.read_kem_ciphertext(arguments.ct, params)
    with options.open_device(arguments, params) as device:
        checks = (
            (arguments.pk, pk, device.check_public_key),
            (arguments.ct, ct, device.check_ciphertext),
        )
        for path, data, check in checks:
            if path:
                with keying.naming_malformed(path):
                    check(data, params)
                print(f"{path}: passed")
