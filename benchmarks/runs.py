"""Measuring whole commands, with all the processes that they start."""

import contextlib
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.harness import ACL_PERIODS, get_data_directory, get_scratch_directory

COLLEGIA = [sys.executable, "-m", "collegia"]
POLL_INTERVAL_SECONDS = 0.2


@dataclass(frozen=True)
class CommandMeasurement:
    seconds: float
    peak_mib: float
    output: str


def measure_command(*words: object, directory: Path | None = None) -> CommandMeasurement:
    """Run a command. The peak is the most that all of its processes held at one time."""
    peak, start = 0, time.perf_counter()
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(
            list(map(str, words)), cwd=directory, stdout=output, stderr=output
        )
        while process.poll() is None:
            peak = max(peak, _get_resident_bytes(process.pid))
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(POLL_INTERVAL_SECONDS)
        seconds = time.perf_counter() - start
        output.seek(0)
        run = CommandMeasurement(seconds, peak / 2**20, output.read())
    if process.returncode:
        sys.exit(run.output)
    return run


def _get_resident_bytes(pid: int) -> int:
    total = 0
    with contextlib.suppress(psutil.Error):
        parent = psutil.Process(pid)
        for process in (parent, *parent.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                total += process.memory_info().rss
    return total


def measure_fresh_run(name: str, *arguments: object) -> CommandMeasurement:
    """Time `collegia run` on two cores, from nothing, in the scratch directory of that name."""
    shutil.rmtree(get_scratch_directory() / name, ignore_errors=True)
    return measure_command(
        *COLLEGIA, "run", *arguments, "--cores", 2, "-d", get_scratch_directory() / name
    )


def get_acl_arguments(table: Path | None = None) -> list[object]:
    """Return the arguments that run ACL, or a table like it, in five periods."""
    return [
        table or get_data_directory() / "acl" / "papers.parquet",
        "--periods",
        ",".join(ACL_PERIODS),
    ]
