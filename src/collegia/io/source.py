"""Uniform access to input files on disk, in zip archives and in memory."""

import io
import os
import posixpath
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import BinaryIO, TextIO, cast
from zipfile import ZipFile, ZipInfo

from collegia.io import limits

HEAD_BYTES = 2**16
# Unrestricted detection often mistakes Windows-1252 text with few accents for another code page.
ENCODINGS = [
    "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "gb18030", "cp932",
    "cp949",
]  # fmt: skip


class Source:
    """One input file, as the format readers see it.

    Attributes
    ----------
    directory, path
        The containing directory, and the file's path relative to it.
    name
        The name under which the file is reported.
    head
        The first `HEAD_BYTES` bytes.
    companion_names
        The names of the files that `find_sibling` has returned.
    """

    def __init__(self, directory: Directory, path: str) -> None:
        self.directory = directory
        self.path = path
        self.name = directory.get_name(path)
        self.head = directory.read_head(path, HEAD_BYTES)
        self.companion_names: list[str] = []

    @classmethod
    def from_path(cls, path: str | os.PathLike[str]) -> Source:
        return cls(DiskDirectory(str(Path(path).parent)), Path(path).name)

    @property
    def size(self) -> int:
        return len(self.head) if len(self.head) < HEAD_BYTES else self.directory.get_size(self.path)

    @property
    def preview(self) -> str:
        """`head` as text for format detection. Its ASCII characters are correct in any encoding."""
        return self.head.replace(b"\0", b"").decode("utf-8-sig", errors="ignore")

    def open(self) -> BinaryIO:
        if len(self.head) < HEAD_BYTES:
            return io.BytesIO(self.head)
        return self.directory.open(self.path)

    def open_text(self) -> TextIO:
        """Return a decoded stream without a byte order mark or newline translation."""
        return io.TextIOWrapper(self.open(), self._encoding, newline="")

    def read_bytes(self) -> bytes:
        if len(self.head) < HEAD_BYTES:
            return self.head
        limits.check_fits_in_memory(self.size)
        with self.open() as file:
            return file.read()

    def read_text(self) -> str:
        with self.open_text() as file:
            return file.read()

    @cached_property
    def _encoding(self) -> str:
        from charset_normalizer import from_bytes

        # The matches are sorted best first, but valid UTF-8 takes precedence over any score.
        matches = from_bytes(self.read_bytes(), cp_isolation=ENCODINGS, threshold=10)
        is_8_bit = b"\0" not in self.head[:4]
        best = max(matches, key=lambda match: is_8_bit and match.encoding == "utf_8", default=None)
        if best is None:
            raise limits.UnreadableFileError(
                "The file is not text in any known encoding. Save it as UTF-8."
            )
        return "utf_8_sig" if best.encoding == "utf_8" else best.encoding

    def find_sibling(self, relative_path: str) -> Source | None:
        """Return the file at `relative_path` from this file's parent, if `directory` has it."""
        relative_path = relative_path.replace("\\", "/")
        path = posixpath.normpath(posixpath.join(posixpath.dirname(self.path), relative_path))
        if not self.directory.has_file(path):
            return None
        sibling = Source(self.directory, path)
        self.companion_names.append(sibling.name)
        return sibling


class Directory(ABC):
    """A tree of files, addressed by relative POSIX paths.

    Instances are pickled with every worker task, so they must stay small.
    """

    # The number of enclosing archives.
    depth: int = 0
    # The size budget of an archive in this directory, as a multiple of the archive's size.
    expansion_ratio: float = 0

    @abstractmethod
    def get_name(self, path: str) -> str:
        """Return the name under which the file is reported."""

    @abstractmethod
    def has_file(self, path: str) -> bool: ...

    @abstractmethod
    def get_size(self, path: str) -> int: ...

    @abstractmethod
    def open(self, path: str) -> BinaryIO: ...

    def get_size_budget(self, archive_size: int) -> float:
        """Return the maximum uncompressed size of an archive in this directory."""
        return self.expansion_ratio * archive_size

    def read_head(self, path: str, size: int) -> bytes:
        with self.open(path) as file:
            return file.read(size)


@dataclass(frozen=True)
class DiskDirectory(Directory):
    """A directory of the file system."""

    root: str

    @cached_property
    def _prefix(self) -> str:
        return "" if self.root == "." else self.root.rstrip("/") + "/"

    def get_name(self, path: str) -> str:
        name = self._prefix + path
        return name if name.isascii() else os.fsencode(name).decode(errors="backslashreplace")

    def has_file(self, path: str) -> bool:
        if "\0" in path or not os.access(self._prefix + path, os.F_OK) or path.startswith("/"):
            return False
        file = Path(self.root, path).resolve()
        return file.is_relative_to(Path(self.root).resolve()) and file.is_file()

    def get_size(self, path: str) -> int:
        return Path(self.root, path).stat().st_size

    def open(self, path: str) -> BinaryIO:
        return Path(self.root, path).open("rb")

    def get_size_budget(self, archive_size: int) -> float:
        budget = max(limits.MAX_EXPANSION_RATIO * archive_size, limits.MIN_BUDGET_BYTES)
        return min(budget, limits.MAX_BUDGET_BYTES)

    def read_head(self, path: str, size: int) -> bytes:
        # A buffered file takes twice the system calls, which is measurable on many small files.
        descriptor = os.open(self._prefix + path, os.O_RDONLY)
        try:
            head = os.read(descriptor, size)
            while len(head) < size and (block := os.read(descriptor, size - len(head))):
                head += block
            return head
        finally:
            os.close(descriptor)


@dataclass(frozen=True)
class ZipDirectory(Directory):
    """The zip archive stored in `file`. Its members are read without extraction."""

    name: str
    file: Path
    mtime_ns: int
    depth: int = 1
    expansion_ratio: float = 0

    @property
    def members(self) -> dict[str, ZipInfo]:
        return _open_zip(self.file, self.mtime_ns)[1]

    def get_name(self, path: str) -> str:
        return f"{self.name}/{path}"

    def has_file(self, path: str) -> bool:
        return path in self.members

    def get_size(self, path: str) -> int:
        return self.members[path].file_size

    def open(self, path: str) -> BinaryIO:
        archive, members = _open_zip(self.file, self.mtime_ns)
        return cast(BinaryIO, archive.open(members[path]))


@lru_cache(maxsize=2 * limits.MAX_ARCHIVE_DEPTH)
def _open_zip(file: Path, mtime_ns: int) -> tuple[ZipFile, dict[str, ZipInfo]]:
    """Return the archive and its members by path. `mtime_ns` only invalidates the cache."""
    archive = ZipFile(file)
    members: dict[str, ZipInfo] = {}
    for member in archive.infolist():
        if member.filename and not member.is_dir():
            path = posixpath.normpath(member.filename.replace("\\", "/")).lstrip("/")
            # Members with duplicate names are all read.
            members[f"{path} ({member.header_offset})" if path in members else path] = member
    return archive, members


def close_archives() -> None:
    _open_zip.cache_clear()


@dataclass(frozen=True)
class OverlayDirectory(Directory):
    """`parent` with the file at `path` replaced by its decompressed content or one chunk of it."""

    parent: Directory
    path: str
    content: Path | bytes
    depth: int = 0
    expansion_ratio: float = 0

    def get_name(self, path: str) -> str:
        return self.parent.get_name(path)

    def has_file(self, path: str) -> bool:
        return self.parent.has_file(path)

    def get_size(self, path: str) -> int:
        if path != self.path:
            return self.parent.get_size(path)
        return len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size

    def open(self, path: str) -> BinaryIO:
        if path != self.path:
            return self.parent.open(path)
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        return self.content.open("rb")
