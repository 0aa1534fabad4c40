"""Refusing a run that would overwrite a file which collegia did not write.

Snakemake deletes a job's outputs before it starts the job, so this check precedes every job.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from collegia.errors import UserError
from collegia.outputs.manifest import Manifest, check_no_conflicts
from collegia.outputs.signatures import is_job_log
from collegia.tables.paths import DEMO_CORPUS, RESULTS

MAX_OUTPUT_DEPTH = 6


def check_outputs(manifest: Manifest, is_rule_output: Callable[[str], bool]) -> None:
    """Raise `UserError` if a file at the path of a rule's output or log is not collegia's."""
    results = (path for path in _list_files(RESULTS) if not manifest.is_unmodified(path))
    # Empty files, such as `period.done`, hold nothing to lose.
    conflicts = [path for path in filter(is_rule_output, results) if os.lstat(path).st_size]
    logs = filter(is_rule_output, _list_files("logs"))
    check_no_conflicts([*conflicts, *(path for path in logs if not is_job_log(Path(path)))])


def check_inputs(manifest: Manifest, files: Iterable[str]) -> None:
    """Raise `UserError` if the run reads a file that it also replaces. The demo corpus stays."""
    results = Path(RESULTS).resolve()
    for file in filter(lambda file: RESULTS in file, files):
        if (resolved := Path(file).resolve()).is_relative_to(results):
            path = (RESULTS / resolved.relative_to(results)).as_posix()
            if path in manifest.paths and path != DEMO_CORPUS:
                raise UserError(
                    f"{file} is an output that this run replaces, so it cannot be an input. "
                    "Move it out of results/, and name it there."
                )


def _list_files(root: str) -> Iterator[str]:
    for directory, subdirectories, names in os.walk(root, followlinks=True):
        is_too_deep = directory.count("/") >= MAX_OUTPUT_DEPTH
        subdirectories[:] = [] if is_too_deep else [s for s in subdirectories if s[0] != "."]
        yield from (f"{directory}/{name}" for name in names)
