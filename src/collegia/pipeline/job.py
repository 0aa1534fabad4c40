"""Running one step as a job of the workflow: its arguments, log, threads and failure report."""

import inspect
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from filelock import FileLock

from collegia._utils import progress
from collegia.errors import USER_ERROR_STATUS, UserError
from collegia.outputs.manifest import JobRecord, Manifest, hash_params
from collegia.pipeline import diagnostics
from collegia.tables.paths import get_scope_period
from collegia.tables.store import ResultStore

logger = logging.getLogger("collegia")

LOCK_DIRECTORY = Path(".snakemake/collegia/jobs")
# Parameters that only select the step or trigger its rerun.
CONTROL_PARAMS = ("step", "code", "state")


@dataclass(frozen=True)
class Job:
    """One execution of a rule. Paths are relative to the run directory."""

    rule: str
    wildcards: dict[str, str]
    params: dict[str, Any]
    inputs: list[str]
    outputs: list[str]
    log_path: Path
    threads: int

    @property
    def name(self) -> str:
        return ".".join(self.log_path.with_suffix("").parts[1:])


def run_job(job: Job) -> int:
    """Run the job's step in the current directory, and return the exit status."""
    record = JobRecord(
        job.name, job.rule, job.wildcards, hash_params(job.params), job.inputs, job.outputs
    )
    try:
        # On a cluster, the same job of a run that was killed may still be running.
        with FileLock(LOCK_DIRECTORY / job.name), _log_job(job), Manifest().record_job(record):
            step = load_step(job.params["step"])
            _limit_arrow_threads(job.threads)
            store = ResultStore(readable_paths={*job.inputs, *job.outputs})
            step(store, **get_step_arguments(job, step))
    except UserError as error:
        _report_failure(job, "user_error", str(error))
        return USER_ERROR_STATUS
    except Exception as error:
        cause = f"{job.rule} failed. {type(error).__name__}: {error}"
        _report_failure(job, "failure", f"{cause}\nDetails: {job.log_path.resolve()}")
        return 1
    return 0


def load_step(name: str) -> Callable[..., None]:
    return getattr(import_module(f"collegia.pipeline.steps.{name}"), name)


def get_step_arguments(job: Job, step: Callable[..., None]) -> dict[str, Any]:
    """Return the rule's params, and the wildcards, `threads` and `code` that `step` accepts."""
    optional = {**job.wildcards, "threads": job.threads, "code": job.params["code"]}
    if "scope" in job.wildcards:
        optional["period"] = get_scope_period(job.wildcards["scope"])
    accepted = inspect.signature(step).parameters
    arguments = {name: value for name, value in optional.items() if name in accepted}
    return arguments | {k: value for k, value in job.params.items() if k not in CONTROL_PARAMS}


class _WarningHandler(logging.Handler):
    def __init__(self, job_name: str) -> None:
        super().__init__()
        self.job_name = job_name

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno == logging.WARNING:
            diagnostics.write_diagnostic(self.job_name, "warning", record.getMessage())


@contextmanager
def _log_job(job: Job) -> Iterator[None]:
    """Send every message to the log, progress to stderr too, and warnings to the summary."""
    file = logging.FileHandler(job.log_path, "w", encoding="utf-8", errors="backslashreplace")
    file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    terminal = logging.StreamHandler()
    label = job.name.partition(".")[2]
    terminal.setFormatter(logging.Formatter(f"  {label and label + ': '}%(message)s"))
    routes = [
        (logger, file),
        (logger, _WarningHandler(job.name)),
        (progress.logger, terminal),
        (logging.getLogger("py.warnings"), file),
    ]
    level = logger.level
    logger.setLevel(logging.INFO)
    for source, handler in routes:
        source.addHandler(handler)
    try:
        yield
    except UserError as error:
        logger.error("%s", error)
        raise
    except Exception:
        logger.exception("The job failed")
        raise
    finally:
        logger.setLevel(level)
        for source, handler in routes:
            source.removeHandler(handler)
        with suppress(OSError):  # On a full disk, the job's own error is the one to report.
            file.close()


def _limit_arrow_threads(threads: int) -> None:
    """Snakemake limits OpenMP and BLAS, but not Arrow's readers."""
    if arrow := sys.modules.get("pyarrow"):
        arrow.set_cpu_count(threads)
        arrow.set_io_thread_count(threads)


def _report_failure(job: Job, kind: diagnostics.Kind, message: str) -> None:
    try:
        diagnostics.write_diagnostic(job.name, kind, message)
    except OSError:
        print(f"Error: {message}", file=sys.stderr)
