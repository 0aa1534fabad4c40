"""Documents from ISTEX's API and downloads. Only the requested fields are present."""

import re
from typing import Any

from collegia.io.formats.json.dialect import Dialect, JsonObject, get_string, get_strings
from collegia.names.author import Author
from collegia.names.parsing import parse_name

_ISTEX_ID = re.compile(r"[0-9A-F]{40}")


def _is_istex_work(work: JsonObject) -> bool:
    if "arkIstex" in work or "corpusName" in work:
        return True
    return "year" not in work and "authors" not in work and bool(_ISTEX_ID.fullmatch(_get_id(work)))


def _get_id(work: JsonObject) -> str:
    return get_string(work, "id", "_id")


def _parse_author(author: Any) -> Author | None:
    return parse_name(get_string(author, "name"), affiliations=get_strings(author, "affiliations"))


ISTEX = Dialect(
    "istex-json",
    _is_istex_work,
    _get_id,
    year=("publicationDate", "host.publicationDate", "copyrightDate"),
    title=("title",),
    # `keywords.teeft` is not used: it is extracted automatically, and lacks ligatures.
    keywords=("subject.value",),
    doi=("doi",),
    venue=("host.title", "serie.title"),
    authors="author",
    parse_author=_parse_author,
)
