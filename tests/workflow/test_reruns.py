"""A change reruns exactly what depends on it."""

import os
import re
import shutil

import pytest

from collegia.locations import PIPELINE
from tests.runs import list_differences, run_collegia

KEPT, DROPPED, ADDED = "2001-2006", "2007-2012", "2007-2011"


def list_planned_jobs(directory, *arguments, **options):
    """Return the jobs that a run would start, named as their logs are."""
    plan = run_collegia("run", "-d", directory, *arguments, "--", "--dry-run", **options)
    return set(re.findall(r"log: logs/(\S+)\.log", plan.stdout + plan.stderr))


def get_rule_names(jobs):
    return {job.partition("/")[0] for job in jobs}


def get_modification_times(directory):
    files = (file for file in (directory / "results").glob("[!.]*/**/*") if file.is_file())
    files = [*files, *(directory / "results").glob("[!.]*.*")]
    return {file.relative_to(directory / "results"): file.stat().st_mtime_ns for file in files}


def list_rewritten_files(directory, *arguments):
    before = get_modification_times(directory)
    run_collegia("run", "-d", directory, *arguments)
    return {
        str(file)
        for file, time in get_modification_times(directory).items()
        if before.get(file) != time
    }


def test_a_second_run_does_nothing(run_copy):
    assert list_rewritten_files(run_copy) == set()


def test_a_file_can_be_named_as_the_target(small_inputs, tmp_path):
    run_collegia("run", small_inputs, "-d", tmp_path, "--", "results/corpus/inputs.json")
    assert [file.name for file in tmp_path.glob("results/corpus/*")] == ["inputs.json"]


def test_a_changed_period_leaves_the_rest_alone_and_the_old_one_out_of_reports(run_copy):
    files = list_rewritten_files(run_copy, "--periods", f"{KEPT},{ADDED}")
    results = run_copy / "results"

    assert {f"periods/{ADDED}/communities.parquet", f"diachronic/{KEPT}__{ADDED}.json"} <= files
    assert {"diachronic/lineages.json", "topics/trends.parquet", "report.html"} <= files
    assert not {"topics/topic_words.parquet", "topics/fit.json", "affinity/edges.parquet"} & files
    assert not [f for f in files if f.startswith(("corpus/", f"periods/{KEPT}", "periods/all"))]

    assert not list(results.glob(f"diachronic/**/*{DROPPED}*"))
    shown = [*results.glob("exports/**/*"), *results.glob("figures/**/*")]
    shown += [results / name for name in ("diachronic/lineages.json", "graphs.json", "methods.md")]
    for file in filter(os.path.isfile, shown):
        assert DROPPED not in str(file.relative_to(results))
        assert DROPPED.encode() not in file.read_bytes(), file


def test_one_period_is_built_alone_and_can_be_forced(small_run, run_copy):
    shutil.rmtree(run_copy / "results/periods")
    files = list_rewritten_files(run_copy, "--period", KEPT)
    assert f"periods/{KEPT}/community_topics.parquet" in files
    assert all(file.startswith(f"periods/{KEPT}/") for file in files)
    assert not [
        f for f in list_differences(run_copy / "results", small_run / "results") if f in files
    ]

    assert list_planned_jobs(run_copy, "--period", KEPT) == set()
    forced = list_planned_jobs(run_copy, "--period", KEPT, "--force")
    assert {"build_graph", "find_communities"} <= get_rule_names(forced)
    assert all(job.endswith(f"/{KEPT}") for job in forced)

    (run_copy / f"results/periods/{KEPT}/stability.parquet").unlink()
    assert list_planned_jobs(run_copy, "--period", KEPT) == {f"resample_communities/{KEPT}"}


@pytest.mark.parametrize(
    ("setting", "rerun", "untouched"),
    [
        ("cliques.k=[3]", "find_communities", {"build_graph", "fit_topics", "link_profiles"}),
        ("topics.count=7", "fit_topics", {"tokenise", "find_communities", "link_profiles"}),
        ("exclude=[p1]", "merge_papers", {"read_inputs"}),
    ],
)
def test_a_setting_reruns_what_depends_on_it(run_copy, small_run, setting, rerun, untouched):
    jobs = get_rule_names(list_planned_jobs(run_copy, "--set", setting))
    assert {rerun, "build_explorer", "record_provenance"} <= jobs
    assert untouched <= {log.stem for log in (small_run / "logs").iterdir()} - jobs


def test_an_input_that_is_added_changed_or_removed_is_read_again(small_inputs, tmp_path):
    inputs, directory = shutil.copytree(small_inputs, tmp_path / "inputs"), tmp_path / "run"
    run_collegia("run", inputs, "-d", directory, "--only", "corpus")
    assert list_planned_jobs(directory, "--only", "corpus") == set()

    original, status = (inputs / "a.csv").read_bytes(), (inputs / "a.csv").stat()
    (inputs / "a.csv").write_bytes(original.replace(b"Ada", b"Ida"))
    os.utime(inputs / "a.csv", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert "read_inputs" in list_planned_jobs(directory, "--only", "corpus")
    (inputs / "a.csv").write_bytes(original)

    (inputs / "c.csv").write_text("year,authors\n2001,Ada Okafor\n")
    assert "read_inputs" in list_planned_jobs(directory, "--only", "corpus")
    (inputs / "c.csv").rename(tmp_path / "c.csv")
    assert list_planned_jobs(directory, "--only", "corpus") == set()
    (inputs / "a.csv").rename(tmp_path / "a.csv")
    assert "read_inputs" in list_planned_jobs(directory, "--only", "corpus")
    (tmp_path / "c.csv").rename(inputs / "a.csv")
    assert "read_inputs" in list_planned_jobs(directory, "--only", "corpus")


def test_an_edited_thesaurus_reruns_identity_but_not_reading(run_copy, tmp_path):
    thesaurus = tmp_path / "thesaurus.txt"
    thesaurus.write_text("label\treplace by\nOkafor, Ada\tOkafor, Femi\n")
    run_collegia(
        "run", "-d", run_copy, "--only", "corpus", "--set", f"authors.thesaurus={thesaurus}"
    )
    thesaurus.write_text("label\treplace by\nOkafor, Ada\tOkafor, Elif\n")
    assert list_planned_jobs(run_copy, "--only", "corpus") == {
        "identify_authors",
        "record_provenance",
    }


def test_edited_code_reruns_the_rules_that_import_it(run_copy, tmp_path):
    checkout = tmp_path / "checkout"
    for directory in ("src", "workflow", "scripts", "config", "envs", "profiles"):
        shutil.copytree(PIPELINE / directory, checkout / directory)
    shutil.copy2(PIPELINE / "Snakefile", checkout)
    environment = {**os.environ, "PYTHONPATH": str(checkout / "src")}
    assert list_planned_jobs(run_copy, env=environment) == set()

    with (checkout / "src/collegia/communities/percolation.py").open("a") as module:
        module.write("# edited\n")
    jobs = get_rule_names(list_planned_jobs(run_copy, env=environment))
    assert {"find_communities", "match_periods"} <= jobs
    assert not {"build_graph", "identify_authors", "fit_topics", "link_profiles"} & jobs


def test_provenance_is_enough_to_repeat_a_run(small_run, tmp_path):
    provenance = small_run / "results/provenance.json"
    run_collegia("run", "--config", provenance, "-d", tmp_path, "--only", "corpus")
    assert (tmp_path / "results/provenance.json").read_text() == provenance.read_text()
    assert not [
        f for f in list_differences(tmp_path / "results", small_run / "results") if "corpus/" in f
    ]
