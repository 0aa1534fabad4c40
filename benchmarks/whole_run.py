"""The whole default run on ACL beside networkx's percolation alone, and the commands after it."""

from collections import defaultdict
from pathlib import Path

from benchmarks.critical_path import Job, find_critical_path, load_jobs, sum_seconds
from benchmarks.harness import get_scratch_directory, print_table, unpack_archive
from benchmarks.percolation import time_networkx
from benchmarks.runs import COLLEGIA, get_acl_arguments, measure_command, measure_fresh_run

WEB_OF_SCIENCE = "wos-tab/ScientoPy"
CORPORA = ("demo", "wos", "acl")
REPEATS = 3


def get_corpus_arguments(corpus: str) -> list[object]:
    if corpus == "wos":
        return [unpack_archive("formats/formats.tar.xz") / WEB_OF_SCIENCE]
    return get_acl_arguments() if corpus == "acl" else []


def main() -> None:
    """The first run after installing also compiles numba's functions, so run this twice."""
    runs = {name: measure_fresh_run(name, *get_corpus_arguments(name)) for name in CORPORA}
    peer = time_networkx()
    rows = [(name, run.seconds, run.peak_mib) for name, run in runs.items()]
    print_table("Whole runs on two cores", ["Corpus", "Seconds", "Peak MiB"], rows)
    ratio = runs["acl"].seconds / peer
    print(f"\nnetworkx's percolation alone: {peer:.1f} s. ACL's run takes {ratio:.1f} times that.")
    print_jobs(get_scratch_directory() / "acl")
    _print_commands(list(runs))


def print_jobs(directory: Path) -> None:
    jobs = load_jobs(directory)
    by_rule: dict[str, list[Job]] = defaultdict(list)
    for job in set(jobs.values()):
        by_rule[job.name.partition("/")[0]].append(job)
    rows = [
        (rule, len(group), sum_seconds(group), max(job.peak_mib for job in group))
        for rule, group in sorted(by_rule.items(), key=lambda item: -sum_seconds(item[1]))
    ]
    print_table(f"Rules ({directory.name})", ["Rule", "Jobs", "Seconds", "Peak MiB"], rows)
    path = find_critical_path(jobs)
    print_table(
        f"Critical path ({directory.name})",
        ["Job", "Seconds"],
        [*((job.name, job.seconds) for job in path), ("In all", sum_seconds(path))],
    )


def _print_commands(corpora: list[str]) -> None:
    commands = {
        "`run`, with nothing to do": ["run"],
        "`experts`": ["experts", "neural networks for machine translation"],
    }
    rows = [
        (
            name,
            *(
                _measure_min_seconds(*words, "-d", get_scratch_directory() / corpus)
                for corpus in corpora
            ),
        )
        for name, words in commands.items()
    ]
    print_table("Commands, in seconds", ["Command", *corpora], rows)
    print(f"\n`collegia --help`: {_measure_min_seconds('--help'):.2f} s.")


def _measure_min_seconds(*arguments: object) -> float:
    return min(measure_command(*COLLEGIA, *arguments).seconds for _ in range(REPEATS))
