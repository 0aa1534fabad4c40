"""Writing results whole or not at all, and versioning what is stored."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from collegia.errors import UserError

PathLike = str | os.PathLike[str]

# Raise it, with a migration, when a stored table or JSON file changes incompatibly.
FORMAT_VERSION = 1

# Called with the scratch and final paths before each rename. A job records its outputs with it.
commit_hook: ContextVar[Callable[[Path, Path], None] | None] = ContextVar("commit", default=None)


@contextmanager
def write_atomically(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` only if the block succeeds.

    The scratch name is fixed, so the next run overwrites whatever a killed one left behind.
    """
    final = Path(path)
    final.parent.mkdir(parents=True, exist_ok=True)
    scratch = final.with_name(f".partial.{final.name}")
    try:
        yield scratch
        if hook := commit_hook.get():
            hook(scratch, final)
        scratch.replace(final)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(text: str, path: PathLike) -> None:
    with write_atomically(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_json(content: Mapping[str, Any], path: PathLike, *, indent: int | None = 1) -> None:
    """Write `content` after its `schema_version`. Large files are faster with `indent=None`."""
    versioned = {"schema_version": FORMAT_VERSION, **content}
    text = json.dumps(versioned, ensure_ascii=False, allow_nan=False, indent=indent)
    write_text(text + "\n", path)


def read_json(path: PathLike) -> dict[str, Any]:
    with report_corruption(path):
        content: dict[str, Any] = json.loads(require_file(path).read_bytes())
        check_version(content["schema_version"], path)
    return content


@contextmanager
def report_corruption(path: PathLike) -> Iterator[None]:
    """Turn the parse errors of a stored result into a `UserError` that names it."""
    try:
        yield
    except (ValueError, KeyError, TypeError, OSError) as error:
        # Arrow reports a corrupt page as an OSError with no error number.
        if isinstance(error, OSError) and error.errno:
            raise
        raise UserError(
            f"{path} is truncated or corrupt. Delete it, and rebuild it with `collegia run`."
        ) from error


def require_file(path: PathLike) -> Path:
    if not Path(path).exists():
        raise UserError(f"{path} does not exist. Build it with `collegia run`.")
    return Path(path)


def check_version(version: int, path: PathLike) -> None:
    if version > FORMAT_VERSION:
        raise UserError(
            f"{path} has format version {version}, and this collegia reads up to "
            f"{FORMAT_VERSION}. Upgrade collegia."
        )


def hash_file(path: PathLike) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
