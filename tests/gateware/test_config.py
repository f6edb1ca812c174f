import gc
from dataclasses import dataclass, replace

import pytest
from amaranth.hdl import Fragment
from r5soc.gateware.config import PROFILES, Config, Engine
from r5soc.gateware.coprocessor import Coprocessor
from r5soc.gateware.fabric.declarations import Activity, Declaration, Sink, Unit
from r5soc.gateware.fabric.encoding import Command
from r5soc.gateware.units.aes_gcm.unit import AesGcmUnit
from r5soc.gateware.units.ntt.unit import NttUnit
from r5soc.gateware.units.sponge.unit import SpongeUnit
from r5soc.gateware.units.ternary.unit import TernaryUnit

pytestmark = pytest.mark.filterwarnings("ignore::amaranth.hdl.UnusedElaboratable")


def unit_that_only_declares(**declared):
    @dataclass(frozen=True)
    class Idle(Unit):
        declaration = Declaration(**declared)

        def attach(self, plane):
            pass

    return Idle()


def test_lanes_alone_give_a_sponge_and_a_multiplier():
    config = Config(lanes=64)
    assert config == Config(units=[SpongeUnit(), TernaryUnit(lanes=64)])
    assert config.engines == Engine.SPONGE | Engine.RING


def test_lanes_resize_a_profile_and_change_nothing_else():
    config = replace(PROFILES["compact"], lanes=32)
    assert config.units == (SpongeUnit(slices=16), TernaryUnit(lanes=32, lane_bits=14))


@pytest.mark.parametrize("unit", [AesGcmUnit(), TernaryUnit(lanes=16, matrix=True)], ids=repr)
def test_a_unit_needs_no_other(unit):
    config = Config(units=[unit])
    assert Engine.SPONGE not in config.engines
    assert Fragment.get(Coprocessor(config), None).find_subfragment("wiper")


def test_the_activity_output_grows_only_when_a_line_needs_it():
    wider = {name for name, config in PROFILES.items() if config and config.activity_bits > 8}
    assert wider == {"mlkem", "full"}
    unit = unit_that_only_declares(activities=[Activity("TOY", 15, "")])
    assert Config(units=[unit]).activity_bits == 16


@pytest.mark.parametrize(
    ("declared", "cause"),
    [
        ({"commands": [Command("TOY", 16, "toy", "")]}, r"command TOY \(16\) .* SPONGE \(16\)"),
        ({"commands": [Command("MOVE", 60, "toy", "")]}, r"MOVE \(60\) .* MOVE \(11\)"),
        ({"sinks": [Sink("TOY", 0, "")]}, r"sink TOY \(0\) .* SPONGE \(0\)"),
        ({"sinks": [Sink("TOY", 12, "")]}, "TOY is declared, but no unit calls `consume`"),
        ({"commands": [Command("TOY", 60, "toy", "")]}, "no unit calls `issue`"),
    ],
)
def test_a_unit_that_clashes_or_leaves_something_out_is_refused(declared, cause):
    with pytest.raises(ValueError, match=cause):
        config = Config(units=[SpongeUnit(), unit_that_only_declares(**declared)])
        Fragment.get(Coprocessor(config), None)
    gc.collect()  # The half-built design warns as it goes, which should be here.


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"bus_bits": 24}, "not 24"),
        ({"units": [SpongeUnit(), NttUnit()], "bus_bits": 32}, "needs SpongeUnit.by_rows"),
        ({"units": [SpongeUnit(by_rows=True), NttUnit()]}, "NTT unit needs a bus of 32 bits"),
        ({"lanes": 8}, "from 16 to 256, or 512, not 8"),
        ({"bus_bits": 32, "units": [SpongeUnit(slices=16)]}, "16 slices cannot take 32-bit"),
    ],
)
def test_impossible_options_are_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        Config(**options)
