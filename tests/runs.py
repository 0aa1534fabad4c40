"""Running the workflow as a user does, and comparing what runs wrote."""

import json
import re
import shutil
import subprocess
import sys

import pyarrow.parquet as pq
import pytest

from collegia.locations import PIPELINE

COLLEGIA = [sys.executable, "-m", "collegia"]
SNAKEMAKE = [sys.executable, "-m", "snakemake", "--cores", "2", "-s", str(PIPELINE / "Snakefile")]

# Timings and source locations may differ between runs.
VARYING_KEYS = re.compile(r"(.*_)?seconds|tokens_per_second|threads")


def run_collegia(*arguments, status=0, command=COLLEGIA, **options):
    """Run the command, check its exit status, and return the finished process."""
    command_line = [*command, *map(str, arguments)]
    process = subprocess.run(command_line, capture_output=True, text=True, check=False, **options)
    assert process.returncode == status, process.stdout + process.stderr
    assert "Traceback" not in process.stderr
    return process


def get_unshare_command():
    """Return the words that run a command with mounts of its own, or skip the test."""
    command_line = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*command_line, "true"]).returncode:
        pytest.skip("this needs Linux's user namespaces")
    return command_line


def read_results(results, *, locations=True):
    """Return the content of every table and JSON file in a results directory, by its path."""
    content = {}
    for file in sorted(results.rglob("*")):
        name = file.relative_to(results).as_posix()
        if name == "provenance.json" or (not locations and is_input_description(name)):
            continue
        if file.suffix == ".parquet":
            table = pq.read_table(file)
            is_located = name == "corpus/papers.parquet" and not locations
            content[name] = table.drop_columns("source") if is_located else table
        elif file.suffix == ".json":
            content[name] = json.loads(file.read_bytes(), object_hook=drop_timings)
    assert content
    return content


def is_input_description(name):
    return name.removeprefix("corpus/").partition(".")[0] in {
        "files",
        "inputs",
        "records",
        "report",
    }


def drop_timings(members):
    return {key: value for key, value in members.items() if not VARYING_KEYS.fullmatch(key)}


def list_differences(first, second, **options):
    """Return the paths of the tables and JSON files in which two results directories differ."""
    first_results, second_results = read_results(first, **options), read_results(second, **options)
    return sorted(
        name
        for name in first_results | second_results
        if first_results.get(name) != second_results.get(name)
    )
