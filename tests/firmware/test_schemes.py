"""A scheme is its own folder plus a line in the list, and nothing else knows which there are."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from r5soc.firmware import schemes
from r5soc.firmware.common.backend import Operation
from r5soc.firmware.round5.scheme import Round5
from r5soc.firmware.scheme import Draw
from r5soc.soc.software.library_headers import private_headers
from r5soc.soc.software.sources import ROOT

TOY = ROOT / "tests/support/toy_scheme"
LAYERS = ("gateware", "drivers", "firmware", "soc", "boards", "sim", "host")


def test_a_toy_scheme_plugs_in(tmp_path):
    package = tmp_path / "r5soc"
    for layer in LAYERS:
        shutil.copytree(ROOT / layer, package / layer)
    shutil.copy(ROOT / "__init__.py", package)
    shutil.copytree(TOY, package / "firmware/toy", ignore=shutil.ignore_patterns("plugged_in.py"))
    listing = package / "firmware/schemes.py"
    start = "SCHEMES: list[Scheme] = [\n"
    added = f"from .toy.scheme import Toy\n{start}    Toy(),\n"
    listing.write_text(listing.read_text().replace(start, added))

    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", TOY / "plugged_in.py"],
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert result.returncode == 0 and "4 passed" in result.stdout, result.stdout


def test_only_the_list_and_the_core_reach_into_round5():
    reaches = re.compile(r"(?m)^\s*(from \S*\bround5\b|from \S+ import round5|#include .*round5/)")
    files = (path for layer in LAYERS for path in (ROOT / layer).rglob("*"))
    sources = (path for path in files if path.suffix in (".py", ".c", ".h"))
    found = {
        path.relative_to(ROOT).as_posix()
        for path in sources
        if reaches.search(path.read_text(encoding="utf-8"))
    }
    others = {name for name in found if not name.startswith("soc/standalone/")}
    assert others == {"firmware/schemes.py"}


def test_sets_keep_the_numbers_that_they_were_released_with():
    def number(name, edition):
        return schemes.set_named(name, edition).number

    assert [each.number for each in schemes.EDITIONS.values()] == [0, 1, 2, 3]
    assert [number("R5ND_1CPA_5d", "2020"), number("R5N1_3CCA_0smallCT", "2020")] == [0, 20]
    assert [number("R5ND_3PKE_5d", edition) for edition in ("2019", "sneik")] == [4, 4]
    assert [number("R5N1_5PKE_0d", "sneik"), number("R5ND_5PKE", "2018")] == [19, 5]
    assert [number(f"ML-KEM-{size}", "2020") for size in (512, 768, 1024)] == [21, 22, 23]


@pytest.mark.parametrize(("number", "cause"), [(0, "the number of R5ND_1CPA_5d"), (32, "0 to 31")])
def test_a_taken_or_impossible_number_is_refused(monkeypatch, number, cause):
    added = replace(Round5.sets[0], name="added", number=number)
    monkeypatch.setattr(Round5, "sets", (*Round5.sets, added))
    with pytest.raises(ValueError, match=cause):
        schemes.sets_of("2020")


def test_a_set_that_names_engines_must_have_their_programs(monkeypatch):
    params = schemes.default_set()
    programs = Round5().programs(params)
    del programs[Operation.UNSEAL]
    monkeypatch.setattr(Round5, "programs", lambda *_: programs)
    with pytest.raises(ValueError, match="no UNSEAL program"):
        private_headers([params], with_programs=True)


def test_a_draw_that_the_device_cannot_serve_is_refused():
    with pytest.raises(ValueError, match="multiple of 8"):
        Draw("seed", 12)
