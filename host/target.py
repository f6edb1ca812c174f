"""Where a command's work runs: on simulators, one for each CPU thread, or on one board."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from typing import Any, Generic, Self, TypeVar

from ..firmware.scheme import ParameterSet
from ..sim.core.simulator import core_model
from ..sim.simulator import DEFAULT_CYCLE_LIMIT, Simulator
from ..sim.soc.model import model
from ..soc.config import SocConfig, has_lanes
from ..soc.software.firmware import device_firmware, ram_bytes_for
from .core import Core, core_config
from .device import Device
from .errors import checking_usage
from .sets import default_profile
from .shell.progress import progress_bar

T = TypeVar("T")


@dataclass(frozen=True)
class Job(Generic[T]):
    profile: str
    params: ParameterSet
    work: Callable[[Any], T]
    """It is given the Device to run on, or the Core if the target is a CoreTarget."""


class Target:
    """Runs jobs on `board`, or else on simulators. `lanes` applies to profiles that have lanes."""

    def __init__(
        self,
        board: Device | None = None,
        *,
        cpu: str = "stock",
        lanes: int | None = None,
        ram_bytes: int | None = None,
        cycle_limit: int = DEFAULT_CYCLE_LIMIT,
    ) -> None:
        self.board = board
        self._cpu, self._lanes, self._ram_bytes = cpu, lanes, ram_bytes
        self._cycle_limit = cycle_limit
        self._simulated: dict[tuple[int, SocConfig, str], Device] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for device in [self.board] if self.board else list(self._simulated.values()):
            device.link.close()  # Device.close would wait for the job that Ctrl-C left running.

    def default_profile(self, params: ParameterSet) -> str:
        return self.board.info.profile if self.board else default_profile(params)

    def device(self, profile: str, params: ParameterSet) -> Device:
        """The board, or this thread's simulator."""
        if self.board:
            self.board.use_profile(profile)
            return self.board
        config = self._config(profile, params)
        key = threading.get_ident(), config, params.edition
        if key not in self._simulated:
            image = device_firmware(params.edition).image
            self._simulated[key] = Device(Simulator(config, image, cycle_limit=self._cycle_limit))
        return self._simulated[key]

    def run(self, jobs: Sequence[Job[T]], *, unit: str) -> Iterator[T]:
        """The jobs' results, in order. Shows progress."""
        workers = 1 if self.board else os.cpu_count()
        with ThreadPool(workers) as pool:
            if not self.board:
                self._build(pool, jobs)
            yield from progress_bar(pool.imap(self._do, jobs), total=len(jobs), unit=unit)

    def _build(self, pool: ThreadPool, jobs: Sequence[Job[T]]) -> None:
        """Builds every simulator and image that the jobs need, side by side."""
        configs = dict.fromkeys(self._config(job.profile, job.params) for job in jobs)
        models = pool.map_async(model, configs, chunksize=1)
        for edition in {job.params.edition for job in jobs}:
            device_firmware(edition)
        models.get()

    def _do(self, job: Job[T]) -> T:
        return job.work(self.device(job.profile, job.params))

    def _config(self, profile: str, params: ParameterSet) -> SocConfig:
        with checking_usage():
            return SocConfig(
                profile=profile,
                cpu=self._cpu,
                lanes=self._lanes if has_lanes(profile) else None,
                ram_bytes=self._ram_bytes or ram_bytes_for(params),
            )


class CoreTarget(Target):
    """Runs jobs on the stand-alone core of each one's set."""

    def _build(self, pool: ThreadPool, jobs: Sequence[Job[T]]) -> None:
        configs = dict.fromkeys(core_config(job.params, self._lanes) for job in jobs)
        pool.map(core_model, configs, chunksize=1)

    def _do(self, job: Job[T]) -> T:
        with Core(core_config(job.params, self._lanes)) as core:
            return job.work(core)
