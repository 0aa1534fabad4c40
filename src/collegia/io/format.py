"""The interface that each input format implements."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from collegia.io.chunking import Chunk
from collegia.io.records import Record, SkippedEntry
from collegia.io.source import Source

Entries = Iterator[Record | SkippedEntry]

MALFORMED_ENTRY = SkippedEntry("a damaged entry")


@dataclass(frozen=True)
class ReadOptions:
    """The settings that affect reading."""

    # The `columns` setting: the column name of each field in a user-defined table.
    columns: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class ExcludedRecord(SkippedEntry):
    """An entry that parses as a record but is not a paper. Only `collegia read` prints it."""

    record: Record


class UnrecognizedFormatError(Exception):
    """Raised by `Format.read` if the file passed `Format.detect` but has no supported content."""


class SkippedFileError(Exception):
    """Raised by `Format.read`, with the reason, to skip a file of its format entirely."""


@dataclass(frozen=True)
class Format:
    """An input format.

    Attributes
    ----------
    name
        The value of the `format` column, unless a record sets a more specific one.
    detect
        Returns whether the source has this format, judging by its first bytes.
    read
        Yields the entries in file order. On malformed content it raises `UserError` with the
        location and the remedy; the records yielded before that are retained.
    split
        Splits a large file into chunks to read in parallel, or returns None if it cannot.
    """

    name: str
    detect: Callable[[Source, ReadOptions], bool]
    read: Callable[[Source, ReadOptions], Entries]
    split: Callable[[Source], Iterator[Chunk] | None] | None = None
