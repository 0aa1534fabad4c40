"""The longest chain of jobs in a finished run, from the rules' own benchmark files."""

import csv
import io
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from benchmarks.runs import COLLEGIA, measure_command


@dataclass(frozen=True)
class Job:
    name: str
    seconds: float
    cpu_seconds: float
    peak_mib: float
    inputs: tuple[str, ...]


def load_jobs(directory: Path) -> dict[str, Job]:
    summary = measure_command(*COLLEGIA, "run", "-d", directory, "--", "--detailed-summary").output
    rows = csv.DictReader(io.StringIO(summary[summary.index("output_file") :]), delimiter="\t")
    return {row["output_file"]: _load_job(row, directory) for row in rows if _get_job_name(row)}


def _get_job_name(row: dict[str, str]) -> str:
    log = row["log-file(s)"] or ""
    return log.removeprefix("logs/").removesuffix(".log") if log.endswith(".log") else ""


def _load_job(row: dict[str, str], directory: Path) -> Job:
    with (directory / "logs" / "benchmarks" / f"{_get_job_name(row)}.tsv").open() as file:
        (measured,) = csv.DictReader(file, delimiter="\t")
    figures = (float(measured[key].replace("NA", "0")) for key in ("s", "cpu_time", "max_rss"))
    return Job(_get_job_name(row), *figures, tuple(row["input-file(s)"].split(",")))


def find_critical_path(jobs: dict[str, Job]) -> list[Job]:
    """Return the chain that bounds the run, however many jobs may run side by side."""

    @cache
    def find_longest_chain(job: Job) -> list[Job]:
        chains = [find_longest_chain(jobs[file]) for file in job.inputs if file in jobs]
        return [*max(chains, key=sum_seconds, default=[]), job]

    return max(map(find_longest_chain, jobs.values()), key=sum_seconds)


def sum_seconds(jobs: list[Job]) -> float:
    return sum(job.seconds for job in jobs)
