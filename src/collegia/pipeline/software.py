"""The versions of the libraries that a run's jobs use."""

import re
from importlib import metadata
from pathlib import Path

import yaml

from collegia import __version__
from collegia.locations import PIPELINE


def get_package_versions(with_conda: bool) -> dict[str, str]:
    """Return what is installed, or under `--sdm conda` what the environments pin."""
    requirements = [
        requirement
        for requirement in metadata.requires("collegia") or []
        if "extra ==" not in requirement
    ]
    names = [re.split(r"[^\w.-]", requirement)[0] for requirement in requirements]
    versions = {"collegia": __version__, **{name: metadata.version(name) for name in names}}
    if with_conda:
        for environment in sorted((PIPELINE / "envs").glob("*.yaml")):
            versions |= read_pins(environment)
    return versions


def read_pins(environment: Path) -> dict[str, str]:
    """Return the version of each package in a conda environment file."""
    entries = yaml.safe_load(environment.read_bytes())["dependencies"]
    lines = [line for entry in entries for line in _list_requirements(entry) if "=" in line]
    return dict(re.split("=+", line) for line in lines)


def _list_requirements(entry: str | dict[str, list[str]]) -> list[str]:
    return [entry] if isinstance(entry, str) else entry["pip"]
