"""The whole default run on a corpus ten times ACL's size, beside the run on ACL."""

from benchmarks.enlarged_corpus import generate_enlarged_corpus
from benchmarks.harness import (
    get_data_directory,
    get_scratch_directory,
    measure_function,
    print_table,
)
from benchmarks.runs import get_acl_arguments, measure_fresh_run
from benchmarks.whole_run import print_jobs

COPIES = 10


def main() -> None:
    table = get_scratch_directory() / "enlarged.parquet"
    measure_function(
        generate_enlarged_corpus, get_data_directory() / "acl" / "papers.parquet", COPIES, table
    )
    small = measure_fresh_run("acl", *get_acl_arguments())
    large = measure_fresh_run("enlarged", *get_acl_arguments(table))
    rows = [
        (name, run.seconds, run.seconds / small.seconds, run.peak_mib)
        for name, run in {"ACL": small, f"{COPIES} times ACL": large}.items()
    ]
    print_table("Scale, on two cores", ["Corpus", "Seconds", "Against ACL", "Peak MiB"], rows)
    print_jobs(get_scratch_directory() / "enlarged")
