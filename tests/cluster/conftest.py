import os
import re
import subprocess
import sys
import time
from contextlib import suppress

import pytest

_SECONDS_TO_START = 120


class Cluster:
    """A scheduler and workers on loopback, each a process started by Dask's own command."""

    def __init__(self, folder, distributed):
        self._folder = folder
        self.workers = {}  # from a worker's name to its process
        self._started = []
        self.scheduler, log = self._start("scheduler", "--port", "0")
        deadline = time.monotonic() + _SECONDS_TO_START
        while not (found := re.search(r"Scheduler at:\s+(\S+)\n", log.read_text())):
            if self.scheduler.poll() is not None or time.monotonic() > deadline:
                self.scheduler.kill()
                pytest.fail(f"the scheduler did not start:\n{log.read_text()}")
            time.sleep(0.05)
        self.address = found[1]
        self.client = distributed.Client(self.address, set_as_default=False)

    def _start(self, *arguments):
        log = self._folder / f"{len(self._started)}-{arguments[0]}.log"
        loopback = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
        with log.open("w") as file:
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *arguments, *loopback],
                cwd=self._folder,
                env=os.environ | {"DASK_TEMPORARY_DIRECTORY": str(self._folder)},
                stdout=file,
                stderr=file,
            )
        self._started.append(process)
        return process, log

    def fill(self, count=2):
        """Start workers until `count` are alive. They have no nanny, so a killed one stays dead."""
        self.workers = {name: each for name, each in self.workers.items() if each.poll() is None}
        while len(self.workers) < count:
            name = f"worker-{len(self._started)}"
            options = ["--name", name, "--nthreads", "1", "--no-nanny"]
            self.workers[name], _ = self._start("worker", self.address, *options)
        deadline = time.monotonic() + _SECONDS_TO_START
        while set(self._names().values()) != set(self.workers):
            assert time.monotonic() < deadline, f"the workers did not start; see {self._folder}"
            time.sleep(0.05)
        return self

    def _names(self):
        workers = self.client.scheduler_info(n_workers=-1)["workers"]
        return {address: worker["name"] for address, worker in workers.items()}

    def kill_busy_worker(self, seconds=60):
        """Wait until a worker has a task or holds a result, and kill it. Call this beside the run."""
        names, deadline = self._names(), time.monotonic() + seconds
        while not (busy := self._busy()):
            assert time.monotonic() < deadline, "no worker was given a task"
            time.sleep(0.005)
        process = self.workers[names[busy[0]]]
        process.kill()
        process.wait()

    def _busy(self):
        tasks = [*self.client.processing().items(), *self.client.has_what().items()]
        return [address for address, keys in tasks if keys]

    def close(self):
        with suppress(OSError):  # a test may have killed the scheduler
            self.client.close(timeout=2)
        for process in self._started:
            process.kill()
            process.wait()


@pytest.fixture(scope="session")
def new_cluster(tmp_path_factory):
    """Starts a scheduler without workers, for a test that would spoil the shared one."""
    distributed = pytest.importorskip("distributed", reason="needs the extra cluster")
    clusters = []

    def start():
        clusters.append(Cluster(tmp_path_factory.mktemp("cluster"), distributed))
        return clusters[-1]

    yield start
    for each in clusters:
        each.close()


@pytest.fixture(scope="session")
def _shared_cluster(new_cluster):
    return new_cluster()


@pytest.fixture
def cluster(_shared_cluster):
    """A running cluster with two workers. Give `cluster.address` to --scheduler."""
    return _shared_cluster.fill()
