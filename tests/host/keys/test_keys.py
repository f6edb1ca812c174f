"""The two forms of a key file. No device is needed, as any bytes of the right length will do."""

import base64
import copy
import hashlib
import os
import pickle
import random
import textwrap
from pathlib import Path

import pytest
from r5soc.firmware.round5.editions import EDITIONS
from r5soc.host.errors import InputError, UsageError
from r5soc.host.keys import Key, load_key, save_key, text
from r5soc.host.sets import find_set


def some_key(kind="public", params=None):
    params = params or find_set(None)
    length = params.pk_bytes if kind == "public" else params.sk_bytes
    return Key(random.Random(0).randbytes(length), kind, params)


KEY = some_key()
TEXT = text.encode(KEY).decode()


def facts(key):
    return key.kind, key.set, key.edition, bytes(key)


def by_the_manual(data=KEY, **changes):
    fields = {"Version": "1", "Set": KEY.set, "Edition": "2020"} | changes
    head = "".join(sorted(f"{name}: {value}\n".lower() for name, value in fields.items()))
    fields["Checksum"] = hashlib.sha256(f"public\n{head}\n".encode() + data).hexdigest()[:16]
    return (
        "-----BEGIN ROUND5 PUBLIC KEY-----\n"
        + "".join(f"{name}: {value}\n" for name, value in fields.items())
        + f"\n{textwrap.fill(base64.b64encode(data).decode(), 64)}\n"
        + "-----END ROUND5 PUBLIC KEY-----\n"
    )


@pytest.fixture
def load(tmp_path):
    def load(content, *set, **options):
        (tmp_path / "key").write_bytes(content.encode() if isinstance(content, str) else content)
        return load_key(tmp_path / "key", *set, **options)

    return load


def test_format_is_the_documented_one():
    assert by_the_manual() == TEXT


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize("kind", ["public", "secret"])
def test_every_set_survives_both_forms(load, edition, kind):
    for params in EDITIONS[edition].values():
        key = some_key(kind, params)
        assert facts(load(text.encode(key))) == facts(key)
        assert facts(load(key, params.name, edition=edition)) == facts(key)


TREATMENTS = {
    "CRLF": TEXT.replace("\n", "\r\n"),
    "CR": TEXT.replace("\n", "\r"),
    "BOM": TEXT.encode("utf-8-sig"),
    "UTF-16": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "letter": f"Subject: clé\n\nHere: it is\n-----\n{TEXT}-- \nSet: table\n".encode("cp1252"),
    "quoted": textwrap.indent(TEXT, "> > "),
    "quoted again below": TEXT + textwrap.indent(TEXT, ">"),
    "one line": TEXT.replace("\n", " "),
    "blank lines": TEXT.replace("\n", " \n\n"),
    "no blank line": TEXT.replace("\n\n", "\n"),
    "no-break spaces": TEXT.replace(" ", "\N{NO-BREAK SPACE}"),
    "letter case": TEXT.replace(f"Set: {KEY.set}", f"SET: {KEY.set.lower()}"),
    "signed": f"-----BEGIN PGP SIGNED MESSAGE-----\n\n{TEXT.replace('-----B', '- -----B')}".replace(
        "-----END", "- -----END"
    ),
}


@pytest.mark.parametrize("treatment", TREATMENTS)
def test_key_reads_the_same_after_mail_and_editors(load, treatment):
    assert facts(load(TREATMENTS[treatment])) == facts(KEY)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TEXT.replace("3CCA", "3CPA"), "checksum does not match"),
        (TEXT.replace("Edition: 2020", "Edition: 2019"), "checksum does not match"),
        (TEXT.replace("PUBLIC", "SECRET"), "checksum does not match"),
        (TEXT.replace("Set:", "Note: x\nSet:"), "checksum does not match"),
        (TEXT.replace("Set:", "Set: x\nSet:"), "given twice"),
        (TEXT.replace("Version: 1\n", ""), "no Version line"),
        (TEXT[: len(KEY)], "END line is missing"),
        (TEXT[-len(KEY) :], "BEGIN line is missing"),
        (by_the_manual(Version="2"), "format version 2"),
        (by_the_manual(Modulus="7"), "newer r5soc, for its field modulus"),
        (by_the_manual(Set="mine"), "newer r5soc, for its set mine"),
        (by_the_manual(Edition="2030"), "newer r5soc, for its edition 2030"),
        (by_the_manual(KEY[:-1]), "has 779 bytes"),
        (TEXT + by_the_manual(Set="R5ND_3CPA_5d"), "several keys"),
        (TEXT.replace("ROUND5 ", "OTHER "), "no Round5 or ML-KEM key"),
    ],
    ids=lambda value: value if len(value) < 50 else "",
)
def test_unusable_text_is_refused_with_its_cause(load, content, message):
    with pytest.raises(InputError, match=message):
        load(content, KEY.set)


def test_no_damage_gives_another_key(load):
    rng, refused = random.Random(1), 0
    for _ in range(2000):
        damaged = bytearray(TEXT.encode())
        start = rng.choice([rng.randrange(120), rng.randrange(len(damaged))])
        damaged[start : start + rng.choice([0, 1, 1, 65])] = rng.randbytes(rng.randrange(3))
        try:
            assert facts(load(damaged)) == facts(KEY)
        except InputError:
            refused += 1
    assert refused > 1000


def test_contradictions_are_refused(load):
    assert load(TEXT, KEY.set.lower(), edition="2020", kind="public") == KEY
    with pytest.raises(UsageError, match="not of R5ND_3CPA_5d"):
        load(TEXT, "R5ND_3CPA_5d")
    with pytest.raises(UsageError, match="not of edition 2019"):
        load(TEXT, edition="2019")
    with pytest.raises(InputError, match="is a secret key, where a public key is needed"):
        load(text.encode(some_key("secret")), kind="public")


def test_raw_key_needs_its_set(load):
    with pytest.raises(UsageError, match=r"(?s)R5ND_3CPA_5d or R5ND_3CCA_5d.*--edition sneik"):
        load(KEY)
    with pytest.raises(InputError, match="0 bytes fit no raw public or secret key"):
        load(b"")


def test_saving(tmp_path):
    key, path = some_key("secret"), tmp_path / "sk"
    save_key(key, str(path))
    assert os.stat(path).st_mode & 0o777 == 0o600
    with pytest.raises(InputError, match="exists"):
        save_key(KEY, path)
    assert facts(load_key(path)) == facts(key)
    save_key(key, path, raw=True, force=True)
    assert path.read_bytes() == key
    with pytest.raises(UsageError, match="do not name their set"):
        save_key(bytes(key), tmp_path / "other")


def test_key_is_bytes_that_keep_their_set_and_stay_out_of_repr():
    key = some_key("secret")
    assert facts(pickle.loads(pickle.dumps(key))) == facts(copy.deepcopy(key)) == facts(key)
    assert repr(key) == "<secret key of R5ND_3CCA_5d, edition 2020>"


def test_key_command_describes_and_converts(r5soc):
    key = some_key("secret", find_set("R5ND_1PKE_5d", "sneik"))
    Path("raw").write_bytes(key)
    assert "give --set" in r5soc("key raw -o text", status=2)[1]
    r5soc("key raw --set R5ND_1PKE_5d --edition sneik -o text")
    assert r5soc("key text")[0].startswith("text: secret key of R5ND_1PKE_5d, edition sneik, ")
    r5soc("key text --raw -o back")
    assert Path("back").read_bytes() == key
    assert {os.stat(name).st_mode & 0o777 for name in ("text", "back")} == {0o600}
    assert "--force" in r5soc("key text -o back", status=1)[1]
    assert "named twice" in r5soc("key text --raw -o text --force", status=2)[1]
    r5soc("key text -o back --force")
    assert Path("back").read_bytes() == Path("text").read_bytes()
