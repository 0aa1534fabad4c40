"""No file or command presents a result of earlier inputs or settings as current."""

import subprocess

import pytest

from collegia.affinity.queries import Affinity
from collegia.errors import UserError
from tests.runs import SNAKEMAKE, run_collegia

REPORTS = ["report.html", "methods.md", "figures/alluvial.svg", "exports/csv/authors.csv"]


def list_results(directory):
    return {path.name for path in (directory / "results").glob("[!.]*")}


def assert_reports_are_outdated(directory):
    for path in REPORTS:
        assert not (directory / "results" / path).exists()
        assert (directory / "results/outdated" / path).exists()
    for command in ["experts", "coral"], ["similar", "Ada Okafor"]:
        assert "out of date" in run_collegia(*command, "-d", directory, status=2).stderr


def test_a_partial_run_on_new_input_moves_the_other_results(run_copy, small_inputs):
    summary = run_collegia("run", small_inputs / "a.csv", "-d", run_copy, "--only", "corpus").stdout
    assert "results/outdated/" in summary and "report.html" in summary
    assert list_results(run_copy) == {"corpus", "provenance.json", "outdated"}
    assert_reports_are_outdated(run_copy)


def test_a_failed_run_of_plain_snakemake_moves_the_results(run_copy):
    (run_copy / "notes.csv").write_text("colour,shape\nred,round\n")
    arguments = [*SNAKEMAKE, "--config", "inputs=notes.csv"]
    assert subprocess.run(arguments, cwd=run_copy, capture_output=True).returncode == 1
    assert_reports_are_outdated(run_copy)


def test_only_results_that_depend_on_a_change_are_moved(run_copy):
    run_collegia("run", "-d", run_copy, "--period", "all", "--only", "graphs", "--force")
    assert "outdated" not in list_results(run_copy)

    run_collegia("run", "-d", run_copy, "--only", "corpus", "--set", "report.max_megabytes=20")
    outdated = {path.name for path in (run_copy / "results/outdated").iterdir()}
    assert outdated == {"report.html", "methods.md"}
    assert "Okafor" in run_collegia("experts", "coral", "-d", run_copy).stdout


def test_a_dropped_period_is_not_served(run_copy):
    run_collegia("run", "-d", run_copy, "--only", "corpus", "--periods", "2001-2006")
    with pytest.raises(UserError, match="2007-2012 is not among the run's periods"):
        Affinity(run_copy).table("researchers", "2007-2012")
    assert not (run_copy / "results/diachronic/lineages.json").exists()
    assert (run_copy / "results/periods/2001-2006/communities.parquet").exists()
