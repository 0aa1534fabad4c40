"""Publications exported from Dimensions, as CSV or as a workbook."""

import re
from collections.abc import Iterator

from collegia.io.fields import split_list
from collegia.io.formats.attribution import Byline
from collegia.io.formats.layout import FieldGetter, Layout, create_tabular_format, get_first_field
from collegia.names.author import Author
from collegia.names.parsing import parse_name

_AFFILIATION_COLUMNS = (
    "Authors (Raw Affiliation)",
    "Authors Affiliations",
    "Authors Affiliations - Name of Research organization",
)


def _parse_authors(get_field: FieldGetter) -> list[Author]:
    byline = Byline(map(parse_name, split_list(get_field("Authors"))))
    for item in _split_outside_parentheses(get_first_field(get_field, *_AFFILIATION_COLUMNS)):
        name, _, affiliations = item.partition("(")
        for affiliation in _split_outside_parentheses(affiliations.rstrip().removesuffix(")")):
            byline.assign_affiliation([name], affiliation)
    return byline.authors


def _split_outside_parentheses(text: str) -> Iterator[str]:
    """Split text such as "Ball, Ann (MIT; CNRS); Li, Bo ()" at its top-level semicolons."""
    depth = start = 0
    for match in re.finditer(r"[();]", text):
        if match[0] != ";":
            depth = max(0, depth + (1 if match[0] == "(" else -1))
        elif depth == 0:
            yield text[start : match.start()]
            start = match.end()
    yield text[start:]


LAYOUT = Layout(
    id=("Publication ID",),
    year=("PubYear", "Publication date"),
    title=("Title",),
    abstract=("Abstract",),
    keywords=("MeSH terms",),
    doi=("DOI",),
    venue=("Source title", "Source title/Anthology title", "Anthology title"),
)

DIMENSIONS = create_tabular_format(
    "dimensions-csv",
    LAYOUT,
    _parse_authors,
    [("Publication ID", "PubYear", "Authors", name) for name in ("Rank", *_AFFILIATION_COLUMNS)],
)
