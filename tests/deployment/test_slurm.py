import os
import re
import shutil
from pathlib import Path

import pytest

from tests.runs import COLLEGIA, list_differences, run_collegia

# A test cluster has no accounting database, and answers at once.
FAST_POLLING_OPTIONS = [
    *("--slurm-status-command", "squeue"),
    *("--slurm-init-seconds-before-status-checks", 1),
    *("--seconds-between-status-checks", 1),
    *("--retries", 0),
]


@pytest.mark.slurm
@pytest.mark.lengthy
def test_the_demo_gives_the_same_results_through_slurm(demo_results, tmp_path):
    if not shutil.which("slurmctld") or os.geteuid():
        pytest.skip("a one-node Slurm needs slurmctld, and root")
    state, directory = tmp_path / "slurm", tmp_path / "run"
    slurm = ["bash", str(Path(__file__).with_name("one_node_slurm.sh")), str(state), *COLLEGIA]
    run_collegia(
        "run", "-d", directory, "--profile", "slurm", "--", *FAST_POLLING_OPTIONS, command=slurm
    )

    assert list_differences(directory / "results", demo_results) == []
    submitted = (state / "completed.txt").read_text().splitlines()
    assert all("JobState=COMPLETED" in job for job in submitted)
    steps = list((directory / "logs" / "benchmarks").rglob("*.tsv"))
    assert 0 < len(submitted) < len(steps) / 2, "small jobs are grouped"
    assert "<TBD>" not in re.sub(
        r"tmpdir=\S+", "", next(directory.glob(".snakemake/log/*")).read_text()
    )
