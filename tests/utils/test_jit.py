"""numba's cache must not outlive a change in another module."""

import ast
import os
import shutil
import subprocess
import sys

import pytest

from collegia.locations import PACKAGE

MODULES = {
    "constants": "OFFSET = 1\n",
    "inner": """
from numba import njit
from constants import OFFSET

@njit(inline="always")
def add_offset(value):
    return value + OFFSET
""",
    "outer": """
from collegia._utils.jit import cached_njit
from inner import add_offset

@cached_njit()
def compute(value):
    return add_offset(value)
""",
}
RUN_SAMPLER = """
import numpy as np
from collegia.topics.author_topic import GibbsChain
from collegia.topics.documents import Documents

documents = Documents(np.arange(40) % 5, np.array([40]), np.array([0]), np.array([1]), 5)
GibbsChain(documents, 2, seed=1, threads=1).run_sweep(0.1, 0.1)
"""


def run_python(code, directory):
    variables = {
        "PYTHONPATH": os.pathsep.join(map(str, [directory, PACKAGE.parent])),
        "PYTHONDONTWRITEBYTECODE": "1",
        "NUMBA_CACHE_DIR": str(directory / "cache"),
        "NUMBA_DEBUG_CACHE": "1",
    }
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, env=os.environ | variables, cwd=directory, text=True)


@pytest.mark.parametrize(
    ("module", "old", "new", "expected"), [("constants", "1", "5", "15"), ("inner", "+", "-", "9")]
)
def test_a_change_in_a_dependency_recompiles(module, old, new, expected, tmp_path):
    for name, source in MODULES.items():
        (tmp_path / f"{name}.py").write_text(source)
    code = "import outer; print(outer.compute(10))"
    assert run_python(code, tmp_path).split()[-1] == "11"
    assert "data loaded" in run_python(code, tmp_path)
    (tmp_path / f"{module}.py").write_text(MODULES[module].replace(old, new))
    assert run_python(code, tmp_path).split()[-1] == expected


def test_a_change_in_simd_recompiles_the_sampler(tmp_path):
    def is_sampler_compiled():
        lines = run_python(RUN_SAMPLER, tmp_path).splitlines()
        return any("data saved" in line and "resample" in line for line in lines)

    shutil.copytree(PACKAGE, tmp_path / "collegia", ignore=shutil.ignore_patterns("__pycache__"))
    assert is_sampler_compiled()
    assert not is_sampler_compiled()
    with (tmp_path / "collegia/topics/simd.py").open("a") as file:
        file.write("EDITED = True\n")
    assert is_sampler_compiled()


def test_plain_caching_is_used_only_without_imported_globals():
    violations = []
    for path in PACKAGE.rglob("*.py"):
        source = path.read_text()
        if "cache=True" not in source:
            continue
        nodes = list(ast.walk(ast.parse(source)))
        imported = {
            alias.asname or alias.name
            for node in nodes
            if isinstance(node, ast.ImportFrom) and node.module.startswith("collegia")
            for alias in node.names
        }
        violations += [
            f"{path.name}: {function.name} uses {node.id}, so the module needs cached_njit"
            for function in nodes
            if isinstance(function, ast.FunctionDef)
            and any("njit" in ast.unparse(decorator) for decorator in function.decorator_list)
            for statement in function.body
            for node in ast.walk(statement)
            if isinstance(node, ast.Name) and node.id in imported
        ]
    assert violations == []
