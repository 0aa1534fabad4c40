"""The generic table format: a user's table of papers, with at least `year` and `authors`."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby
from operator import attrgetter, itemgetter
from typing import Any

from collegia._utils.strings import clean_affiliations, clean_orcid, clean_text, unescape_entities
from collegia.io.fields import clean_doi, clean_keywords, parse_year, split_keywords, strip_notices
from collegia.io.format import Entries, Format, ReadOptions
from collegia.io.formats.diagnostics import MISALIGNED_ROW, NON_DATA_ROW, Diagnostics
from collegia.io.formats.table_columns import (
    SINGLE_AUTHOR_KEYS,
    Columns,
    HeaderMatch,
    classify_header,
    find_columns,
    require_columns,
)
from collegia.io.limits import UnreadableFileError
from collegia.io.records import Record, SkippedEntry
from collegia.io.source import Source
from collegia.io.tabular.rows import (
    Cells,
    Header,
    Keys,
    Row,
    convert_objects_to_rows,
    format_cell,
    make_column_keys,
    normalize_id,
)
from collegia.io.tabular.sheets import iter_rows, list_header_candidates
from collegia.names.author import Author
from collegia.names.author_lists import (
    AmbiguousAuthorListError,
    ColumnConvention,
    is_ambiguous_pair,
    parse_literal_list,
    split_author_list,
)
from collegia.names.parsing import collect_authors, is_group, make_author, parse_name

# Returns a new iterator over a table's rows, with at least the columns of the given keys.
RowFactory = Callable[[Collection[str]], Iterator[Row]]

_PAPER_FIELDS = ("id", "year", "title", "abstract", "keywords", "text", "file", "doi", "venue")
# Each is a list with one item per author.
_PARALLEL_FIELDS = ("author_ids", "orcids", "affiliations")

_TEXT_FILE_NAME = re.compile(r"[^\n]{1,250}\.(?:txt|text|md)", re.IGNORECASE)
_FILE_EXTENSION = re.compile(r"\.[A-Za-z]\w*(?::[\w/]+)?$")
# A long numeric ID that a spreadsheet has rounded, such as 5.72E+10.
_ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d+")
_COMMA_BEFORE_ID = re.compile(r",(?=\s*[^\s,\d]*\d[^\s,]*(?:,|$))")


def is_table_header(names: Iterable[str], options: ReadOptions) -> bool:
    """Also accept a header that lacks a required column, so that the reader can report it."""
    return bool(classify_header(make_column_keys(names), options.columns))


def read_object_rows(
    objects: Sequence[Mapping[str, Any]], source: Source, options: ReadOptions
) -> Entries:
    """Read JSON objects as the rows of a table."""
    return _read_rows(lambda _: convert_objects_to_rows(objects)[1], (), source, options)


def _is_table(source: Source, options: ReadOptions) -> bool:
    def has_header(detect_encoding: bool) -> bool:
        headers = list_header_candidates(source, detect_encoding)
        return any(classify_header(keys, options.columns) for keys in headers)

    if has_header(detect_encoding=False):
        return True
    try:
        return _has_non_ascii_header(source.head) and has_header(detect_encoding=True)
    except UnreadableFileError:
        return False


def _has_non_ascii_header(head: bytes) -> bool:
    """Return whether the header may need decoding to be recognized, as "Année;Auteurs" does."""
    is_text = b"\0" not in head or head.startswith((b"\xff\xfe", b"\xfe\xff"))
    return is_text and any(
        not line.isascii() and any(separator in line for separator in b"\t,;")
        for line in head[:2000].splitlines()[:4]
    )


def _read_table(source: Source, options: ReadOptions) -> Entries:
    # A row of column group labels may match partially, so prefer a complete header.
    headers = list_header_candidates(source, True)
    min_match = HeaderMatch.PARTIAL
    selected_keys: list[str] = []
    if any(classify_header(keys, options.columns) is HeaderMatch.COMPLETE for keys in headers):
        min_match = HeaderMatch.COMPLETE
        for keys in headers:
            selected_keys += chain.from_iterable(find_columns(keys, options.columns).values())

    def is_header(keys: Keys) -> bool:
        return classify_header(keys, options.columns) >= min_match

    return _read_rows(
        lambda keys: iter_rows(source, is_header, keys), selected_keys, source, options
    )


def _read_rows(
    open_rows: RowFactory, selected_keys: Collection[str], source: Source, options: ReadOptions
) -> Entries:
    def iter_author_cells() -> Iterator[str]:
        """Make a second pass over the table. It is called lazily, after `author_keys` is set."""
        for header, rows in groupby(open_rows(author_keys), attrgetter("header")):
            for key in find_columns(header.keys, options.columns).get("authors", ())[:1]:
                yield from (row.get_text(key) for row in rows)

    diagnostics = Diagnostics(source.name)
    convention = ColumnConvention(iter_author_cells)
    for header, rows in groupby(open_rows(selected_keys), attrgetter("header")):
        columns = require_columns(header, options.columns, diagnostics)
        author_keys = columns["authors"]
        entries = map(_RowParser(header, columns, source, convention, diagnostics).parse_row, rows)
        yield from _merge_author_rows(entries) if author_keys[0] in SINGLE_AUTHOR_KEYS else entries
    diagnostics.report_all()


def _merge_author_rows(entries: Iterable[Record | SkippedEntry]) -> list[Record | SkippedEntry]:
    """Merge the rows of each paper, if the table is in long format (one row per author)."""
    merged = list(entries)
    if any(isinstance(entry, Record) and len(entry.authors) > 1 for entry in merged):
        return merged
    papers: dict[tuple[object, ...], Record] = {}
    for index, entry in enumerate(merged):
        # A title of one or two words, such as "Book review", does not identify a paper.
        if isinstance(entry, Record) and (entry.id or entry.doi or entry.title.count(" ") > 1):
            paper = papers.setdefault((entry.id, entry.doi, entry.year, entry.title), entry)
            if paper is not entry and paper.authors[-1:] != entry.authors:
                paper.authors += entry.authors
                merged[index] = SkippedEntry("a further author of an earlier row's paper")
    return merged


class _RowParser:
    """Converts the rows under one header to entries."""

    def __init__(
        self,
        header: Header,
        columns: Columns,
        source: Source,
        convention: ColumnConvention,
        diagnostics: Diagnostics,
    ) -> None:
        self._source = source
        self._convention = convention
        self._diagnostics = diagnostics
        # Rows are padded with None, so that index -1 serves for every absent column.
        self._padding = (None,) * (len(header.keys) + 1)
        self._get_paper_cells = itemgetter(
            *(header.indices[columns[name][0]] if name in columns else -1 for name in _PAPER_FIELDS)
        )
        self._name_indices = [header.indices[key] for key in columns["authors"]]
        self._parallel_indices = [
            (name, header.indices[columns[name][0]]) for name in _PARALLEL_FIELDS if name in columns
        ]

    def parse_row(self, row: Row) -> Record | SkippedEntry:
        if error := row.find_error():
            self._diagnostics.add_error(error)
            return MISALIGNED_ROW
        cells = (*row.cells, *self._padding)
        try:
            authors = self._parse_authors(cells, row)
        except AmbiguousAuthorListError as ambiguity:
            self._diagnostics.add_error(
                f"{row.location} does not show where each name ends in {str(ambiguity)[:80]!r}. "
                "Put semicolons between the authors."
            )
            return SkippedEntry("an unclear author list")
        if len(row.cells) == 1 and len(row.header.keys) > 2 and not authors:
            return NON_DATA_ROW
        id, date, title, abstract, keywords, text, path, doi, venue = self._get_paper_cells(cells)
        record = Record(
            id=normalize_id(clean_text(format_cell(id))),
            year=self._parse_year(format_cell(date), row),
            title=clean_text(format_cell(title)),
            abstract=strip_notices(clean_text(format_cell(abstract))) if abstract else "",
            keywords=_parse_keywords(keywords) if keywords else [],
            text=self._load_text(format_cell(text), format_cell(path), row) if text or path else "",
            doi=clean_doi(format_cell(doi)) if doi else "",
            venue=clean_text(format_cell(venue)),
            authors=authors,
        )
        if authors or record.year or record.title or record.abstract or record.text:
            return record
        return SkippedEntry("no year, authors or text")

    def _parse_year(self, date: str, row: Row) -> int | None:
        year = parse_year(date)
        # "In press" and "0" denote a missing year, whereas "3/4/21" is an error.
        if year is None and re.search(r"[1-9]", date):
            self._diagnostics.add_error(
                f"{row.location} has no year from 1500 to 2099 in {date[:40]!r}. "
                "Write the year with four digits."
            )
        return year

    def _load_text(self, text: str, path: str, row: Row) -> str:
        """Return `text`, or the content of the plain-text file that `text` or `path` names."""
        if text and not self._is_file_name(text):
            return text
        path = text or path
        if path and not _FILE_EXTENSION.search(path):
            path += "" if self._source.find_sibling(path) else ".txt"
        elif not _TEXT_FILE_NAME.fullmatch(path):
            return ""
        try:
            if document := self._source.find_sibling(path):
                return document.read_text()
            cause = "The file does not exist. Give its path relative to the table."
        except (UnreadableFileError, OSError) as error:
            cause = str(error)
        self._diagnostics.add_error(f"{row.location} names the document {path!r}. {cause}")
        return ""

    def _is_file_name(self, text: str) -> bool:
        """A `text` with spaces may be a sentence that ends in a file name, so it must exist."""
        if not _TEXT_FILE_NAME.fullmatch(text):
            return False
        return " " not in text or self._source.find_sibling(text) is not None

    def _parse_authors(self, cells: Cells, row: Row) -> list[Author]:
        """Raise `AmbiguousAuthorListError` if the boundaries between names are ambiguous."""
        names: list[Any] = []
        for index in self._name_indices:
            names += self._split_names(cells[index], row)
        # Fast path: a name that ends in a lower-case letter does not depend on the convention.
        authors = [
            parse_name(name)
            if type(name) is str and name[-1:].islower()
            else self._parse_name(name)
            for name in names
        ]
        for field, index in self._parallel_indices:
            if not names or not (values := _parse_parallel_list(cells[index], len(names))):
                continue
            if field == "affiliations":
                self._assign_affiliations(values, authors, row)
            elif error := _find_identifier_error(field, values, len(names)):
                self._diagnostics.add_error(f"{row.location} {error}")
            else:
                _assign_identifiers(field, values, names, authors)
        return collect_authors(authors)

    def _split_names(self, cell: object, row: Row) -> list[Any]:
        if isinstance(cell, list):
            return cell
        if isinstance(cell, dict):
            return [cell]
        text = format_cell(cell)
        names = split_author_list(text, self._convention)
        if (
            ";" not in text
            and any(map(is_ambiguous_pair, names))
            and self._convention.commas_separate_names is None
        ):
            self._diagnostics.add_warning(
                row.location,
                "a name of the form 'Garcia Lopez, Maria Jose' is parsed as one author. "
                "If it is two authors, separate them with a semicolon.",
            )
        return names

    def _parse_name(self, name: object) -> Author | None:
        if isinstance(name, Mapping):
            return _parse_author_object(name)
        text = format_cell(name)
        return parse_name(text, family_first=self._convention.is_family_first(text))

    def _assign_affiliations(
        self, values: list[str], authors: list[Author | None], row: Row
    ) -> None:
        if len(values) == len(authors):
            for author, value in zip(authors, values, strict=True):
                if author and value:
                    author.affiliations = clean_affiliations([value])
        elif len(values) == 1 or len(authors) == 1:
            for author in filter(None, authors):
                author.affiliations = clean_affiliations(values)
        else:
            self._diagnostics.add_warning(
                row.location,
                "expected one affiliation per author, so the affiliations are ignored. "
                "Leave an item empty if it is unknown: 'MIT; ; CNRS'.",
            )


def _parse_keywords(cell: object) -> list[str]:
    items = cell if isinstance(cell, list) else parse_literal_list(format_cell(cell))
    if items is None:
        return split_keywords(format_cell(cell))
    return clean_keywords(map(format_cell, items))


def _parse_author_object(item: Mapping[str, Any]) -> Author | None:
    """Parse a structured author from JSON or Parquet, such as `collegia read` prints."""
    affiliations = item.get("affiliations") or item.get("affiliation")
    if not isinstance(affiliations, list):
        affiliations = [affiliations]
    attributes: dict[str, Any] = {
        "id": format_cell(item.get("id")),
        "orcid": format_cell(item.get("orcid")),
        "affiliations": map(format_cell, affiliations),
    }
    family, given, suffix = (format_cell(item.get(key)) for key in ("family", "given", "suffix"))
    if family or given:
        return make_author(family, given, suffix, **attributes)
    return parse_name(format_cell(item.get("name")), **attributes)


def _parse_parallel_list(cell: object, author_count: int) -> list[str]:
    """Return the items of `cell` without surplus empty ones, or [] if all are empty."""
    if not isinstance(cell, list):
        text = format_cell(cell)
        if not text.strip("; "):
            return []
        cell = parse_literal_list(text) or _split_items(unescape_entities(text), author_count)
    values = [format_cell(value) for value in cell]
    while len(values) > author_count and not values[-1]:
        values.pop()
    return values if any(values) else []


def _split_items(text: str, author_count: int) -> list[str]:
    """Split at semicolons, or else at a separator that yields `author_count` items."""
    if ";" not in text and author_count > 1:
        for items in (text.split("|"), text.splitlines(), _COMMA_BEFORE_ID.split(text)):
            if len(items) == author_count:
                return items
    return text.split(";")


def _find_identifier_error(field: str, values: list[str], author_count: int) -> str:
    if len(values) != author_count:
        return (
            f"has {len(values)} {field} for a byline of {author_count}, so they were not used. "
            "Give one for each author, with an empty place where it is unknown: 'a1; ; a3'."
        )
    if any(map(_ROUNDED_ID.fullmatch, values)):
        return (
            "has an author ID that a spreadsheet rounded, so it was not used. "
            "Format the column as text and enter it again."
        )
    return ""


def _assign_identifiers(
    field: str, values: list[str], names: list[Any], authors: list[Author | None]
) -> None:
    for index, value in enumerate(values):
        author = authors[index]
        if value and field == "author_ids":
            # A group counts as an author if the user gives it an ID.
            if not author and is_group(name := clean_text(format_cell(names[index]))):
                author = authors[index] = Author(name, verbatim=name)
            if author:
                author.id = normalize_id(clean_text(value))
        elif value and author:
            author.orcid = clean_orcid(value)


TABLE = Format("table", _is_table, _read_table)
