"""Whole-process time and memory, for the benchmarks."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

MWE = [sys.executable, "-m", "mwe_align"]


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # at its peak, of the largest process

    def beside(self, peer_seconds: float) -> str:
        ratio = self.seconds / peer_seconds
        return f"{self.seconds:7.2f} s {ratio:6.2f}x {self.cpu_seconds:7.2f} s CPU {self.megabytes:5.0f} MB"


def run(command: Sequence[Any], output: Path | str = os.devnull, **environment: str) -> Usage:
    start = time.perf_counter()
    with Path(output).open("wb") as file:
        process = subprocess.Popen(command, stdout=file, env=os.environ | environment)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Usage(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)


def medians(commands: dict[str, Sequence[Any]], repeats: int) -> dict[str, Usage]:
    """The commands take turns, so that a slow minute of the machine falls on all of them."""
    rounds = [[run(command) for command in commands.values()] for _ in range(repeats)]
    return {name: sorted(runs)[repeats // 2] for name, *runs in zip(commands, *rounds, strict=True)}
