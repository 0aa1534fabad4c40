"""Expansion of the `inputs` setting into files. Every run imports it, so it must stay light."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from collegia.errors import UserError
from collegia.outputs.manifest import list_outputs
from collegia.outputs.signatures import SAVED_SETTINGS_NAME, is_job_log, is_saved_settings
from collegia.tables.paths import RESULTS

HIDDEN_FILE = "hidden, or made by the operating system"
RUN_OUTPUT = "written by a collegia run"
SPECIAL_FILE = "not a regular file"
UNREADABLE_DIRECTORY = "a folder that may not be read"

# Dot files, the metadata files of macOS and Windows, and the lock files of Office.
_HIDDEN_PATH = re.compile(r"(?:^|/)(?:\.(?!\.?/)|~\$|__MACOSX(?:/|$)|(?:Thumbs\.db|desktop\.ini)$)")
_OUTPUT_ROOT = re.compile(rf"(?<=/)(?:{RESULTS}|logs|{re.escape(SAVED_SETTINGS_NAME)})(?=/|$)")
_EMBEDDED_DOUBLE_STAR = re.compile(r"(?<=[^/])\*{2,}|\*{2,}(?=[^/])")
_WILDCARD = re.compile(r"[*?[]")


@dataclass
class Listing:
    """The files of one input, as paths relative to `root`, in a deterministic order."""

    root: str
    paths: list[str] = field(default_factory=list)
    # Pairs of a path and the reason why it is not read.
    ignored: list[tuple[str, str]] = field(default_factory=list)


def list_input_files(inputs: Iterable[str]) -> list[str]:
    """Return the paths of the files in `inputs`. Raise `UserError` if an input has none."""
    return [f"{listing.root}/{path}" for listing in list_inputs(inputs) for path in listing.paths]


def list_inputs(inputs: Iterable[str]) -> list[Listing]:
    listings = [_list_input(name) for name in inputs]
    if len(listings) > 1:
        _drop_duplicates(listings)
    return listings


def is_hidden(path: str) -> bool:
    return _HIDDEN_PATH.search(path) is not None


def _list_input(name: str) -> Listing:
    path = Path(name)
    if path.is_file():
        return Listing(str(path.parent), [path.name])
    if path.is_dir():
        listing = Listing(str(path))
        _walk_directory(listing, "", {path.resolve()})
    elif path.exists():
        raise UserError(f"The input {name} is a pipe or a device. Save its content to a file.")
    elif _WILDCARD.search(name):
        listing = _list_glob_matches(path)
    else:
        raise UserError(f"The input {name} does not exist. Check the path.")
    _drop_run_outputs(listing)
    if not listing.paths:
        raise UserError(f"The input {name} matches no files. Check the path.")
    return listing


def _walk_directory(listing: Listing, prefix: str, visited: set[Path]) -> None:
    """Add the files under `prefix`. `visited` has the root and the targets of followed links."""
    try:
        with os.scandir(f"{listing.root}/{prefix}") as scan:
            entries = {entry.name: entry for entry in scan}
    except PermissionError:
        listing.ignored.append((prefix.rstrip("/"), UNREADABLE_DIRECTORY))
        return
    for name, entry in sorted(entries.items()):
        path = prefix + name
        if _HIDDEN_PATH.match(name):
            listing.ignored.append((path, HIDDEN_FILE))
        elif entry.is_symlink():
            _add_path(listing, path, visited)
        elif entry.is_file():
            listing.paths.append(path)
        elif entry.is_dir():
            _walk_directory(listing, f"{path}/", visited)
        else:
            listing.ignored.append((path, SPECIAL_FILE))


def _add_path(listing: Listing, path: str, visited: set[Path]) -> None:
    """Add a symbolic link or a glob match, unless it resolves to a visited directory."""
    target = Path(listing.root, path)
    if target.is_file():
        listing.paths.append(path)
    elif not target.is_dir():
        listing.ignored.append((path, SPECIAL_FILE))
    elif visited.isdisjoint([target.resolve(), *target.resolve().parents]):
        visited.add(target.resolve())
        _walk_directory(listing, f"{path}/", visited)


def _list_glob_matches(pattern: Path) -> Listing:
    # Brackets in the name of an existing directory are literal.
    root = next(parent for parent in pattern.parents if parent.is_dir())
    wildcards = str(pattern.relative_to(root))
    listing = Listing(str(root))
    visited: set[Path] = set()
    # Unlike the `glob` module's, this `**` follows no links, and so cannot enter a cycle.
    matches = root.glob(_EMBEDDED_DOUBLE_STAR.sub("*", wildcards))
    for path in sorted({match.relative_to(root).as_posix() for match in matches}):
        if path == ".":
            visited.add(root.resolve())
            _walk_directory(listing, "", visited)
        elif is_hidden(path) and not is_hidden(wildcards):
            listing.ignored.append((path, HIDDEN_FILE))
        else:
            _add_path(listing, path, visited)
    listing.paths = list(dict.fromkeys(listing.paths))
    return listing


def _drop_run_outputs(listing: Listing) -> None:
    """Skip the files that a run wrote, with one entry for each `results` or `logs` directory."""
    root = f"{Path(listing.root).resolve()}/"
    list_run_outputs = cache(lambda directory: list_outputs(Path(directory)))
    is_run_directory = cache(lambda directory: Path(directory, ".snakemake").is_dir())

    def find_output_root(path: str) -> str | None:
        for match in _OUTPUT_ROOT.finditer(path):
            directory = path[: match.start()]
            if match[0] == RESULTS:
                is_output = path[match.start() :] in list_run_outputs(directory)
                is_output = is_output or _is_target_marker(path)
            elif match[0] == SAVED_SETTINGS_NAME:
                is_output = match.end() == len(path) and is_saved_settings(Path(path))
            else:
                is_output = is_run_directory(directory) and is_job_log(Path(path))
            if is_output:
                return path[len(root) : match.end()] or path[len(root) :]
        return None

    output_roots = {path: find_output_root(root + path) for path in listing.paths}
    listing.paths = [path for path, output_root in output_roots.items() if output_root is None]
    skipped = dict.fromkeys(filter(None, output_roots.values()))
    prefixes = tuple(f"{path}/" for path in skipped)
    listing.ignored = [
        (path, reason)
        for path, reason in listing.ignored
        if reason != HIDDEN_FILE or not path.startswith(prefixes)
    ] + [(path, RUN_OUTPUT) for path in skipped]


def _is_target_marker(path: str) -> bool:
    """Snakemake itself creates `period.done`, so the manifest lacks it."""
    return path.endswith(".done") and not Path(path).stat().st_size


def _drop_duplicates(listings: list[Listing]) -> None:
    seen: set[str] = set()
    resolve = cache(os.path.realpath)
    for listing in listings:
        real_paths = {path: f"{resolve(listing.root)}/{path}" for path in listing.paths}
        listing.paths = [path for path, real_path in real_paths.items() if real_path not in seen]
        seen.update(real_paths.values())
