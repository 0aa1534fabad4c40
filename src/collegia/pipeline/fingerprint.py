"""Fingerprints of the code behind a rule.

Snakemake reruns a job when its script changes, but not when a module that the script imports does.
"""

import hashlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from collegia.locations import PACKAGE

# Parsing every module would add a third of a second to each start, and ruff keeps imports regular.
IMPORT = re.compile(
    r"^[ \t]*(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w.]+)(?: as \w+)?$)", re.MULTILINE
)


def describe_step(name: str) -> dict[str, str]:
    """Return the params that name a rule's step, and rerun it when its code changes."""
    return {"step": name, "code": hash_step_code(name)}


def hash_step_code(name: str) -> str:
    """Return a hash of the step's module, of those that it imports, and of their data files."""
    step = PACKAGE / "pipeline" / "steps" / f"{name}.py"
    modules = {step, *find_library_modules(step)}
    files = modules.union(*(_list_data_files(module) for module in modules))
    return hashlib.sha256(b"".join(map(_hash_source, sorted(files)))).hexdigest()[:16]


def find_library_modules(source: Path) -> set[Path]:
    """Return the files of the library that `source` imports, directly or not."""
    modules: set[Path] = set()
    pending = [source]
    while pending:
        new = _find_imported_files(pending.pop()) - modules
        modules |= new
        pending.extend(new)
    return modules


def list_imported_names(source: Path) -> Iterator[str]:
    """Yield the dotted names that a file imports; `from a import b` gives `a` and `a.b`."""
    for package, members, module in IMPORT.findall(source.read_text(encoding="utf-8")):
        yield package or module
        yield from (f"{package}.{member}" for member in re.findall(r"\w+", members))


@cache
def _find_imported_files(source: Path) -> frozenset[Path]:
    names = (name.split(".") for name in list_imported_names(source))
    files = (PACKAGE.joinpath(*parts[1:]) for parts in names if parts[0] == PACKAGE.name)
    return frozenset(file.with_suffix(".py") for file in files) & _list_modules()


@cache
def _list_modules() -> frozenset[Path]:
    return frozenset(PACKAGE.rglob("*.py"))


@cache
def _list_data_files(module: Path) -> frozenset[Path]:
    """A module `x.py` keeps its data in a directory `x_files` beside it."""
    directory = module.with_name(f"{module.stem}_files")
    return frozenset(file for file in directory.rglob("*") if file.is_file())


@cache
def _hash_source(file: Path) -> bytes:
    return hashlib.sha256(file.read_bytes()).digest()
