"""The workflow outside its checkout: from a wheel, from git, and as a Snakemake module."""

import os
import subprocess
import sys

import pytest

from collegia.locations import PACKAGE, PIPELINE
from tests.runs import list_differences, run_collegia

TABLE = "year,title,authors\n2001,Coral reefs,Ada Okafor; Elif Demir\n"


def test_a_wheel_holds_the_workflow_and_runs_it(installed_wheel, tmp_path):
    sources = [file for file in PACKAGE.rglob("*.*") if "__pycache__" not in file.parts]
    assert [
        f for f in sources if not (installed_wheel / f.relative_to(PACKAGE.parent)).exists()
    ] == []

    (tmp_path / "papers.csv").write_text(TABLE)
    options = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(installed_wheel)}}
    run_collegia("run", "papers.csv", "--only", "graphs", **options)
    assert (tmp_path / "results/periods/all/edges.parquet").exists()
    assert any(str(installed_wheel) in log.read_text() for log in tmp_path.glob(".snakemake/log/*"))


def test_the_workflow_loads_as_a_module(tmp_path):
    (tmp_path / "papers.csv").write_text(TABLE)
    (tmp_path / "Snakefile").write_text(
        "from collegia.locations import PIPELINE\n"
        "module field:\n"
        "    snakefile: str(PIPELINE / 'Snakefile')\n"
        "    config: {'inputs': ['papers.csv']}\n"
        "use rule * from field as field_*\n"
    )
    options = {"command": [sys.executable, "-m", "snakemake", "--cores", "2"], "cwd": tmp_path}
    run_collegia("field_graphs", **options)
    assert (tmp_path / "results/periods/all/edges.parquet").exists()
    assert "field_build_explorer" in run_collegia("field_all", "--dry-run", **options).stdout


@pytest.mark.install
@pytest.mark.parametrize("source", ["git", "wheel"])
def test_a_fresh_install_does_the_main_job(source, wheel, demo_results, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    package = {"wheel": wheel, "git": f"git+{PIPELINE.as_uri()}"}[source]
    subprocess.run([tmp_path / "venv/bin/pip", "install", "--quiet", package], check=True)
    run_collegia("run", command=[str(tmp_path / "venv/bin/collegia")], cwd=tmp_path)

    assert (tmp_path / "results/report.html").exists()
    differing = list_differences(tmp_path / "results", demo_results)
    assert [name for name in differing if name.startswith(("corpus/", "periods/"))] == []
