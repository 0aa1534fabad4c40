"""The manual's commands run, and its links lead somewhere."""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from collegia.cli.main import build_parser
from collegia.config.files import read_settings
from collegia.config.validation import resolve_config
from collegia.locations import PIPELINE
from collegia.tables.registry import list_tables
from tests.runs import run_collegia

PAGES = [PIPELINE / "README.md", PIPELINE / "config/README.md", *PIPELINE.glob("docs/**/*.md")]
# The other pages' commands need the network, a cluster or the reader's own files.
SHELL_EXAMPLE_PAGES = ["docs/tutorial.md", "docs/methods/affinity.md", "docs/outputs.md"]
EXAMPLE_FILES = {
    "submissions.csv": "id,title,authors\n1,Insulin resistance,Emeka Adebayo\n",
    "lists.csv": "author,1\nadebayo-emeka,albablanca-ramon\n",
}


def extract_code_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.fixture
def example_directory(demo_results, tmp_path):
    """A copy of the demo run, with the files that the examples name."""
    directory = shutil.copytree(demo_results.parent, tmp_path / "demo")
    for name, text in EXAMPLE_FILES.items():
        (directory / name).write_text(text)
    return directory


def test_the_shell_examples_run_on_the_demo(example_directory):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    options = {"cwd": example_directory, "env": os.environ | {"PATH": path}, "text": True}
    output = "".join(
        subprocess.check_output(["bash", "-e", "-c", block], **options)
        for page in SHELL_EXAMPLE_PAGES
        for block in extract_code_blocks(PIPELINE / page, "sh")
    )
    assert "Papers: 3,600" in output
    assert (example_directory / "snakemake.html").exists()


@pytest.mark.lengthy
def test_every_python_example_runs_from_an_installed_wheel(example_directory, installed_wheel):
    """The blocks of a page run in order in one interpreter, and `pycon` blocks as doctests."""
    environment = os.environ | {"PYTHONPATH": str(installed_wheel)}
    options = {"cwd": example_directory, "env": environment, "text": True}
    check = f"import collegia; assert collegia.__file__.startswith({str(installed_wheel)!r})"
    programs = [
        "\n".join([check, *blocks])
        for page in PAGES
        if (blocks := extract_code_blocks(page, "python"))
    ]
    assert len(programs) >= 5
    for program in programs:
        output = subprocess.check_output([sys.executable, "-c", program], **options)
        assert "Empty DataFrame" not in output
    sessions = [block for page in PAGES for block in extract_code_blocks(page, "pycon")]
    assert len(sessions) >= 5
    (example_directory / "sessions.txt").write_text(
        "\n".join([">>> from collegia import *", *sessions])
    )
    subprocess.run([sys.executable, "-m", "doctest", "sessions.txt"], check=True, **options)


def test_the_generated_pages_are_current():
    pages = runpy.run_path(str(PIPELINE / "docs/generate.py"))["render_pages"]()
    assert len(pages) == 3
    for path, text in pages.items():
        assert path.read_text("utf-8") == text, "run `make docs`"


def test_the_column_dictionary_lists_the_columns_of_every_table():
    sections = re.split(r"(?m)^### ", (PIPELINE / "docs/reference/columns.md").read_text())[1:]
    documented = {}
    for section in sections:
        first_cells = re.findall(r"(?m)^\| (`.*?) \|", section)
        columns = set(re.findall(r"`(\w+)`", " ".join(first_cells)))
        documented |= dict.fromkeys(re.findall(r"`(\S+\.parquet)`", section), columns)
    placeholders = {"period": "P", "scope": "", "source": "S", "target": "T", "method": "METHOD"}
    declared = {
        table.path.format(**placeholders).removeprefix("results/"): set(table.columns)
        for table in list_tables()
    }
    assert documented == declared


def test_every_command_has_options_that_exist():
    lines = [
        line
        for page in PAGES
        for block in extract_code_blocks(page, "sh")
        for line in block.splitlines()
    ]
    commands = [re.split(r" \| | -- |  +#", line)[0] for line in lines if line[:9] == "collegia "]
    assert len(commands) > 15
    for _, *words in map(shlex.split, commands):
        assert build_parser(words[0]).parse_args(words).run
    targets = re.findall(r"^([\w-]+):", (PIPELINE / "Makefile").read_text(), re.MULTILINE)
    named = {
        word
        for page in PAGES
        for word in re.findall(r"(?m)(?:^|`)make (\S+?)[`\s]", page.read_text())
    }
    assert {"demo", "test"} <= named <= set(targets)


def test_make_demo_runs_the_demo(tmp_path):
    recipe = subprocess.check_output(["make", "--dry-run", "demo"], cwd=PIPELINE, text=True)
    [words] = re.findall(r"bin/collegia (.*)", recipe)
    plan = run_collegia(*shlex.split(words), "-d", tmp_path, "--", "--dry-run", cwd=PIPELINE)
    assert "generate_demo" in plan.stdout


def test_every_configuration_is_valid(tmp_path):
    examples = [block for page in PAGES for block in extract_code_blocks(page, "yaml")]
    settings = [block for block in examples if "default-resources" not in yaml.safe_load(block)]
    assert len(settings) >= 3
    for block in settings:
        (tmp_path / "example.yaml").write_text(block)
        assert resolve_config(read_settings(tmp_path / "example.yaml")) != resolve_config({})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for path, heading in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text()):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        if heading:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert heading in [title.replace(" ", "-") for title in headings]
