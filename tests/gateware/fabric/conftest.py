import pytest
from r5soc.gateware.config import Config
from support.benches.coprocessor import Bench


@pytest.fixture(
    params=[(16, None), (32, None), (16, 0), (32, 0.5)],
    ids=["16-pipelined", "32-pipelined", "16-classic", "32-stalling"],
)
def bare(request):
    """The fabric alone, at each width and on each kind of memory."""
    bus_bits, stall = request.param
    config = Config(units=[], bus_bits=bus_bits, pipelined_dma=stall is None)
    with Bench(config, stall=stall or 0) as bench:
        yield bench
