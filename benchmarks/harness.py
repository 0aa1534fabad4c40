"""What the benchmarks share: the real data, measuring, and printing results."""

import multiprocessing
import os
import resource
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ACL_PERIODS = ["2000-2004", "2005-2009", "2010-2014", "2015-2019", "2020-2024"]


@dataclass(frozen=True)
class Measurement:
    seconds: float
    cpu_seconds: float
    peak_mib: float
    result: Any


def get_data_directory() -> Path:
    directory = os.environ.get("COLLEGIA_TEST_DATA")
    if not directory:
        sys.exit("Set COLLEGIA_TEST_DATA to the directory of real corpora.")
    return Path(directory).resolve()


def get_scratch_directory() -> Path:
    """Return a directory that lasts from one benchmark to the next."""
    directory = Path(
        os.environ.get("COLLEGIA_BENCH_DIR", f"{tempfile.gettempdir()}/collegia-bench")
    )
    directory.mkdir(parents=True, exist_ok=True)
    return directory


def unpack_archive(archive: str) -> Path:
    """Return the directory in an archive of the real data, such as `nips/nipstxt.tar.xz`."""
    directory = get_scratch_directory() / Path(archive).name.partition(".")[0]
    if not directory.exists():
        with tarfile.open(get_data_directory() / archive) as tar:
            tar.extractall(get_scratch_directory(), filter="data")
    return directory


def measure_function(work: Callable[..., Any], *arguments: Any, repeats: int = 1) -> Measurement:
    """Run a module-level function in a process of its own, and keep the quickest repeat.

    The peak is that process's, so it includes the imports and the arguments.
    """
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure_fastest, work, arguments, repeats).result()


def _measure_fastest(
    work: Callable[..., Any], arguments: Sequence[Any], repeats: int
) -> Measurement:
    runs = []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        result = work(*arguments)
        runs.append((time.perf_counter() - wall, time.process_time() - cpu))
    return Measurement(*min(runs), _get_peak_mib(), result)


def _get_peak_mib() -> float:
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    # Linux's ru_maxrss starts from the parent's peak.
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 2**10


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Print a Markdown table, as docs/ holds them."""
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(_format_cell, row)), "|", flush=True)


def _format_cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return f"{value:,}" if type(value) is int else str(value)
