"""The conda environments hold what their rules import, at the versions of requirements.txt."""

import shutil
import subprocess
import sys
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from collegia.locations import PIPELINE
from collegia.pipeline.software import read_pins
from tests.deployment.environments import (
    ENVIRONMENTS,
    OPTIONAL,
    STEP_DIRECTORY,
    group_steps_by_environment,
    list_imported_packages,
)
from tests.runs import list_differences, run_collegia

each_environment = pytest.mark.parametrize("environment", ENVIRONMENTS, ids=lambda file: file.stem)


def test_every_script_names_an_environment_and_every_environment_is_used():
    used = group_steps_by_environment()
    assert set(used) == {file.stem for file in ENVIRONMENTS}
    assert set().union(*used.values()) == set(STEP_DIRECTORY.glob("[!_]*.py"))


@each_environment
def test_an_environment_lists_what_its_rules_import(environment):
    distributions = packages_distributions()
    needed = {
        canonicalize_name(min(distributions.get(package, [package]), key=len))
        for package in list_imported_packages(environment)
    }
    assert "filelock" in needed
    assert needed - set(read_pins(environment)) == set()


@each_environment
def test_pins_agree_with_the_plain_install(environment):
    versions = read_pins(environment)
    python = {"python_full_version": versions.pop("python")}
    lines = (PIPELINE / "requirements.txt").read_text().splitlines()
    required = {
        requirement.name: str(requirement.specifier).removeprefix("==")
        for requirement in map(Requirement, lines)
        if not requirement.marker or requirement.marker.evaluate(python)
    }
    for extra in OPTIONAL:
        versions.pop(canonicalize_name(extra), None)
    assert versions == {name: required.get(name) for name in versions}


@pytest.mark.conda
def test_the_demo_gives_the_same_results_in_environments_that_need_no_host(demo_results, tmp_path):
    if not shutil.which("conda"):
        pytest.skip("conda is not on the PATH")
    prefix = PIPELINE / ".snakemake" / "conda"
    snakemake = [sys.executable, "-m", "snakemake", "--sdm", "conda", "--conda-prefix", str(prefix)]
    run_collegia("--cores", 8, "--directory", tmp_path, command=snakemake, cwd=PIPELINE)
    assert list_differences(tmp_path / "results", demo_results) == []

    options = ["--cores", 1, "--directory", tmp_path, "--config", "communities={cdlib: [leiden]}"]
    run_collegia(
        "results/periods/all/communities.parquet", *options, command=snakemake, cwd=PIPELINE
    )
    built = {copy.read_bytes(): copy.with_suffix("") for copy in prefix.glob("*.yaml")}
    for environment in ENVIRONMENTS:
        if environment.stem not in OPTIONAL.values():
            # Isolated mode keeps the host's packages out, which Snakemake's scripts do not.
            python = [built[environment.read_bytes()] / "bin" / "python", "-I", "-c"]
            packages = ", ".join(list_imported_packages(environment))
            subprocess.run([*python, f"import {packages}"], check=True)
