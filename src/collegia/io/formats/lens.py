"""Scholarly works exported from the Lens as CSV."""

from collegia.io.fields import split_list
from collegia.io.formats.layout import FieldGetter, Layout, create_tabular_format
from collegia.names.author import Author
from collegia.names.parsing import collect_authors, parse_name


def _parse_authors(get_field: FieldGetter) -> list[Author]:
    return collect_authors(map(parse_name, split_list(get_field("Author/s"))))


LAYOUT = Layout(
    id=("Lens ID",),
    year=("Publication Year", "Date Published"),
    title=("Title",),
    abstract=("Abstract",),
    keywords=("Keywords", "MeSH Terms"),
    doi=("DOI",),
    venue=("Source Title",),
)

LENS_CSV = create_tabular_format("lens-csv", LAYOUT, _parse_authors, [("Lens ID", "Author/s")])
