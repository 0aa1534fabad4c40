"""One run at a time in a directory. The system releases the lock however the run ends."""

import shutil
from functools import cache
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from collegia.errors import UserError


def try_lock_directory(directory: Path) -> bool:
    """Lock the directory for this process, unless another run has it."""
    lock = _get_lock(directory.resolve())
    if not lock.is_locked:
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return False
        # No run is alive, so any locks of Snakemake's are those of a killed one.
        shutil.rmtree(directory / ".snakemake" / "locks", ignore_errors=True)
    return True


def lock_directory(directory: Path) -> None:
    if not try_lock_directory(directory):
        raise UserError(
            f"Another run is in progress in {directory.resolve()}. "
            "Wait for it to end, or choose another directory with -d."
        )


@cache
def _get_lock(directory: Path) -> BaseFileLock:
    return FileLock(directory / ".snakemake" / "collegia" / "run.lock", thread_local=False)
