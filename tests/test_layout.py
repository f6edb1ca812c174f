"""The rules that keep the architecture visible in the folders.

Each rule lists its violations in a tree of sources. It must find none in the project, and must
find the one in each of the small trees at the end.
"""

import ast
import os
import re
from collections import defaultdict
from importlib.util import resolve_name
from pathlib import Path

import pytest
from r5soc.firmware.schemes import SCHEMES
from r5soc.soc.software.sources import ROOT

LAYERS = ("gateware", "drivers", "firmware", "soc", "boards", "sim", "host")
MAX_MODULES = 13
MAY_USE_A_SCHEME = ("firmware/schemes.py", "soc/standalone")
TEST_HELPERS = ("tests/model", "tests/support")

C_SUFFIXES = (".c", ".cpp", ".h", ".S")
CODE_SUFFIXES = (*C_SUFFIXES, ".py", ".scala", ".v")


def code_files(root, *folders):
    """All that lie in these folders or below, as paths from the root."""
    paths = (path for folder in folders for path in (root / folder).rglob("*"))
    return sorted(path.relative_to(root) for path in paths if path.suffix in CODE_SUFFIXES)


def read(root, file):
    return (root / file).read_text(encoding="utf-8")


def inside(path, *folders):
    return any(path.is_relative_to(folder) for folder in folders)


def imported_names(root, file):
    """Every absolute name that a Python file imports, here or with `call_fresh`."""
    package = ".".join(["r5soc", *file.parent.parts])
    for node in ast.walk(ast.parse(read(root, file))):
        match node:
            case ast.Import(names=names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(module=module, names=names, level=level):
                base = resolve_name("." * level + (module or ""), package)
                yield from (f"{base}.{alias.name}" for alias in names)
            case ast.Call(func=ast.Name(id="call_fresh"), args=[ast.Constant(value=function), *_]):
                yield f"r5soc.{function.replace(':', '.')}"


def included_files(root, file, sources):
    """The project's files that a C file includes. Generated and system headers are not there."""
    for name in re.findall(r'(?m)^\s*#\s*include\s*["<](.+?)[">]', read(root, file)):
        beside = Path(os.path.normpath(file.parent / name))
        on_search_path = [each for each in sources if f"/{each}".endswith(f"/{name}")]
        if (root / beside).exists():
            yield beside
        elif on_search_path:  # Of several headers with one name, a file means the lowest.
            yield min(on_search_path, key=layer_number)


def dependencies(root):
    """Each source file with each thing that it uses. An imported name is given as a path."""
    sources = code_files(root, *LAYERS)
    for file in sources:
        if file.suffix == ".py":
            names = (name.split(".") for name in imported_names(root, file))
            yield from ((file, Path(*rest)) for top, *rest in names if top == "r5soc" and rest)
        elif file.suffix in C_SUFFIXES:
            yield from ((file, used) for used in included_files(root, file, sources))


def layer_number(path):
    """Anything else, such as tests/, counts as above every layer."""
    return LAYERS.index(path.parts[0]) if path.parts[0] in LAYERS else len(LAYERS)


def mentions(root, folder, words):
    """In any letter case, and with `aes_gcm` standing for AES-GCM and AesGcm too."""
    spellings = (re.escape(word).replace("_", "[_ -]?") for word in words)
    pattern = re.compile(f"(?<![a-z])(?i:{'|'.join(spellings)})")
    for file in code_files(root, folder):
        if found := pattern.search(read(root, file)):
            yield f"{file} names {found[0]}"


def layers_use_only_earlier_ones(root):
    for file, used in dependencies(root):
        if layer_number(used) > layer_number(file):
            yield f"{file} uses {used}"


def the_fabric_imports_only_itself(root):
    """`config` and `isa` import the units, so the fabric may not import those either."""
    for file, used in dependencies(root):
        if inside(file, "gateware/fabric") and not inside(used, "gateware/fabric"):
            yield f"{file} uses {used}"


def the_fabric_names_no_unit(root):
    if units := [path.parent.name for path in root.glob("gateware/units/*/unit.py")]:
        yield from mentions(root, "gateware/fabric", units)
    else:
        yield "no unit was found"


def the_gateware_names_no_scheme(root):
    words = {name for scheme in SCHEMES for name in (scheme.name, scheme.title)}
    words |= {params.name for scheme in SCHEMES for params in scheme.sets}
    found = mentions(root, "gateware", [*words, "kappa", "κ"])
    return (each for each in found if each != "gateware/config.py names mlkem")  # a profile


def schemes_are_reached_through_their_list(root):
    folders = [f"firmware/{scheme.name}" for scheme in SCHEMES]
    for file, used in dependencies(root):
        for folder in folders:
            if inside(used, folder) and not inside(file, folder, *MAY_USE_A_SCHEME):
                yield f"{file} uses {used}"


def no_folder_is_crowded(root):
    modules = defaultdict(set)
    for file in code_files(root, *LAYERS, "tests"):
        if file.name != "__init__.py":
            modules[file.parent].add(file.stem if file.suffix in C_SUFFIXES else file.name)
    for folder, names in modules.items():
        if len(names) > MAX_MODULES:
            yield f"{folder} has {len(names)} modules"


def folders_of_tests_mirror_the_sources(root):
    """A folder with no Python in it holds test data."""
    for folder in {file.parent for file in code_files(root, "tests") if file.suffix == ".py"}:
        mirrored = folder.relative_to("tests")
        if mirrored.parts and not inside(folder, *TEST_HELPERS) and not code_files(root, mirrored):
            yield f"{folder} mirrors no folder"


def modules(folder, count, *suffixes):
    return {f"{folder}/m{number}{suffix}": "" for number in range(count) for suffix in suffixes}


SOUND_TREE = {
    "gateware/fabric/mover.py": "from .streams import Stage\nimport amaranth",
    "gateware/units/aes_gcm/unit.py": "from ...fabric import mover",
    "firmware/include/r5.h": "#include <stddef.h>",
    "firmware/round5/params.h": '#include "r5.h"',
    "firmware/round5/plain.c": '#include "params.h"',
    "firmware/schemes.py": "from .round5.scheme import Round5",
    "soc/standalone/plan.py": "from ...firmware.round5 import programs",
    "boards/tags.h": '#include "../firmware/include/r5.h"',
    "host/link/__init__.py": "",
    "tests/host/link/test_port.py": "",
    "tests/host/toy_kem/toy.c": "",
    "tests/support/benches/drive.py": "",
    **modules("host/link", MAX_MODULES, ".py"),
    **modules("drivers", MAX_MODULES, ".c", ".h"),
}

# For each rule, the files that break it when one is added to SOUND_TREE.
BREACHES = {
    layers_use_only_earlier_ones: [
        ("soc/a.py", "from ..host import device"),
        ("soc/a.py", "from .. import host"),
        ("soc/a.py", "def later():\n    import r5soc.sim.simulator"),
        ("soc/a.py", "from r5soc.boards.top import generate"),
        ("soc/a.py", "call_fresh('boards.top:generate')"),
        ("firmware/a.c", '#include "../boards/tags.h"'),
        ("drivers/m0.c", '#include "r5.h"'),
        ("drivers/m0.c", '#include "../tests/host/toy_kem/toy.c"'),
    ],
    the_fabric_imports_only_itself: [
        ("gateware/fabric/a.py", "from ..units import aes_gcm"),
        ("gateware/fabric/a.py", "from .. import isa"),
    ],
    the_fabric_names_no_unit: [("gateware/fabric/a.py", "# Only AES-GCM needs this.")],
    the_gateware_names_no_scheme: [
        ("gateware/a.py", "# As Round5 does."),
        ("gateware/a.py", "KAPPA = 16"),
    ],
    schemes_are_reached_through_their_list: [
        ("host/a.py", "from ..firmware.round5.parameters import SETS"),
        ("firmware/scheme.py", "from . import round5"),
        ("firmware/common/a.c", '#include "../round5/params.h"'),
    ],
    no_folder_is_crowded: [("host/link/a.py", ""), ("drivers/a.h", "")],
    folders_of_tests_mirror_the_sources: [("tests/host/serial/test_a.py", "")],
}


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")


@pytest.mark.parametrize("rule", BREACHES)
def test_the_project_keeps_the_rule(rule):
    violations = [*rule(ROOT)]
    assert not violations, "\n".join(violations)


@pytest.mark.parametrize(
    ("rule", "file", "text"), [(rule, *case) for rule, cases in BREACHES.items() for case in cases]
)
def test_the_rule_can_fail(tmp_path, rule, file, text):
    write(tmp_path, SOUND_TREE)
    assert not [*rule(tmp_path)]
    write(tmp_path, {file: text})
    [violation] = rule(tmp_path)
    assert violation.startswith(os.path.dirname(file))
