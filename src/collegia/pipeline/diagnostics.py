"""Warnings and failures that jobs record for the end of the run, on whichever host they ran."""

import json
import shutil
from pathlib import Path
from typing import Literal

DIRECTORY = Path(".snakemake/collegia/notices")

Kind = Literal["warning", "user_error", "failure"]


def write_diagnostic(job: str, kind: Kind, message: str) -> None:
    DIRECTORY.mkdir(parents=True, exist_ok=True)
    with (DIRECTORY / f"{job}.{kind}").open("a", encoding="utf-8") as file:
        file.write(json.dumps(message) + "\n")


def read_diagnostics(*kinds: Kind) -> list[str]:
    """Return this run's messages of those kinds, each once."""
    files = sorted(file for kind in kinds for file in DIRECTORY.glob(f"*.{kind}"))
    # What follows the last line break is empty, or was cut short by a full disk.
    lines = (line for file in files for line in file.read_text("utf-8").split("\n")[:-1])
    return list(dict.fromkeys(map(json.loads, lines)))


def clear_diagnostics() -> None:
    shutil.rmtree(DIRECTORY, ignore_errors=True)
