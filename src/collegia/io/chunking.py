"""Splitting of a byte stream into chunks at entry boundaries."""

import re
from collections.abc import Callable, Iterator
from typing import BinaryIO, NamedTuple

from collegia.io.limits import MIB, check_fits_in_memory
from collegia.io.source import Source

CHUNK_BYTES = 2 * MIB
# The maximum length of a match of the `terminator` pattern.
MAX_TERMINATOR_BYTES = 200


class Chunk(NamedTuple):
    """Consecutive entries of a large file, as a valid file of the same format."""

    content: bytes
    # A line's number in the file is its number in the chunk plus this offset.
    line_offset: int


def split_source(
    source: Source, splitter: Callable[[BinaryIO, int], Iterator[Chunk]]
) -> Iterator[Chunk]:
    """Open `source`, and yield the chunks of `splitter(file, CHUNK_BYTES)`."""
    with source.open() as file:
        yield from splitter(file, CHUNK_BYTES)


def split_stream(file: BinaryIO, terminator: re.Pattern[bytes], min_size: int) -> Iterator[Chunk]:
    """Yield chunks of at least `min_size` bytes that end with `terminator`, then the remainder.

    The remainder is yielded even if it is empty.

    >>> import io
    >>> [tuple(chunk) for chunk in split_stream(io.BytesIO(b"a;b;\\nc;d"), re.compile(b";"), 2)]
    [(b'a;b;', 0), (b'\\nc;', 0), (b'd', 1)]
    """
    buffer = bytearray()
    search_start = line_offset = 0
    while block := file.read(MIB):
        buffer += block
        while match := terminator.search(buffer, max(min_size, search_start)):
            content = bytes(buffer[: match.end()])
            del buffer[: match.end()]
            yield Chunk(content, line_offset)
            search_start, line_offset = 0, line_offset + content.count(b"\n")
        search_start = len(buffer) - MAX_TERMINATOR_BYTES
        check_fits_in_memory(len(buffer))
    yield Chunk(bytes(buffer), line_offset)
