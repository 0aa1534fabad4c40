"""The hits of the DBLP search API."""

from typing import Any

from collegia._utils.strings import clean_markup
from collegia.io.formats.json.dialect import Dialect, JsonObject, get_string
from collegia.names.author import Author
from collegia.names.parsing import parse_name


def _is_dblp_hit(hit: JsonObject) -> bool:
    return "/" in get_string(hit, "info.key")


def _parse_author(author: Any) -> Author | None:
    return parse_name(
        clean_markup(author if isinstance(author, str) else get_string(author, "text"))
    )


def _get_exclusion_reason(hit: JsonObject) -> str:
    return "a volume of proceedings" if get_string(hit, "info.type") == "Editorship" else ""


DBLP = Dialect(
    "dblp-json",
    _is_dblp_hit,
    lambda hit: get_string(hit, "info.key"),
    year=("info.year",),
    title=("info.title",),
    doi=("info.doi", "info.ee"),
    venue=("info.venue",),
    authors="info.authors.author",
    parse_author=_parse_author,
    get_exclusion_reason=_get_exclusion_reason,
)
