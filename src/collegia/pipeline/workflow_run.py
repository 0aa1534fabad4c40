"""What the Snakefile does before and after a run, so that plain `snakemake` is safe and clear."""

import os
import shlex
import signal
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path
from types import FrameType, SimpleNamespace
from typing import Any

from snakemake.shell import shell

from collegia._utils.storage import read_json
from collegia.config.files import read_text_settings
from collegia.config.periods import WHOLE_CORPUS
from collegia.config.schema import Config
from collegia.config.validation import merge_settings, resolve_config
from collegia.errors import USER_ERROR_STATUS, UserError
from collegia.io.listing import list_input_files
from collegia.locations import PIPELINE
from collegia.outputs.invalidation import invalidate_results, remove_outdated_results
from collegia.outputs.manifest import JobRecord, Manifest, hash_params
from collegia.outputs.protection import check_inputs, check_outputs
from collegia.pipeline.diagnostics import clear_diagnostics, read_diagnostics
from collegia.pipeline.input_state import HashCache, check_files, list_setting_files
from collegia.pipeline.lock import lock_directory, try_lock_directory
from collegia.pipeline.plan import STAGES
from collegia.pipeline.process import PIPE_VARIABLE, ParentPipe
from collegia.pipeline.summary import format_summary
from collegia.tables.paths import PERIODS

# `collegia run` sets this, and then prints the outcome itself.
launched_runs: ContextVar[list[WorkflowRun] | None] = ContextVar("launched_runs", default=None)


class WorkflowRun:
    """One evaluation of the Snakefile. A user's error ends the program with status 2."""

    def __init__(self, workflow: Any, settings: Mapping[str, Any]) -> None:
        _allow_spaces_in_python_path()
        # A cluster job inherits the variable from another host.
        os.environ.pop(PIPE_VARIABLE, None)
        self._workflow = workflow
        self._is_main_snakefile = workflow.modifier.is_main_snakefile()
        self._hashes = HashCache()
        self.is_interrupted = False
        if (runs := launched_runs.get()) is not None:
            runs.append(self)
        with _exit_on_user_error():
            self.config: Config = resolve_config(self._restore_text(settings))
            if workflow.is_main_process:
                check_files(self.config)

    @cached_property
    def input_hash(self) -> str:
        """A hash of the input files' names and contents."""
        return self._hashes.hash_files(self._input_files)

    def check_directory(self) -> None:
        """Refuse to overwrite the user's files. Call this after the rules are defined."""
        workflow = self._workflow
        if not workflow.is_main_process or (
            self._is_main_snakefile and not try_lock_directory(Path())
        ):
            return
        rules = [rule for rule in workflow.rules if Path(rule.snakefile).is_relative_to(PIPELINE)]
        with _exit_on_user_error():
            manifest = self._read_manifest()
            manifest.adopt_legacy_outputs()
            check_inputs(manifest, [*self._input_files, *list_setting_files(self.config)])
            check_outputs(manifest, lambda path: any(rule.is_producer(path) for rule in rules))
            self._hashes.save_entries()
            # Without its metadata, Snakemake takes every existing file for up to date.
            has_metadata = any(Path(".snakemake").glob("metadata/*"))
            has_metadata = has_metadata or Path(".snakemake/metadata.db").exists()
            if self._is_main_snakefile and not (has_metadata or workflow.output_settings.dryrun):
                invalidate_results(manifest, self._has_changed)

    def start_run(self) -> None:
        with _exit_on_user_error():
            if self._workflow.execution_settings.lock:
                lock_directory(Path())
            clear_diagnostics()
            if not self._workflow.touch:
                dag = self._workflow.dag
                accepted = [job for job in dag.jobs if not dag.needrun(job)]
                current_paths = [str(path) for job in accepted for path in job.output]
                invalidate_results(self._read_manifest(), self._has_changed, current_paths)
        self._bind_jobs_to_process()

    def report_success(self) -> None:
        targets = set(self._workflow.dag_settings.targets) - {"all"}
        stages = [stage for stage in STAGES if stage in targets]
        if not targets:
            remove_outdated_results(self._read_manifest())
        if launched_runs.get() is None and (stages or not targets):
            print(format_summary(self.config, stages))

    def report_failure(self) -> None:
        if launched_runs.get() is None:
            for message in read_diagnostics("user_error", "failure"):
                print(f"Error: {message}", file=sys.stderr)

    @cached_property
    def _input_files(self) -> list[str]:
        return list_input_files(self.config["inputs"])

    def _read_manifest(self) -> Manifest:
        return Manifest(hash_file=self._hashes.hash_file)

    def _restore_text(self, settings: Mapping[str, Any]) -> Mapping[str, Any]:
        """Snakemake's YAML parser reads the ID `0123` as 83, and drops a repeated key."""
        if not self._is_main_snakefile:
            return settings
        options = self._workflow.config_settings
        defaults = [] if options.replace_workflow_config else [PIPELINE / "config/config.yaml"]
        files = [*defaults, *options.configfiles]
        return merge_settings(settings, read_text_settings(files, options.config_args or []))

    def _has_changed(self, job: JobRecord) -> bool:
        """Return whether the job's rule would now be given other parameters."""
        if not self._workflow.is_rule(job.rule):
            return True
        wildcards = SimpleNamespace(**job.wildcards)
        params = dict(self._workflow.get_rule(job.rule).params.items())
        recorded = dict(job.params)
        # This function waits for the checkpoint, which a partial run may not include.
        if callable(params.get("periods")):
            del params["periods"]
            if recorded.pop("periods", None) not in self._period_hashes:
                return True
        try:
            values = {key: get(wildcards) if callable(get) else get for key, get in params.items()}
        except LookupError, TypeError:
            return True  # The job's wildcard is a method that is no longer configured.
        return hash_params(values) != recorded

    @cached_property
    def _period_hashes(self) -> set[str]:
        """The hashes of the current periods, without and with `all`; none if they are unknown."""
        names = self.config["periods"]
        if not isinstance(names, list):
            job = self._read_manifest().jobs.get("choose_periods")
            if not (job and Path(PERIODS).exists()) or self._has_changed(job):
                return set()
            names = [period["name"] for period in read_json(PERIODS)["periods"]]
        return set(hash_params({"named": names, "all": [*names, WHOLE_CORPUS]}).values())

    def _bind_jobs_to_process(self) -> None:
        pipe = ParentPipe()
        os.environ[PIPE_VARIABLE] = pipe.path
        if threading.current_thread() is not threading.main_thread():
            return

        def handle_interrupt(_signal_number: int, _frame: FrameType | None) -> None:
            self.is_interrupted = True
            pipe.close()
            raise KeyboardInterrupt

        signal.signal(signal.SIGINT, handle_interrupt)
        if pipe.path:
            # The pipe ends the jobs, so they need not print a traceback for Ctrl-C.
            shell.prefix("set -euo pipefail; trap '' INT; ")


@contextmanager
def _exit_on_user_error() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(USER_ERROR_STATUS)


def _allow_spaces_in_python_path() -> None:
    """Snakemake starts scripts through a shell, and does not quote the interpreter."""
    python = Path(sys.executable)
    if os.name == "posix" and shlex.quote(sys.executable) != sys.executable:
        os.environ["PATH"] = os.pathsep.join([str(python.parent), os.environ["PATH"]])
        sys.executable = python.name
