import pytest
from r5soc.gateware.config import PROFILES
from support.benches.coprocessor import Bench


@pytest.fixture(params=[False, True], ids=["prompt", "stalling"])
def bench(request):
    """The `fast` coprocessor, on a pipelined memory and on a classic one that dawdles."""
    with Bench(PROFILES["fast"], stall=0.5) if request.param else Bench() as bench:
        yield bench


@pytest.fixture
def prompt_bench():
    with Bench() as bench:
        yield bench
