"""The description of one service's JSON, and the extraction of a record from it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from collegia._utils.strings import clean_markup, clean_text
from collegia.io.fields import clean_abstract, clean_doi, clean_keywords, parse_year
from collegia.io.records import Record
from collegia.names.author import Author
from collegia.names.parsing import collect_authors

JsonObject = dict[str, Any]
# Dotted paths such as `host.title`, in order of preference.
Paths = tuple[str, ...]


def select_values(root: Any, path: str) -> list[Any]:
    """Return all values at the dotted `path`, flattening lists at every level.

    >>> select_values({"a": [{"b": [[1, 2]]}, {"b": 3}, None]}, "a.b")
    [1, 2, 3]
    """
    values = [root]
    for key in path.split("."):
        values = [value[key] for value in values if type(value) is dict and key in value]
        while list in map(type, values):
            values = [item for value in values for item in _to_list(value)]
    return values


def _to_list(value: Any) -> list[Any]:
    return value if type(value) is list else [value]


def get_strings(root: Any, *paths: str) -> list[str]:
    """Return the truthy strings and numbers at the first of `paths` that has any, as strings."""
    for path in paths:
        values = select_values(root, path)
        if strings := [str(item) for item in values if item and type(item) in (str, int, float)]:
            return strings
    return []


def get_string(root: Any, *paths: str) -> str:
    strings = get_strings(root, *paths)
    return strings[0] if strings else ""


@dataclass(frozen=True)
class Dialect:
    """The structure of one service's JSON objects.

    Parameters
    ----------
    name : str
        The `format` of its records.
    matches_object : callable
        Whether an object belongs to this dialect.
    get_id, get_abstract : callable
        Return that field of an object.
    year, title, doi, venue, keywords : tuple of str
        The field's dotted paths, in order of preference.
    authors : str
        The dotted path of the author list.
    parse_author : callable
        Converts one item of the author list. Returns None for a group or a placeholder.
    get_exclusion_reason : callable
        Returns why an object is not a paper, or "" if it is one.
    """

    name: str
    matches_object: Callable[[JsonObject], bool]
    get_id: Callable[[JsonObject], str]
    year: Paths
    title: Paths
    doi: Paths
    venue: Paths
    authors: str
    parse_author: Callable[[Any], Author | None]
    keywords: Paths = ()
    get_abstract: Callable[[JsonObject], str] = lambda work: get_string(work, "abstract")
    get_exclusion_reason: Callable[[JsonObject], str] = lambda work: ""

    def extract_record(self, work: JsonObject) -> Record:
        years = (parse_year(get_string(work, path)) for path in self.year)
        return Record(
            id=clean_markup(self.get_id(work)),
            year=next(filter(None, years), None),
            title=clean_markup(get_string(work, *self.title)),
            abstract=clean_abstract(self.get_abstract(work)),
            keywords=clean_keywords(get_strings(work, *self.keywords)),
            doi=clean_doi(clean_text(get_string(work, *self.doi))),
            venue=clean_markup(get_string(work, *self.venue)),
            authors=collect_authors(map(self.parse_author, select_values(work, self.authors))),
            format=self.name,
        )
