"""The XML format: find the entries of any known dialect, at any depth of a document."""

import io
import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO, NamedTuple

from collegia.io.chunking import Chunk, split_source, split_stream
from collegia.io.format import (
    MALFORMED_ENTRY,
    Entries,
    ExcludedRecord,
    Format,
    ReadOptions,
    UnrecognizedFormatError,
)
from collegia.io.formats.xml.dialect import Dialect
from collegia.io.formats.xml.dialects.registry import COLLECTIONS, DIALECTS, SKIPPED_ELEMENTS
from collegia.io.formats.xml.extraction import extract_record
from collegia.io.formats.xml.parsing import ParseResult, parse_xml
from collegia.io.formats.xml.paths import Element, Matches, get_local_name
from collegia.io.limits import MAX_XML_TREE_BYTES, UnreadableFileError, check_fits_in_memory
from collegia.io.records import Record, SkippedEntry
from collegia.io.source import HEAD_BYTES, Source

_XML_SIGNATURE = re.compile(r"\s*<(?:\?xml|!--|!DOCTYPE|[A-Za-z_][\w:.-]*[\s>/])")
_HTML_SIGNATURE = re.compile(rb"<(?:!doctype )?html", re.IGNORECASE)
_DOCUMENT_BOUNDARY = re.compile(rb"(?<=[>\s])(?:\xef\xbb\xbf)?(?=<\?xml\s)")
_XML_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
_COMMENT_OR_START_TAG = re.compile(rb"<!--.*?(?:-->|\Z)|<((?:[\w.-]+:)?(\w[\w.-]*))", re.DOTALL)

_DIALECTS_BY_ENTRY_NAME: dict[str, list[Dialect]] = {}
for _dialect in DIALECTS:
    for _name in _dialect.entries.split("|"):
        _DIALECTS_BY_ENTRY_NAME.setdefault(_name, []).append(_dialect)


def _is_xml(source: Source, options: ReadOptions) -> bool:
    has_signature = source.head.startswith(b"<?xml") or _XML_SIGNATURE.match(source.preview)
    return bool(has_signature) and not _HTML_SIGNATURE.search(source.head, 0, 200)


def _read_xml(source: Source, options: ReadOptions) -> Entries:
    check_fits_in_memory(source.size, MAX_XML_TREE_BYTES)
    document = source.read_bytes().removeprefix(b"\xef\xbb\xbf").lstrip()
    # Entities are resolved in the bytes, so the encoding must be a superset of ASCII.
    if b"\0" in document[:8]:
        document = _XML_DECLARATION.sub("", source.read_text()).encode()
    result = parse_xml(document)
    if result.error and result.root is not None:
        yield from _read_malformed(document)
    elif result.error:
        raise result.error
    else:
        entries = iter(_EntryFinder(result))
        if first_entry := next(entries, None):
            yield first_entry
            yield from entries
        elif not _detect_collection(document):
            raise UnrecognizedFormatError


def _read_malformed(content: bytes) -> Entries:
    """Parse each concatenated document or collection entry separately, to isolate syntax errors."""
    first_error = None
    document_offset = 0
    for document in _DOCUMENT_BOUNDARY.split(content):
        collection = _detect_collection(document)
        chunks = (
            collection.iter_chunks(io.BytesIO(document), 1) if collection else [Chunk(document, 0)]
        )
        for chunk in chunks:
            result = parse_xml(chunk.content)
            yield from _EntryFinder(result)
            if result.error and not first_error:
                line = document_offset + chunk.line_offset + (result.error.line or 1)
                first_error = UnreadableFileError(str(result.error), line)
        document_offset += document.count(b"\n")
    if first_error:
        raise first_error


class _EntryFinder:
    """Iterates over the entries of a parsed tree, in document order."""

    def __init__(self, result: ParseResult) -> None:
        self._root = result.root
        self._unclosed = result.unclosed
        self._ancestor_matches: dict[tuple[Element, str], Matches] = {}

    def __iter__(self) -> Entries:
        return iter(()) if self._root is None else self._iter_entries(self._root)

    def _iter_entries(self, element: Element) -> Entries:
        name = get_local_name(element.tag)
        if name in SKIPPED_ELEMENTS:
            yield SkippedEntry(SKIPPED_ELEMENTS[name])
            return
        dialect = _detect_dialect(element, name)
        children: Iterable[Element] = element
        if dialect:
            paths = dialect.nested
            children = paths.get_all(paths.match_element(element), "entries") if paths else ()
        is_container = False
        for child in children:
            for entry in self._iter_entries(child):
                is_container = True
                yield entry
        if dialect and not is_container:
            yield self._extract_entry(element, dialect)

    def _extract_entry(self, element: Element, dialect: Dialect) -> Record | SkippedEntry:
        if element in self._unclosed:
            closed_children = (child for child in element if child not in self._unclosed)
            if not _contains_name(closed_children, dialect.header):
                return MALFORMED_ENTRY
        record = extract_record(element, dialect, self._match_ancestors(element, dialect))
        reason = dialect.exclusion_reason
        return ExcludedRecord(reason, record) if reason else record

    def _match_ancestors(self, element: Element, dialect: Dialect) -> Iterator[Matches]:
        assert dialect.ancestors
        for ancestor in reversed(list(element.iterancestors())):
            key = (ancestor, dialect.name)
            if key not in self._ancestor_matches:
                self._ancestor_matches[key] = dialect.ancestors.match_element(ancestor)
            yield self._ancestor_matches[key]


def _detect_dialect(element: Element, name: str) -> Dialect | None:
    for dialect in _DIALECTS_BY_ENTRY_NAME.get(name, ()):
        if not dialect.required_child or _contains_name(element, dialect.required_child):
            return dialect
    return None


def _contains_name(elements: Iterable[Element], alternatives: str) -> bool:
    names = alternatives.split("|")
    return any(get_local_name(element.tag) in names for element in elements)


class _Collection(NamedTuple):
    """A document whose root lists many entries, and which can be split between them."""

    # From the start of the document to the end of the root's start tag.
    prefix: bytes
    end_tag: bytes
    entry_end: re.Pattern[bytes]

    def iter_chunks(self, file: BinaryIO, min_size: int) -> Iterator[Chunk]:
        """Yield well-formed documents. The last keeps the file's ending, to detect truncation."""
        file.read(len(self.prefix))
        chunks = split_stream(file, self.entry_end, min_size)
        chunk = next(chunks)
        for next_chunk in chunks:
            yield Chunk(self.prefix + chunk.content + self.end_tag, chunk.line_offset)
            chunk = next_chunk
        yield Chunk(self.prefix + chunk.content, chunk.line_offset)


def _detect_collection(document: bytes) -> _Collection | None:
    head = document[:HEAD_BYTES]
    root = next((match for match in _COMMENT_OR_START_TAG.finditer(head) if match[1]), None)
    if not root or root[2] not in COLLECTIONS or (end := head.find(b">", root.end())) < 0:
        return None
    entry_end = re.compile(rb"</(?:\w{1,20}:)?(?:%s)>" % COLLECTIONS[root[2]])
    return _Collection(head[: end + 1], b"</%s>" % root[1], entry_end)


def _split_xml(source: Source) -> Iterator[Chunk] | None:
    collection = _detect_collection(source.head)
    return split_source(source, collection.iter_chunks) if collection else None


XML = Format("xml", _is_xml, _read_xml, _split_xml)
