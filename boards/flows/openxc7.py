"""openXC7, the open toolchain for an Arty. docs/boards.md lists the faults that this avoids."""

from pathlib import Path

from ..catalog import BITSTREAM, NAME, Board
from . import nextpnr
from .toolchain import Job, Toolchain
from .yowasp import read_commands

FIRST_CLOCK_MHZ = 55
"""Where a build starts. Every profile must pass the timing gate at this clock."""

# nextpnr-xilinx times no path through block RAM, and older releases none through a DSP. With those
# paths, a design that it put at 78 MHz reached 65.
_GATE = nextpnr.TimingGate(trusted_share=4 / 5)

SYNTHESIS = "synth_xilinx -family xc7 -abc9 -flatten"
_MEMORIES = "openxc7_memories.txt"
_DSPS, _FASM_CHECK = "openxc7_dsps.py", "openxc7_fasm.py"
_PLACEMENT = "openxc7_placement.py"


def _beside_this(name: str) -> str:
    return Path(__file__).with_name(name).read_text()


SYNTHESIS_FILES = {_MEMORIES: _beside_this(_MEMORIES)}


def synthesis_script(top: str) -> str:
    """Yosys' usual script, with our library of memories. It reads `SYNTHESIS_FILES`."""
    return f"""\
# A routed wire takes about 1,200 ps. Told its default of 300, ABC builds paths of too many LUTs.
scratchpad -set synth_xilinx.abc9.W 1200
# Yosys' usual recipe without &sweep, which adds an inverter to every subtractor, and 3 % in all.
# With 24 cuts a node in place of 8, it also finds the smallest form of AES's S-boxes.
# Twice the passes of area recovery (-F, -A) save up to 1 % at the same depth.
scratchpad -set abc9.script "+&scorr; &dc2; &dch -f; &if {{W}} {{D}} {{R}} -C 24 -F 2 -A 4 -v; &mfs"
{SYNTHESIS} -top {top} -run :map_memory
memory_libmap -logic-cost-rom 0.015625 -lib {_MEMORIES}
# Yosys' mapping files do not know our option WIDE.
setparam -unset PORT_A_OPTION_WIDE -unset PORT_B_OPTION_WIDE t:$__XILINX_BLOCKRAM_TDP_
# Where the library allows only zero, no value is passed on, and the files' defaults are not zero.
setparam -set INIT 256'b0 t:$__XILINX_LUTRAM_*
setparam -set PORT_A_RD_SRST_VALUE 36'b0 t:$__XILINX_BLOCKRAM_TDP_
setparam -set PORT_R_RD_SRST_VALUE 36'b0 -set PORT_R_RD_INIT_VALUE 36'b0 t:$__XILINX_BLOCKRAM_SDP_
techmap -map +/xilinx/lutrams_xc5v_map.v -map +/xilinx/brams_xc6v_map.v
{SYNTHESIS} -top {top} -run map_ffram:
"""


def _find_databases(board: Board) -> str:
    chip = board.part.partition("-")[0]
    return f"""\
chip="$CHIPDB/{chip}.bin"
if [ ! -f "$chip" ]; then
    echo 'Set CHIPDB to the full path of a folder with {chip}.bin. openXC7 makes it, once, with:'
    echo '  pypy3 "$NEXTPNR_XILINX_PYTHON_DIR/bbaexport.py" --device {board.part} --bba {chip}.bba'
    echo '  bbasm -l {chip}.bba "$CHIPDB/{chip}.bin"'
    exit 1
fi
database="$PRJXRAY_DB_DIR/artix7"
if [ ! -f "$database/{board.part}/part.yaml" ]; then
    echo 'Set PRJXRAY_DB_DIR to the full path of the prjxray-db folder that openXC7 comes with.'
    exit 1
fi"""


def _commands(job: Job) -> str:
    part = job.board.part
    return f"""\
{_find_databases(job.board)}
# nextpnr-xilinx reads the pins and the clock, and stops at some of the other constraints.
grep get_ports {NAME}.xdc > pins.xdc
cat > {NAME}.ys <<'END'
{read_commands(job.design)}
{synthesis_script(NAME)}delete t:$scopeinfo
write_json synthesized.json
END
yosys -s {NAME}.ys
python3 {_DSPS} synthesized.json {NAME}.json
python3 {_PLACEMENT} {NAME}.json
nextpnr-xilinx --chipdb "$chip" --xdc pins.xdc --fasm routed.fasm \\
    {_GATE.options(job)}
{_GATE.check(job)}
python3 {_FASM_CHECK} routed.fasm {NAME}.fasm
fasm2frames --part {part} --db-root "$database" {NAME}.fasm > {NAME}.frames
xc7frames2bit --part_file "$database/{part}/part.yaml" --part_name {part} \\
    --frm_file {NAME}.frames --output_file {BITSTREAM}
"""


OPENXC7 = Toolchain(
    name="openxc7",
    family="xc7",
    programs=("yosys", "nextpnr-xilinx", "python3", "fasm2frames", "xc7frames2bit"),
    source="see https://github.com/openXC7/toolchain-installer",
    commands=_commands,
    read_report=_GATE.read_report,
    files={name: _beside_this(name) for name in (_MEMORIES, _DSPS, _PLACEMENT, _FASM_CHECK)},
    clock_limit_mhz=FIRST_CLOCK_MHZ,
    takes_seed=True,
)
