"""Works exported from OpenAlex as CSV. Lists within a cell are separated by `|`."""

from collegia.io.fields import split_list
from collegia.io.formats.attribution import Byline
from collegia.io.formats.json.openalex import parse_author_id, parse_openalex_id
from collegia.io.formats.layout import FieldGetter, Layout, create_tabular_format, get_first_field
from collegia.names.author import Author
from collegia.names.parsing import parse_name

# The column names of the API, of the older export and of the website.
_NAME_COLUMNS = (
    "authorships.author.display_name",
    "authorships.raw_author_name",
    "author_names",
    "Author",
)
_ID_COLUMNS = ("authorships.author.id", "author_ids")
_ORCID_COLUMNS = ("authorships.author.orcid", "author_orcids", "ORCID")
_AFFILIATION_COLUMNS = (
    "authorships.institutions.display_name",
    "authorships.raw_affiliation_strings",
    "author_institution_names",
    "Institution",
)


def _parse_authors(get_field: FieldGetter) -> list[Author]:
    def split_cell(columns: tuple[str, ...]) -> list[str]:
        cell = get_first_field(get_field, *columns)
        has_pipes = "|" in cell or columns is _AFFILIATION_COLUMNS
        items = cell.split("|") if has_pipes else split_list(cell)
        return ["" if item.strip() in ("None", "nan") else item for item in items]

    def split_parallel_cell(columns: tuple[str, ...]) -> list[str]:
        """Return empty items if the list cannot be aligned with `names`."""
        values = split_cell(columns)
        return values if len(values) == len(names) else [""] * len(names)

    names = split_cell(_NAME_COLUMNS)
    ids = map(parse_author_id, split_parallel_cell(_ID_COLUMNS))
    orcids = split_parallel_cell(_ORCID_COLUMNS)
    affiliations = split_parallel_cell(_AFFILIATION_COLUMNS)
    byline = Byline(
        parse_name(name, id=id, orcid=orcid, affiliations=[affiliation])
        for name, id, orcid, affiliation in zip(names, ids, orcids, affiliations, strict=True)
    )
    byline.assign_paper_affiliations(split_cell(_AFFILIATION_COLUMNS))
    return byline.authors


LAYOUT = Layout(
    id=("id", "Work ID"),
    parse_id=parse_openalex_id,
    year=("publication_year", "publication_date", "Year", "Date"),
    title=("title", "display_name"),
    abstract=("abstract",),
    keywords=("keywords.display_name", "Keywords", "Keyword"),
    doi=("doi",),
    venue=("primary_location.source.display_name", "primary_location_display_name", "Source"),
)

OPENALEX_CSV = create_tabular_format(
    "openalex-csv",
    LAYOUT,
    _parse_authors,
    [
        ("authorships.author.display_name",),
        ("authorships.raw_author_name",),
        ("author_names", "author_orcids", "display_name"),
        ("Work ID", "Author", "Citation count"),
    ],
)
