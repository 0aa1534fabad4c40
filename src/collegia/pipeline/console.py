"""A Snakemake logger plugin that prints one line per step. The full log stays in its file."""

import logging
import sys
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent, logger_plugin_module_prefix
from snakemake_interface_logger_plugins.registry import LoggerPluginRegistry

PLUGIN_NAME = "collegia"


@dataclass
class RunLog:
    """What Snakemake reported about one run."""

    has_started: bool = False
    failed_steps: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


# Snakemake constructs the handler, so the caller passes its `RunLog` through this variable.
current_run_log: ContextVar[RunLog] = ContextVar("current_run_log")


def register_plugin() -> None:
    """Make `--logger collegia` available in this process."""
    name = f"{logger_plugin_module_prefix}{PLUGIN_NAME}"
    LoggerPluginRegistry().register_plugin(name, sys.modules[__name__])


class LogHandler(LogHandlerBase):
    writes_to_stream = has_filter = has_formatter = True
    writes_to_file = needs_rulegraph = False

    def __post_init__(self) -> None:
        self._run_log = current_run_log.get()
        self._label_by_job_id: dict[int, str] = {}

    def emit(self, record: logging.LogRecord) -> None:
        fields = vars(record)
        match fields.get("event"):
            case LogEvent.WORKFLOW_STARTED:
                self._run_log.has_started = True
            case LogEvent.JOB_INFO:
                self._print_step(fields)
            case LogEvent.JOB_ERROR:
                self._record_failure(fields["jobid"], fields["rule_name"])
            case LogEvent.GROUP_ERROR:
                for job in fields["job_error_info"]:
                    self._record_failure(job["jobid"], job.get("name", "group"))
            case _ if record.levelno >= logging.ERROR:
                self._run_log.errors.append(record.getMessage().strip())
            case _ if record.levelno == logging.WARNING or "conda environment " in str(record.msg):
                print(record.getMessage().partition("Traceback")[0].strip(), file=sys.stderr)

    def _print_step(self, job: dict[str, Any]) -> None:
        if job["log"]:
            parts = "/".join(job["wildcards"].values()).removeprefix("periods/").split("/")
            label = " ".join(
                [job["rule_name"].replace("_", " ").capitalize(), *filter(None, parts)]
            )
            self._label_by_job_id[job["jobid"]] = label
            print(f"[{len(self._label_by_job_id)}] {label}", file=sys.stderr)

    def _record_failure(self, job_id: int, rule_name: str) -> None:
        label = self._label_by_job_id.get(job_id, rule_name)
        if label not in self._run_log.failed_steps:
            self._run_log.failed_steps.append(label)
