"""The host build under Valgrind and the sanitizers, and what it leaves on the stack and in the
registers."""

import platform
import subprocess
from pathlib import Path

import pytest
from r5soc.firmware.round5.parameters import SETS
from r5soc.firmware.scheme import DEFAULT_EDITION
from r5soc.firmware.schemes import set_named, sets_of
from r5soc.host.cli import main
from r5soc.soc.library import build_for_host
from r5soc.soc.tools import BuildError, require

HERE = Path(__file__).with_name("secrecy")
ALL = [str(params.number) for params in sets_of()]
SLOW = [str(params.number) for params in SETS.values() if params.n_bar > 8]
QUICK = [number for number in ALL if number not in SLOW]
SANITIZERS = ("-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")

compilers = pytest.mark.parametrize(
    ("compiler", "level", "sets"),
    [
        pytest.param("gcc", "-O2", QUICK, id="quick"),
        *(
            pytest.param(compiler, level, ALL, id=compiler + level, marks=pytest.mark.long)
            for compiler in ("gcc", "clang")
            for level in ("-O2", "-O3", "-Os")
        ),
    ],
)


def build(name, *flags, compiler="gcc", edition=DEFAULT_EDITION):
    files = [HERE / f"{name}.c", HERE / "harness.h", HERE / "leaks.c"]
    # Binding at start-up keeps the dynamic linker from saving registers on the stack.
    flags = [*flags, "-Wl,-z,now"]
    return build_for_host(sets_of(edition), compiler=compiler, flags=flags, application=files)


def run(*command):
    return subprocess.run(command, capture_output=True, text=True)


def valgrind(sets, *flags, **options):
    executable = build("constant_time", "-DR5_VALGRIND", *flags, **options)
    return run(require("valgrind"), "--quiet", "--error-exitcode=9", executable, *sets)


@compilers
def test_no_branch_or_address_depends_on_a_secret(compiler, level, sets):
    result = valgrind(sets, level, compiler=compiler)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("name", ["R5ND_1CCA_5d", "ML-KEM-512"])
def test_valgrind_finds_a_comparison_that_stops_early(name):
    result = valgrind([str(set_named(name).number)], "-O1", "-Wl,--wrap=r5_difference")
    assert result.returncode == 9
    assert "depends on uninitialised" in result.stderr and "r5_difference" in result.stderr


@compilers
def test_nothing_secret_stays_on_the_stack_or_in_a_register(compiler, level, sets):
    result = run(build("residue", level, compiler=compiler), *sets)
    assert (result.returncode, result.stdout[:1000]) == (0, "")


@pytest.mark.long
@pytest.mark.parametrize("flags", ["-O1", "-Og", "-O2 -flto"])
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_nor_with_other_optimization(compiler, flags):
    result = run(build("residue", *flags.split(), compiler=compiler), *QUICK)
    assert (result.returncode, result.stdout[:1000]) == (0, "")


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_build_without_optimization_is_refused(compiler):
    with pytest.raises(BuildError, match="needs optimization"):
        build_for_host(sets_of(DEFAULT_EDITION)[:1], compiler=compiler, flags=["-O0"])


def test_export_says_why_it_needs_optimization(tmp_path, capsys):
    assert main(["export", "library", "--cflags", "-O0", "-o", str(tmp_path / "r5")])
    assert "needs optimization, or secrets stay on the stack" in capsys.readouterr().err
    assert not (tmp_path / "r5").exists()


@pytest.mark.parametrize(
    ("edition", "compiler", "names"),
    [
        ("sneik", "gcc", ["R5ND_1KEM_5d", "R5ND_3PKE_5d", "R5N1_1PKE_0d"]),
        *(
            pytest.param(edition, compiler, [], marks=pytest.mark.long)
            for edition in ("2019", "sneik", "2018")
            for compiler in ("gcc", "clang")
        ),
    ],
)
def test_earlier_editions_keep_their_secrets(edition, compiler, names):
    sets = [str(n) for n, p in enumerate(sets_of(edition)) if not names or p.name in names]
    options = {"edition": edition, "compiler": compiler}
    results = [valgrind(sets, "-O2", **options)]
    if not names:
        results.append(run(build("residue", "-O2", **options), *sets))
        results.append(run(build("fuzz", *SANITIZERS, edition=edition), "1", "4", *sets))
    for result in results:
        assert (result.returncode, result.stdout[:1000], result.stderr) == (0, "", "")


@pytest.mark.parametrize("name", ["R5ND_1CPA_5d", "ML-KEM-512"])
def test_a_stack_that_is_not_wiped_is_found(name):
    executable = build("residue", "-O1", "-Wl,--wrap=r5_wipe_stack")
    assert "at depth" in run(executable, str(set_named(name).number)).stdout


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only its registers are searched")
def test_registers_that_are_not_cleared_are_found():
    assert "in register" in run(build("residue", "-O1", "-Wl,--wrap=r5_leave"), "0").stdout


@pytest.mark.parametrize(
    ("rounds", "sets"), [(4, QUICK), pytest.param(64, ALL, marks=pytest.mark.long)]
)
def test_fuzzing_under_sanitizers(rounds, sets):
    executable = build("fuzz", *SANITIZERS)
    result = run(executable, "1", str(rounds), *sets)
    assert (result.returncode, result.stderr) == (0, "")
