"""What `collegia run` refuses before it starts."""

import subprocess
import sys

import pytest

from tests.runs import run_collegia


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.csv"], "absent.csv does not exist"),
        (["--config", "absent.yaml"], "Cannot read the configuration absent.yaml"),
        (["--set", "topics.cont=5"], "Did you mean `topics.count`"),
        (["--set", "authors.thesaurus=absent.txt"], "absent.txt, which is not a file"),
        (["--periods", "2010-2000"], "Write 2000-2010"),
        (["--only", "topic"], "Did you mean topics"),
        (["--periods", "2000-2004", "--period", "2005-2009"], "not among the periods"),
        (["--period", "2005-2009", "--only", "report"], "not built one period at a time"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(tmp_path, arguments, message):
    error = run_collegia("run", *arguments, status=2, cwd=tmp_path).stderr
    assert message in error
    assert len(error.splitlines()) <= 3
    assert list(tmp_path.iterdir()) == []


def test_help_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "collegia", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "experts" in done.stdout and "argparse" in imported
    assert not imported & {"numpy", "pandas", "pyarrow", "snakemake", "yaml"}
