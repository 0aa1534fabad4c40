"""Settings from files and from the command line."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from collegia.config.schema import Config
from collegia.config.validation import flatten_settings, is_text_setting, map_paths, merge_settings
from collegia.errors import UserError

STRING_TAG = "tag:yaml.org,2002:str"
NULL_TAG = "tag:yaml.org,2002:null"
MERGE_TAG = "tag:yaml.org,2002:merge"
PROVENANCE_KEY = "configuration"


def read_settings(path: Path, base_directory: Path | None = None) -> Config:
    """Read a YAML or JSON configuration, or the one in a `provenance.json`.

    A relative path in it starts from `base_directory`. Without one, it is looked for in the current
    directory, then beside the file; in a `provenance.json`, in its run's directory first.
    """
    with _prefix_errors(path):
        settings = read_mapping(path)
        directories = [Path.cwd(), path.parent]
        if base_directory:
            directories = [base_directory]
        elif PROVENANCE_KEY in settings:
            settings = settings[PROVENANCE_KEY]
            directories.insert(0, path.resolve().parent.parent)
        return map_paths(settings, lambda name: find_path(name, directories))


def read_mapping(path: Path) -> Config:
    """Parse a configuration file, without checking its keys."""
    settings = _parse_yaml(path.read_bytes()) or {}
    if not isinstance(settings, dict):
        raise UserError("a configuration is a list of `key: value` lines.")
    return settings


def read_assignments(assignments: Iterable[str]) -> Config:
    """Read `KEY=VALUE` words, whose values are YAML.

    >>> read_assignments(["seed=7", "periods={window: 5}", "exclude=[0123, no]"])
    {'seed': 7, 'periods': {'window': 5}, 'exclude': ['0123', 'no']}
    """
    return make_paths_absolute(_parse_assignments(assignments))


def read_text_settings(files: Iterable[Path], assignments: Iterable[str]) -> Config:
    """Return the settings that hold IDs, words or paths, as these sources spell them."""
    settings: Config = {}
    for path in files:
        with _prefix_errors(path):
            # Snakemake expands this kind of template itself.
            if b"__use_yte__" not in path.read_bytes():
                settings |= flatten_settings(read_mapping(path))
    settings |= flatten_settings(_parse_assignments(assignments))
    return {key: value for key, value in settings.items() if is_text_setting(key)}


def make_paths_absolute(settings: Config) -> Config:
    return map_paths(settings, lambda name: find_path(name, [Path.cwd()]))


def find_path(name: str, directories: Sequence[Path]) -> str:
    """Return the absolute path in the first directory that has the file or a match of the glob."""
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path.expanduser refuses `~$a.xlsx`)
    if not path.is_absolute():
        found = (
            base for base in directories if (base / path).exists() or any(base.glob(str(path)))
        )
        path = next(found, directories[0]) / path
    return str(path.absolute())


@contextmanager
def _prefix_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"Cannot read the configuration {path}: {error.strerror}.") from None
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def _parse_assignments(assignments: Iterable[str]) -> Config:
    settings: Config = {}
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals:
            raise UserError(f"--set {assignment}: write KEY=VALUE, as in topics.count=50.")
        try:
            value = _load_yaml(text, key.strip())
        except yaml.YAMLError:
            # A file name need not be valid YAML; anything else is refused with the key's schema.
            value = text
        settings = merge_settings(settings, {key.strip(): value})
    return settings


def _parse_yaml(content: bytes) -> Any:
    try:
        return _load_yaml(content)
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1} " if error.problem_mark else ""
        raise UserError(f"{line}is not valid YAML: {error.problem}.") from None
    except yaml.YAMLError:
        raise UserError("this is not UTF-8 text. Save it as UTF-8.") from None


def _load_yaml(content: str | bytes, key: str = "") -> Any:
    """Parse the value of the setting `key`, or with no `key` a whole configuration."""
    loader = yaml.SafeLoader(content)
    root = loader.get_single_node()
    if root is None:
        return None
    _check_node(root, key, {})
    return loader.construct_document(root)


def _check_node(node: yaml.Node, key: str, line_by_key: dict[str, int]) -> None:
    """Tag the scalars of text settings as strings, and refuse a repeated key."""
    if isinstance(node, yaml.MappingNode):
        for key_node, value_node in node.value:
            if key_node.tag == MERGE_TAG:
                continue
            child_key = f"{key}.{key_node.value}" if key else str(key_node.value)
            line = key_node.start_mark.line + 1
            if child_key in line_by_key:
                raise UserError(
                    f"line {line} repeats the key `{child_key}` of line {line_by_key[child_key]}. "
                    "Give each key once."
                )
            line_by_key[child_key] = line
            if value_node.start_mark.index > node.start_mark.index:  # An alias may be a cycle.
                _check_node(value_node, child_key, line_by_key)
    elif is_text_setting(key) and node.tag != NULL_TAG:
        for item in node.value if isinstance(node, yaml.SequenceNode) else [node]:
            if isinstance(item, yaml.ScalarNode):
                item.tag = STRING_TAG
