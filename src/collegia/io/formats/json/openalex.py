"""OpenAlex's works, from its API or its snapshot."""

from typing import Any

from collegia.io.formats.json.dialect import Dialect, JsonObject, get_string, get_strings
from collegia.names.author import Author
from collegia.names.parsing import parse_name

# The IDs that OpenAlex assigns to all unidentified and all deleted authors.
_PLACEHOLDER_AUTHOR_IDS = ("A9999999999", "A5317838346")


def _is_openalex_work(work: JsonObject) -> bool:
    is_work = get_string(work, "id").startswith("https://openalex.org/W")
    return "authorships" in work or (is_work and "authors" not in work)


def parse_openalex_id(url: str) -> str:
    return url.strip().rpartition("/")[2]


def parse_author_id(url: str) -> str:
    """Return the author ID in `url` with the prefix `openalex:`, or "" for a placeholder."""
    id = parse_openalex_id(url)
    return f"openalex:{id}" if id and id not in _PLACEHOLDER_AUTHOR_IDS else ""


def _parse_author(authorship: Any) -> Author | None:
    return parse_name(
        get_string(authorship, "author.display_name", "raw_author_name"),
        id=parse_author_id(get_string(authorship, "author.id")),
        orcid=get_string(authorship, "author.orcid"),
        affiliations=get_strings(
            authorship,
            "raw_affiliation_strings",
            "raw_affiliation_string",
            "institutions.display_name",
        ),
    )


def _get_abstract(work: JsonObject) -> str:
    """Reconstruct the abstract from its inverted index, which maps words to positions."""
    inverted_index = work.get("abstract_inverted_index")
    if not isinstance(inverted_index, dict):
        return get_string(work, "abstract")
    words = {
        position: word
        for word, positions in inverted_index.items()
        if type(positions) is list
        for position in positions
        if type(position) is int
    }
    return " ".join([words[position] for position in sorted(words)])


OPENALEX = Dialect(
    "openalex-json",
    _is_openalex_work,
    lambda work: parse_openalex_id(get_string(work, "id")),
    year=("publication_year", "publication_date"),
    title=("title", "display_name"),
    get_abstract=_get_abstract,
    keywords=("keywords.display_name", "keywords.keyword"),
    doi=("doi", "ids.doi"),
    venue=(
        "primary_location.source.display_name",
        "primary_location.raw_source_name",
        "host_venue.display_name",
    ),
    authors="authorships",
    parse_author=_parse_author,
)
