"""Crossref works, and the similar CSL JSON of reference managers."""

import re
from typing import Any

from collegia.io.formats.json.dialect import Dialect, JsonObject, get_string, get_strings
from collegia.names.author import Author
from collegia.names.parsing import make_author, parse_name

_DATE_KEYS = ("published-print", "issued", "published", "published-online")
_HEADING = re.compile(r"<jats:title>[^<]*</jats:title>")


def _is_crossref_work(work: JsonObject) -> bool:
    dates = (work.get(key) for key in (*_DATE_KEYS, "created"))
    if any(isinstance(date, dict) and "date-parts" in date for date in dates):
        return True
    is_table_row = any("year" in key.lower() or key.lower() in ("date", "authors") for key in work)
    has_title_list = "DOI" in work and isinstance(work.get("title"), list)
    return not is_table_row and (has_title_list or bool(get_strings(work, "author.family")))


def _parse_author(author: Any) -> Author | None:
    """Return None for a group, which has only a `name`."""
    if full_name := get_string(author, "literal"):
        return parse_name(full_name)
    particles = (get_string(author, key) for key in ("dropping-particle", "non-dropping-particle"))
    return make_author(
        " ".join([*particles, get_string(author, "family")]),
        get_string(author, "given"),
        get_string(author, "suffix"),
        orcid=get_string(author, "ORCID"),
        affiliations=get_strings(author, "affiliation.name"),
    )


def _get_abstract(work: JsonObject) -> str:
    return _HEADING.sub(" ", get_string(work, "abstract"))


CROSSREF = Dialect(
    "crossref-json",
    _is_crossref_work,
    lambda work: "",
    year=(*(f"{date}.date-parts" for date in _DATE_KEYS), "issued.raw", "issued.literal"),
    title=("title", "original-title"),
    get_abstract=_get_abstract,
    doi=("DOI",),
    venue=("container-title", "event.name"),
    authors="author",
    parse_author=_parse_author,
)
