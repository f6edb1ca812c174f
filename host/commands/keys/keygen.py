"""Makes a key pair, as text that names its set: PEM for ML-KEM. The secret key gets mode 0600."""

import argparse

from ...keys.storage import file_bytes, key_output
from ...sets import find_set
from ...shell.files import writing_together
from .. import options
from . import keying


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_set(parser)
    keying.add_file(parser, "--pk", "where to write the public key")
    keying.add_file(parser, "--sk", "where to write the secret key")
    parser.add_argument("--raw", action="store_true", help="write the bytes of the NIST API")
    keying.add_force(parser)
    keying.add_seed(parser)
    options.add_edition(parser)
    options.add_device(parser)


def run(arguments: argparse.Namespace) -> None:
    params, raw = find_set(arguments.set, arguments.edition), arguments.raw
    pk = key_output(arguments.pk, "public", raw=raw)
    sk = key_output(arguments.sk, "secret", raw=raw)
    with (
        writing_together(sk, pk, force=arguments.force),
        options.open_device(arguments, params) as device,
    ):
        keys = device.keygen(params, coins=keying.keygen_coins(arguments.seed, params))
        pk.data, sk.data = file_bytes(keys.pk, raw=raw), file_bytes(keys.sk, raw=raw)
