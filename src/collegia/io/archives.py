"""Opening of zip, tar, gzip, xz and bzip2 files within a size budget.

No member is extracted under its own name: decompressed data goes to one temporary file.
"""

import bz2
import gzip
import lzma
import tarfile
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from collegia.io import limits
from collegia.io.limits import UnreadableFileError
from collegia.io.listing import HIDDEN_FILE, SPECIAL_FILE, is_hidden
from collegia.io.source import Directory, DiskDirectory, OverlayDirectory, Source, ZipDirectory

ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\0": lzma.open,
    **{b"BZh%d" % level: bz2.open for level in range(1, 10)},
}
# 7-Zip, RAR and Zstandard.
UNSUPPORTED_SIGNATURES = (b"7z\xbc\xaf\x27\x1c", b"Rar!\x1a\x07", b"\x28\xb5\x2f\xfd")
ARCHIVE_SIGNATURES = (*ZIP_SIGNATURES, *DECOMPRESSORS, *UNSUPPORTED_SIGNATURES)
# Prefixes of the first member's name in a zip file that is an office document.
OFFICE_PREFIXES = (b"[Content_Types]", b"_rels/", b"docProps/", b"xl/", b"word/", b"mimetype")
ZIP_NAME_OFFSET = 30

# zipfile raises RuntimeError for encryption and for an unsupported compression method.
READ_ERRORS = (
    BadZipFile, tarfile.TarError, lzma.LZMAError, zlib.error, EOFError, OSError, RuntimeError
)  # fmt: skip
BLOCK_BYTES = 2**16
TAR_HEADER_BYTES = 512


@dataclass
class ArchiveContents:
    directory: Directory
    paths: list[str]
    # Pairs of a path and the reason why it is not read.
    ignored: list[tuple[str, str]]
    # The read error that ended the unpacking early, if any.
    error: str


def is_archive(source: Source) -> bool:
    if source.head.startswith(ZIP_SIGNATURES):
        return not source.head.startswith(OFFICE_PREFIXES, ZIP_NAME_OFFSET)
    return source.head.startswith(ARCHIVE_SIGNATURES) or _is_tar(source.head)


def check_document_expansion(source: Source) -> None:
    """Apply the size budget to a zip-based document, such as a workbook."""
    if source.head.startswith(ZIP_SIGNATURES):
        with source.open() as file, ZipFile(file) as archive:
            _SizeBudget(source).add_bytes(sum(member.file_size for member in archive.infolist()))


def describe_read_error(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"The file could not be read: {error.strerror}."
    if "encrypted" in str(error):
        return "It is protected by a password. Unpack the archive first."
    return f"The archive is corrupt or truncated ({error}). Download it again."


@contextmanager
def open_archive(source: Source) -> Iterator[ArchiveContents]:
    """Yield the contents of an archive. A compressed file is an archive with one member."""
    if source.head.startswith(UNSUPPORTED_SIGNATURES):
        raise UnreadableFileError(
            "7z, rar and zstd files are not read. Unpack it, or pack it as zip or tar."
        )
    if source.directory.depth >= limits.MAX_ARCHIVE_DEPTH:
        raise UnreadableFileError(
            f"Archives are nested more than {limits.MAX_ARCHIVE_DEPTH} deep. Unpack the outer ones."
        )
    with TemporaryDirectory(prefix="collegia-") as temp_directory:
        try:
            contents = _Unpacker(source, Path(temp_directory, "content")).unpack_source()
        except (BadZipFile, NotImplementedError, UnicodeError) as error:
            raise UnreadableFileError(describe_read_error(error)) from error
        yield contents


def _is_tar(head: bytes) -> bool:
    return head.startswith((b"ustar\0", b"ustar  \0"), 257)


class _SizeBudget:
    def __init__(self, source: Source) -> None:
        self.max_bytes = source.directory.get_size_budget(source.size)
        self.used_bytes = 0

    def add_bytes(self, size: int) -> None:
        self.used_bytes += size
        if self.used_bytes > self.max_bytes:
            raise UnreadableFileError(
                f"The file expands to over {limits.format_size(self.max_bytes)}, the limit "
                "for an archive of its size. If you trust it, unpack it first."
            )

    @property
    def remaining_ratio(self) -> float:
        """The factor by which every member may still expand without exceeding `max_bytes`."""
        return self.max_bytes / max(self.used_bytes, 1)


class _Unpacker:
    """A read error ends the unpacking and is recorded in `error`. A write error is raised."""

    def __init__(self, source: Source, temp_file: Path) -> None:
        self.source = source
        self.temp_file = temp_file
        self.depth = source.directory.depth + 1
        self.budget = _SizeBudget(source)
        self.ignored: list[tuple[str, str]] = []
        self.error = ""

    def unpack_source(self) -> ArchiveContents:
        if self.source.head.startswith(ZIP_SIGNATURES):
            return self._unpack_zip()
        with self._open_decompressed() as stream:
            head = b"".join(self._iter_until_error(map(stream.read, [TAR_HEADER_BYTES])))
        return self._unpack_tar() if _is_tar(head) else self._unpack_compressed_file()

    def _unpack_zip(self) -> ArchiveContents:
        if isinstance(self.source.directory, DiskDirectory):
            file = Path(self.source.directory.root, self.source.path)
        else:
            file = self._copy_to_temp_file()
        directory = self._make_zip_directory(file)
        self.budget.add_bytes(sum(member.file_size for member in directory.members.values()))
        return self._list_members(directory)

    def _unpack_tar(self) -> ArchiveContents:
        """Copy the members into an uncompressed zip file, which allows random access."""
        with ZipFile(self.temp_file, "w") as archive, warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Duplicate name")
            for name, content in self._iter_until_error(self._iter_tar_members()):
                with archive.open(name, "w", force_zip64=True) as member:
                    member.writelines(self._iter_blocks(content))
                if self.error:
                    break
        return self._list_members(self._make_zip_directory(self.temp_file))

    def _iter_tar_members(self) -> Iterator[tuple[str, IO[bytes]]]:
        with (
            self._open_decompressed() as stream,
            tarfile.open(fileobj=stream, mode="r:", errors="backslashreplace") as tar,
        ):
            for member in tar:
                self.budget.add_bytes(TAR_HEADER_BYTES + member.size)
                if member.isfile() and (content := tar.extractfile(member)):
                    yield member.name or "unnamed", content
                elif not member.isdir():
                    self.ignored.append((member.name, SPECIAL_FILE))
            # tarfile treats a missing or corrupt header as the end, and leaves checksums unread.
            trailer = stream.read(limits.MIB)
            if not trailer or trailer.strip(b"\0"):
                raise tarfile.ReadError("no valid header follows the last member read")

    def _unpack_compressed_file(self) -> ArchiveContents:
        parent, path, file = self.source.directory, self.source.path, self._copy_to_temp_file()
        directory = OverlayDirectory(parent, path, file, self.depth, self.budget.remaining_ratio)
        return ArchiveContents(directory, [path], [], self.error)

    def _copy_to_temp_file(self) -> Path:
        with self._open_decompressed() as stream, self.temp_file.open("wb") as copy:
            for block in self._iter_blocks(stream):
                if not self.source.head.startswith(ZIP_SIGNATURES):
                    self.budget.add_bytes(len(block))
                copy.write(block)
        return self.temp_file

    @contextmanager
    def _open_decompressed(self) -> Iterator[IO[bytes]]:
        signature = next(filter(self.source.head.startswith, DECOMPRESSORS), None)
        with self.source.open() as file:
            yield DECOMPRESSORS[signature](file) if signature else file

    def _iter_blocks(self, stream: Any) -> Iterator[bytes]:
        # Unlike `read`, `read1` returns the data that precedes a corrupt block.
        return self._iter_until_error(iter(lambda: stream.read1(BLOCK_BYTES), b""))

    def _iter_until_error[T](self, items: Iterator[T]) -> Iterator[T]:
        try:
            yield from items
        except READ_ERRORS as error:
            self.error = self.error or describe_read_error(error)

    def _make_zip_directory(self, file: Path) -> ZipDirectory:
        return ZipDirectory(self.source.name, file, file.stat().st_mtime_ns, self.depth)

    def _list_members(self, directory: ZipDirectory) -> ArchiveContents:
        self.ignored += [(path, HIDDEN_FILE) for path in directory.members if is_hidden(path)]
        paths = [path for path in directory.members if not is_hidden(path)]
        directory = replace(directory, expansion_ratio=self.budget.remaining_ratio)
        return ArchiveContents(directory, paths, self.ignored, self.error)
