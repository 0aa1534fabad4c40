"""Logs and saved settings, which are not in the manifest: their first line identifies them."""

import re
from pathlib import Path

SAVED_SETTINGS_NAME = "collegia.yaml"
SETTINGS_HEADER = "# Saved by `collegia run`. Relative paths start from this file's directory.\n"
LEGACY_SETTINGS_HEADER = (
    "# The settings of the last `collegia run` here; the rest have their defaults.\n"
)

# A line of a job's log, the header of Snakemake's benchmark, or no content.
_LOG_START = re.compile(rb"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d+ [A-Z]+ |s\th:m:s\t|\Z")
# Release 0.1.0 kept its notices among the logs.
_NOTICE_SUFFIXES = (".warning", ".mistake", ".failure")


def is_job_log(file: Path) -> bool:
    if file.suffix in _NOTICE_SUFFIXES:
        return file.parent.name == "notices"
    return file.suffix in (".log", ".tsv") and _LOG_START.match(_read_first_line(file)) is not None


def is_saved_settings(file: Path) -> bool:
    first_line = _read_first_line(file).decode(errors="replace").rstrip() + "\n"
    return first_line in (SETTINGS_HEADER, LEGACY_SETTINGS_HEADER)


def _read_first_line(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.readline(200)
