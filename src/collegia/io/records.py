"""The entries that the format readers yield."""

from dataclasses import dataclass, field

from collegia.names.author import Author


@dataclass(slots=True)
class Record:
    """One paper, as one input file describes it. Missing text is the empty string."""

    # The input's identifier for the paper, if it has one.
    id: str = ""
    year: int | None = None
    title: str = ""
    abstract: str = ""
    keywords: list[str] = field(default_factory=list)
    text: str = ""
    # In lower case, without a resolver URL.
    doi: str = ""
    venue: str = ""
    authors: list[Author] = field(default_factory=list)
    # The file or archive member, and its format. `collegia.io.reader` sets both.
    source: str = ""
    format: str = ""


@dataclass(frozen=True, slots=True)
class SkippedEntry:
    """An entry of an input file that yields no record."""

    reason: str
