"""Tagged text formats, in which each line starts with a tag or continues the previous line."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import BinaryIO

from collegia.io.chunking import Chunk, split_source, split_stream
from collegia.io.format import Entries, Format, ReadOptions
from collegia.io.formats.layout import FieldGetter
from collegia.io.limits import UnreadableFileError
from collegia.io.records import Record, SkippedEntry
from collegia.io.source import Source

# The (tag, value) pairs of one record, in file order. A value may span several lines.
TaggedRecord = list[tuple[str, str]]


@dataclass(frozen=True)
class TagSyntax:
    """The syntax of one tagged format."""

    # Matches a line break and the tag after it, which is the only group.
    tag_pattern: re.Pattern[str]
    # Occurs once in a record, so that its next occurrence starts a new record.
    start_tag: str
    # Matches where a large file may be split into chunks.
    terminator: re.Pattern[bytes]
    end_tag: str = ""
    # The tags of the file's header and footer, which belong to no record.
    file_tags: Collection[str] = ()

    def create_format(
        self,
        name: str,
        signature: re.Pattern[str],
        parse_entry: Callable[[TaggedRecord], Record | SkippedEntry],
    ) -> Format:
        """Return the format of the files that match `signature` in their first 4,000 characters."""

        def detect_format(source: Source, options: ReadOptions) -> bool:
            return signature.search("\n" + source.preview[:4000].replace("\r", "\n")) is not None

        def read_entries(source: Source, options: ReadOptions) -> Entries:
            return map(parse_entry, self._iter_records(source.read_text()))

        return Format(name, detect_format, read_entries, self._split_source)

    def _iter_records(self, text: str) -> Iterator[TaggedRecord]:
        """Yield each record. One without an end tag ends at the next start tag."""
        tokens = self.tag_pattern.split(normalize_newlines(text))
        record: TaggedRecord = []
        is_open = uses_end_tags = False
        for tag, value in zip(tokens[1::2], tokens[2::2], strict=True):
            if tag == self.end_tag or (is_open and tag == self.start_tag):
                if is_open or len(record) > 1:
                    yield record
                record, is_open = [], False
                uses_end_tags = uses_end_tags or tag == self.end_tag
            if tag == self.start_tag:
                is_open = True
            if tag != self.end_tag and tag not in self.file_tags:
                record.append((tag, value.strip()))
        if is_open:
            yield record
            if uses_end_tags:
                raise UnreadableFileError(
                    "The file ends within a record, which may be incomplete. Export it again, or "
                    f"end it with {self.end_tag}."
                )

    def _split_source(self, source: Source) -> Iterator[Chunk] | None:
        """Return None if `terminator` does not match, as in UTF-16 or with CR line ends."""
        if not self.terminator.search(source.head):
            return None
        return split_source(source, self._iter_chunks)

    def _iter_chunks(self, file: BinaryIO, min_size: int) -> Iterator[Chunk]:
        """Yield chunks, appending a tail without a terminator to the previous chunk.

        `_iter_records` detects a truncated record only after a complete one.
        """
        chunks = split_stream(file, self.terminator, min_size)
        previous = next(chunks)
        for chunk in chunks:
            if self.terminator.search(chunk.content):
                yield previous
                previous = chunk
            else:
                previous = Chunk(previous.content + chunk.content, previous.line_offset)
        yield previous


def make_tag_getter(record: TaggedRecord, repeatable_tags: Collection[str] = ()) -> FieldGetter:
    """Return a getter of each tag's first value, or of all values of `repeatable_tags` as lines."""
    values: dict[str, str] = {}
    for tag, value in record:
        if not values.get(tag):
            values[tag] = value
        elif tag in repeatable_tags:
            values[tag] += "\n" + value
    return lambda tag: values.get(tag, "")


def normalize_newlines(text: str) -> str:
    """Return `text` with one LF before each line, including the first."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Concatenated files contain byte order marks.
    return "\n" + text.replace("\ufeff", "")


def join_lines(value: str) -> str:
    return " ".join(value.split()) if "\n" in value else value
