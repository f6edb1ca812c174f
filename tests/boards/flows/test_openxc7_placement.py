import copy
import json

import pytest
from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from r5soc.boards.flows import openxc7
from r5soc.boards.flows.openxc7_placement import keep_sums_together, thin_out_keccak
from r5soc.boards.flows.yowasp import run_yosys, write_files
from r5soc.gateware.export import convert


class Sample(wiring.Component):
    """An adder with its register, and four bits that are named as Keccak's theta is."""

    a: In(12)
    b: In(12)
    total: Out(12)
    mixed: Out(4)

    def elaborate(self, platform):
        m, inner = Module(), Module()
        m.submodules.permutation = inner
        theta = Signal(4, name="theta7", attrs={"keep": 1})
        inner.d.comb += theta.eq(self.a[:4] ^ self.a[4:8] ^ self.b[:4])
        m.d.sync += self.total.eq(self.a + self.b), self.mixed.eq(theta)
        return m


@pytest.fixture(scope="module")
def synthesized(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    write_files({"top.v": convert(Sample(), "top"), **openxc7.SYNTHESIS_FILES}, folder)
    script = f"read_verilog top.v\n{openxc7.synthesis_script('top')}"
    run_yosys(f"{script}delete t:$scopeinfo\nwrite_json top.json", folder)
    return json.loads((folder / "top.json").read_text())["modules"]["top"]


def ties(module):
    cells = module["cells"]
    for name, cell in cells.items():
        if parent := cell["attributes"].get("CONSTR_PARENT"):
            assert cells[parent]["attributes"]["CONSTR_CHILDREN"] == name
            yield cells[parent], cell


def wires(module):
    return {
        name: cell["connections"] for name, cell in module["cells"].items() if cell["connections"]
    }


def test_each_bit_of_a_sum_but_the_first_is_tied_to_its_own_lut(synthesized):
    module = copy.deepcopy(synthesized)
    assert keep_sums_together(module) == 11
    carries = [c["connections"] for c in module["cells"].values() if c["type"] == "CARRY4"]
    sum_of = {s: o for carry in carries for s, o in zip(carry["S"], carry["O"], strict=True)}
    for lut, flip_flop in ties(module):
        assert [sum_of[lut["connections"]["O"][0]]] == flip_flop["connections"]["D"]
    assert wires(module) == wires(synthesized)


def test_each_lut_of_theta_gets_a_gap_that_is_wired_to_nothing(synthesized):
    module = copy.deepcopy(synthesized)
    assert thin_out_keccak(module) == 4
    assert [(lut["type"], gap["connections"]) for lut, gap in ties(module)] == [("LUT3", {})] * 4
    assert wires(module) == wires(synthesized)
