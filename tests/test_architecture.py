"""Imports follow the layers and have no cycle, and every module and step is in use."""

import ast
import re
from graphlib import TopologicalSorter

import collegia
from collegia.cli.main import COMMANDS
from collegia.locations import PACKAGE, PIPELINE
from collegia.pipeline.fingerprint import find_library_modules, list_imported_names

MODULES = sorted(file for file in PACKAGE.rglob("*.py") if file.name != "__init__.py")
STEPS = sorted((PACKAGE / "pipeline/steps").glob("[!_]*.py"))
RULE_FILES = sorted((PIPELINE / "workflow/rules").glob("*.smk"))
LAYERS = [
    *("errors.py", "locations.py", "_utils", "config", "tables", "outputs", "names", "io"),
    *("corpus", "disambiguation", "text", "graphs", "communities", "topics", "diachronic"),
    *("affinity", "report", "demo", "fetch", "pipeline", "api", "cli", "__main__.py"),
]


def get_layer(module):
    return LAYERS.index(module.relative_to(PACKAGE).parts[0])


def test_a_package_imports_only_lower_layers():
    violations = [
        f"{module.relative_to(PACKAGE)} imports {imported.relative_to(PACKAGE)}"
        for module in MODULES
        for imported in find_library_modules(module)
        if get_layer(imported) > get_layer(module)
    ]
    assert violations == []


def test_no_import_cycle_joins_modules():
    """Imports inside functions and for type checking count too."""
    TopologicalSorter({module: find_library_modules(module) for module in MODULES}).prepare()


def test_the_formats_do_not_import_the_reader():
    formats = [module for module in MODULES if module.is_relative_to(PACKAGE / "io/formats")]
    below_formats = set().union(*map(find_library_modules, formats)) - set(formats)
    assert below_formats
    assert [module for module in below_formats if find_library_modules(module) & {*formats}] == []


def test_only_the_pipeline_package_imports_snakemake():
    importers = {
        module.parent
        for module in MODULES
        if any(name.startswith("snakemake") for name in list_imported_names(module))
    }
    assert importers == {PACKAGE / "pipeline"}


def test_only_entry_points_change_the_process():
    pattern = re.compile(r"\bgc\.(?!collect)|sys\.exit\(|\.addHandler\(|\bchdir\(")
    modules = {module for module in MODULES if pattern.search(module.read_text())}
    entry_points = {module for module in modules if module.parent.name in ("pipeline", "cli")}
    assert modules - entry_points == {PACKAGE / "__main__.py", PACKAGE / "_utils/parallel.py"}


def test_result_paths_are_declared_in_one_module():
    literal = re.compile(r"""["']results/""")
    sources = [*RULE_FILES, *(module for module in MODULES if module.parent.name != "outputs")]
    code = {source: re.sub(r'(?s)""".*?"""', "", source.read_text()) for source in sources}
    assert [source for source in sources if literal.search(code[source])] == []


def test_every_step_has_a_rule_and_a_function_of_its_name():
    rules = "".join(file.read_text() for file in RULE_FILES)
    pattern = r'^(?:rule|checkpoint) (\w+):\n(?: .*\n)*? +\*\*describe_step\("\1"\),'
    assert sorted(re.findall(pattern, rules, re.MULTILINE)) == [step.stem for step in STEPS]
    assert [step for step in STEPS if f"\ndef {step.stem}(" not in step.read_text()] == []


def test_every_module_is_in_use():
    entries = [PACKAGE / "cli" / f"{command}.py" for command in COMMANDS]
    entries += [PACKAGE / "__init__.py", PACKAGE / "__main__.py", *STEPS, *RULE_FILES]
    entries += [PIPELINE / "Snakefile", PIPELINE / "scripts/run_step.py"]
    used = set(entries).union(*map(find_library_modules, entries))
    assert [module for module in MODULES if module not in used] == []


def test_fingerprints_see_every_import_that_python_sees():
    for module in MODULES:
        nodes = list(ast.walk(ast.parse(module.read_bytes())))
        names = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
        names |= {a.name for node in nodes if isinstance(node, ast.Import) for a in node.names}
        assert names <= set(list_imported_names(module)), module


def test_only_the_top_package_has_code_in_its_init_file():
    """Fingerprints do not follow imports through `__init__.py`."""
    for file in set(PACKAGE.rglob("__init__.py")) - {PACKAGE / "__init__.py"}:
        assert len(ast.parse(file.read_bytes()).body) == 1, file
    assert [getattr(collegia, name).__name__ for name in collegia.__all__] == collegia.__all__
