"""Settings persist between runs, move with the directory, and keep their text."""

import json
import shutil

import pandas as pd

from tests.runs import SNAKEMAKE, run_collegia

TABLE = "id,year,title,authors\n0123,2001,Reefs,Ada Okafor\n83,2002,Guilds,Elif Demir\n"


def read_configuration(directory):
    return json.loads((directory / "results/provenance.json").read_text())["configuration"]


def read_paper_ids(directory):
    return pd.read_parquet(directory / "results/corpus/papers.parquet")["paper_id"].tolist()


def test_saved_settings_apply_until_reset(run_copy, small_inputs):
    arguments = ["run", small_inputs, "-d", run_copy, "--only", "corpus"]
    repeated = run_collegia(*arguments, "--set", "seed=2")
    assert "periods" in repeated.stderr and "2001-2006,2007-2012" in repeated.stderr
    assert read_configuration(run_copy)["periods"] == ["2001-2006", "2007-2012"]

    run_collegia("run", "-d", run_copy, "--only", "corpus", "--reset")
    configuration = read_configuration(run_copy)
    assert (configuration["periods"], configuration["seed"]) == ("auto", 1)
    assert configuration["inputs"] == [str(small_inputs)]


def test_a_copy_reads_its_own_inputs_also_without_hidden_files(tmp_path):
    original = tmp_path / "original"
    original.mkdir()
    (original / "papers.csv").write_text(TABLE)
    run_collegia("run", original / "papers.csv", "-d", original, "--only", "corpus")
    copy = shutil.copytree(original, tmp_path / "copy", ignore=shutil.ignore_patterns(".snakemake"))
    (copy / "papers.csv").write_text(TABLE.replace("83", "84"))
    run_collegia("run", "-d", copy, "--only", "corpus", cwd=original)
    assert read_paper_ids(copy) == ["0123", "84"]

    renamed = original.rename(tmp_path / "renamed")
    assert "Read inputs" not in run_collegia("run", "-d", renamed, "--only", "corpus").stderr


def test_plain_snakemake_keeps_ids_as_text_and_refuses_a_repeated_key(tmp_path):
    (tmp_path / "papers.csv").write_text(TABLE)
    (tmp_path / "study.yaml").write_text("inputs: [papers.csv]\nexclude: [0123]\n")
    arguments = ["results/corpus/papers.parquet", "--configfile", "study.yaml"]
    run_collegia(*arguments, command=SNAKEMAKE, cwd=tmp_path)
    assert read_paper_ids(tmp_path) == ["83"]

    (tmp_path / "study.yaml").write_text("topics: {count: 5}\ntopics: {sweeps: 5}\n")
    error = run_collegia(*arguments, command=SNAKEMAKE, status=2, cwd=tmp_path).stderr
    assert "repeats the key `topics`" in error
