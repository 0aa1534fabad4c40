"""A run deletes and overwrites only the files that collegia wrote."""

import json
import shutil

import pytest

from tests.runs import SNAKEMAKE, run_collegia

USER_TEXT = "the user's own text\n"
UNRELATED_FILES = [
    "results/figures/thesis.png",
    "results/exports/csv/survey.csv",
    "results/exports/gexf/layout.gephi",
    "results/exports/gexf/matches/2001-2006__2007-2012/notes.txt",
    "results/diachronic/2001__2002-notes.json",
    "results/diachronic/pairs/2001-2006__2007-2012/notes.txt",
    "logs/notices/notes.txt",
]


def write_user_files(directory, paths):
    for path in paths:
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        (directory / path).write_text(USER_TEXT)


def read_paper_count(directory):
    return json.loads((directory / "results/corpus/report.json").read_text())["totals"]["papers"]


def test_user_files_and_inputs_among_the_results_survive_reruns(small_inputs, tmp_path):
    write_user_files(tmp_path, UNRELATED_FILES)
    shutil.copy(small_inputs / "a.csv", tmp_path)
    export = shutil.copy(small_inputs / "b.csv", tmp_path / "results/exports/csv")
    run_collegia("run", ".", "-d", ".", "--periods", "2001-2006,2007-2012", cwd=tmp_path)
    assert read_paper_count(tmp_path) == 160

    rerun = run_collegia("run", "--periods", "2001-2006", cwd=tmp_path)
    assert "Read inputs" not in rerun.stderr
    assert not list(tmp_path.glob("results/[ef]*/**/*2007-2012.*"))
    assert [(tmp_path / path).read_text() for path in UNRELATED_FILES] == [USER_TEXT] * 7
    assert (tmp_path / export).read_bytes() == (small_inputs / "b.csv").read_bytes()


def test_a_user_file_at_an_output_path_is_refused(tmp_path):
    paths = ["results/report.html", "results/methods.md", "logs/read_inputs.log"]
    write_user_files(tmp_path, paths)
    errors = [
        run_collegia("run", status=2, cwd=tmp_path).stderr,
        run_collegia(command=SNAKEMAKE, status=2, cwd=tmp_path).stderr,
        run_collegia("--delete-all-output", command=SNAKEMAKE, status=2, cwd=tmp_path).stderr,
    ]
    for path in paths:
        assert all(path in error for error in errors)
        assert (tmp_path / path).read_text() == USER_TEXT


@pytest.mark.parametrize("path", ["results/methods.md", "results/exports/csv/authors.csv"])
def test_an_edited_output_is_not_overwritten(run_copy, path):
    write_user_files(run_copy, [path])
    (run_copy / "results/exports/csv/papers.csv").unlink()
    assert path in run_collegia("run", "-d", run_copy, status=2).stderr
    assert (run_copy / path).read_text() == USER_TEXT


def test_an_output_cannot_be_an_input_of_the_run_that_replaces_it(run_copy):
    error = run_collegia("run", "results/corpus/papers.parquet", status=2, cwd=run_copy).stderr
    assert "cannot be an input" in error
    assert (run_copy / "results/corpus/papers.parquet").exists()


def test_a_settings_file_that_the_user_wrote_is_read_and_never_replaced(small_inputs, tmp_path):
    text = f"# My study\ninputs: [{small_inputs}]\nexclude: [p1]\n"
    (tmp_path / "collegia.yaml").write_text(text)
    assert "collegia.yaml" in run_collegia("run", "--set", "seed=2", status=2, cwd=tmp_path).stderr
    run_collegia("run", "--only", "corpus", cwd=tmp_path)
    assert read_paper_count(tmp_path) == 159
    assert (tmp_path / "collegia.yaml").read_text() == text
