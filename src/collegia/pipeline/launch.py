"""Running Snakemake inside this process."""

import contextlib
import io
import logging
import shutil
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from snakemake.cli import args_to_api, parse_args

from collegia.errors import RunFailedError, UserError
from collegia.locations import PIPELINE
from collegia.pipeline.console import PLUGIN_NAME, RunLog, current_run_log, register_plugin
from collegia.pipeline.diagnostics import clear_diagnostics, read_diagnostics
from collegia.pipeline.workflow_run import WorkflowRun, launched_runs

MIN_FREE_BYTES = 2**20


def launch_snakemake(config_path: Path, targets: Sequence[str], options: Sequence[str]) -> bool:
    """Run the workflow in the current directory, and return whether it built `targets`.

    It does not with options such as `--dry-run`, or if `options` name other targets.
    """
    register_plugin()
    words = [*targets, "--snakefile", str(PIPELINE / "Snakefile"), "--configfile"]
    words += [str(config_path), "--replace-workflow-config", *options]
    parser, arguments = _parse_arguments(words)
    if not (arguments.dryrun or arguments.verbose or arguments.logger):
        arguments.logger = [PLUGIN_NAME]
    clear_diagnostics()
    # On a full disk, each line that Snakemake fails to log would print a traceback.
    logging.raiseExceptions = False
    runs: list[WorkflowRun] = []
    run_log = RunLog()
    with launched_runs.set(runs), current_run_log.set(run_log):
        if args_to_api(arguments, parser):
            has_own_targets = list(arguments.targets) != list(targets)
            return run_log.has_started and not (arguments.touch or has_own_targets)
    if any(run.is_interrupted for run in runs):
        raise KeyboardInterrupt
    if messages := read_diagnostics("user_error"):
        raise UserError("\n".join(messages))
    raise RunFailedError("\n".join(read_diagnostics("failure") or _explain_failure(run_log)))


def _parse_arguments(words: list[str]) -> tuple[ArgumentParser, Namespace]:
    """Parse Snakemake's arguments without its messages on profiles, or its usage text."""
    stderr = io.StringIO()
    try:
        with contextlib.redirect_stderr(stderr):
            return parse_args(words)
    except SystemExit as error:
        if not error.code:
            raise
        reason = stderr.getvalue().rpartition("error: ")[2].strip()
        raise UserError(f"Snakemake refused its arguments: {reason}") from None


def _explain_failure(run_log: RunLog) -> list[str]:
    """Describe a failure that no job reported: a job was killed, or Snakemake itself stopped."""
    if shutil.disk_usage(Path()).free < MIN_FREE_BYTES:
        return [f"No space left on the disk of {Path.cwd()}. Free some, and run the same command."]
    if run_log.failed_steps:
        lines = [
            f"{step} exited without reporting a cause. A memory or time limit may have killed it."
            for step in run_log.failed_steps
        ]
        return [*lines, f"Details: {Path('.snakemake/log').resolve()}"]
    error = next(iter(run_log.errors), "Snakemake stopped.")
    return [error.splitlines()[-1] if error.startswith("Traceback") else error]
