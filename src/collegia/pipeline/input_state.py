"""The state of the user's files, as parameters that rerun a rule when the files change.

Snakemake would read braces in an `input:` path as wildcards, and would miss a file that is added
to a directory.
"""

import contextlib
import hashlib
import json
import os
import time
from collections.abc import Iterable
from pathlib import Path

from collegia._utils.storage import PathLike, hash_file, write_text
from collegia.config.schema import Config
from collegia.config.validation import map_paths
from collegia.errors import UserError
from collegia.io.listing import list_input_files

CACHE_PATH = Path(".snakemake/collegia/hashes.json")
# A second edit within one tick of the file system's clock (2 s on FAT) keeps the timestamps.
MIN_AGE_NS = 2 * 10**9


def check_files(config: Config) -> None:
    """Refuse a configuration that names a file which is not there, before any job starts."""
    list_input_files(config["inputs"])
    for path in list_setting_files(config):
        hash_setting_file(path)


def list_setting_files(config: Config) -> list[str]:
    """Return the files that settings other than `inputs` name, such as a thesaurus."""
    paths: list[str] = []

    def collect_path(path: str) -> str:
        paths.append(path)
        return path

    map_paths({**config, "inputs": []}, collect_path)
    return paths


def hash_setting_file(path: str | None) -> str:
    """Return a hash of the small file that a setting names, or "" if it names none."""
    if not path:
        return ""
    if not Path(path).is_file():
        raise UserError(f"The configuration names {path}, which is not a file. Check the path.")
    return hash_file(path)


class HashCache:
    """Content hashes of files, computed again only when the file system shows a change.

    The key includes the inode change time, which a program cannot restore after an edit.
    """

    def __init__(self) -> None:
        self._entries: dict[str, list[str]] = {}
        self._is_modified = False
        with contextlib.suppress(FileNotFoundError, ValueError):
            self._entries = json.loads(CACHE_PATH.read_bytes())

    def hash_file(self, file: PathLike) -> str:
        path = os.fspath(file)
        status = os.stat(path)  # noqa: PTH116 (3x faster)
        key = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
        cached_key, digest = self._entries.get(path, ("", ""))
        if cached_key != key:
            is_settled = time.time_ns() - status.st_ctime_ns > MIN_AGE_NS
            digest = hash_file(path)
            if is_settled:
                self._entries[path] = [key, digest]
                self._is_modified = True
        return digest

    def hash_files(self, files: Iterable[str]) -> str:
        """Return one hash of the files' names and contents."""
        lines = sorted(f"{file}\0{self.hash_file(file)}" for file in files)
        self.save_entries()
        return hashlib.sha256(os.fsencode("\n".join(lines))).hexdigest()

    def save_entries(self) -> None:
        if self._is_modified:
            # A read-only directory or a concurrent writer costs only the next run's time.
            with contextlib.suppress(OSError):
                write_text(json.dumps(self._entries), CACHE_PATH)
            self._is_modified = False
