"""The mapping from an export's columns or tags to record fields, and tabular export formats."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from collegia._utils.strings import clean_markup, clean_text
from collegia.io.fields import clean_abstract, clean_doi, parse_year, split_keywords
from collegia.io.format import Entries, Format, ReadOptions
from collegia.io.formats.diagnostics import MISALIGNED_ROW, NON_DATA_ROW, Diagnostics
from collegia.io.records import Record, SkippedEntry
from collegia.io.source import Source
from collegia.io.tabular.rows import Keys, Row, UnterminatedCells, normalize_column_name
from collegia.io.tabular.sheets import iter_rows, list_header_candidates
from collegia.names.author import Author

# Returns the text of one entry's column or tag, or "" if it is absent.
FieldGetter = Callable[[str], str]


@dataclass(frozen=True)
class Layout:
    """The columns or tags of each field, in order of preference."""

    id: Sequence[str] = ()
    year: Sequence[str] = ()
    title: Sequence[str] = ()
    abstract: Sequence[str] = ()
    keywords: Sequence[str] = ()
    doi: Sequence[str] = ()
    venue: Sequence[str] = ()
    parse_id: Callable[[str], str] = clean_text

    def build_entry(self, get_field: FieldGetter, authors: list[Author]) -> Record | SkippedEntry:
        """Return a record with the first non-empty parsed value of each field."""

        def parse_first[T](names: Sequence[str], parse: Callable[[str], T]) -> T:
            for name in names:
                if (text := get_field(name)) and (value := parse(text)):
                    return value
            return parse("")

        record = Record(
            id=parse_first(self.id, self.parse_id),
            year=parse_first(self.year, parse_year),
            title=parse_first(self.title, clean_markup),
            abstract=parse_first(self.abstract, clean_abstract),
            keywords=parse_first(self.keywords, split_keywords),
            doi=parse_first(self.doi, clean_doi),
            venue=parse_first(self.venue, clean_markup),
            authors=authors,
        )
        if record.title or record.authors or record.abstract or record.doi:
            return record
        return SkippedEntry("no title, authors or DOI")


def get_first_field(get_field: FieldGetter, *names: str) -> str:
    """Return the first non-empty text among the columns or tags `names`."""
    return next(filter(None, map(get_field, names)), "")


def create_tabular_format(
    name: str,
    layout: Layout,
    parse_authors: Callable[[FieldGetter], list[Author]],
    signatures: Sequence[Sequence[str]],
    *,
    allow_extra_cells: bool = False,
) -> Format:
    """Return the format of a database's tabular export.

    Parameters
    ----------
    name : str
        The `format` of its records.
    layout : Layout
        The columns of all fields except the authors.
    parse_authors : callable
        Returns the authors of one row.
    signatures : sequence of sequence of str
        A header belongs to the format if it has all the columns of any one signature.
    allow_extra_cells : bool
        Whether to accept a row that is longer than the header, provided that it has a year.

    Returns
    -------
    Format
    """
    signature_keys = [set(map(normalize_column_name, columns)) for columns in signatures]

    def is_header(keys: Keys) -> bool:
        return any(signature.issubset(keys) for signature in signature_keys)

    def detect_format(source: Source, options: ReadOptions) -> bool:
        # A file with the column that `columns.authors` names is read as a generic table.
        mapped_key = normalize_column_name(options.columns.get("authors", "authors"))
        return any(
            is_header(keys) and (mapped_key == "authors" or mapped_key not in keys)
            for keys in list_header_candidates(source, False)
        )

    def read_entries(source: Source, options: ReadOptions) -> Entries:
        diagnostics = Diagnostics(source.name)
        for row in iter_rows(source, is_header):
            get_field = _make_field_getter(row)
            entry = layout.build_entry(get_field, parse_authors(get_field))
            is_aligned = allow_extra_cells and isinstance(entry, Record) and entry.year
            error = row.find_error()
            if error and (isinstance(row.cells, UnterminatedCells) or not is_aligned):
                diagnostics.add_error(error)
                entry = MISALIGNED_ROW
            elif len(row.cells) == 1:
                entry = NON_DATA_ROW
            yield entry
        diagnostics.report_all()

    return Format(name, detect_format, read_entries)


def _make_field_getter(row: Row) -> FieldGetter:
    return lambda column: row.get_text(normalize_column_name(column))
