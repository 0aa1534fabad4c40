"""Scopus CSV exports.

Depending on the export date, `Authors` is "Pan, Y., Yu, C.", "Pan Y., Yu C." or "Pan Y.; Yu C.".
"""

import re
from collections.abc import Iterator
from itertools import repeat

from collegia.io.fields import split_list
from collegia.io.formats.attribution import Byline, add_affiliation
from collegia.io.formats.layout import FieldGetter, Layout, create_tabular_format
from collegia.io.tabular.rows import normalize_id
from collegia.names.author import Author
from collegia.names.author_lists import split_at_commas
from collegia.names.parsing import parse_name
from collegia.names.tokens import SUFFIXES, is_initials

_EID = re.compile(r"2-s2\.0-\d+")
_ID_SUFFIX = re.compile(r"\((\d+)\)$")


def _parse_authors(get_field: FieldGetter) -> list[Author]:
    id_cell = (get_field("Author(s) ID") or get_field("Author Ids")).replace(",", ";")
    ids = [normalize_id(id) for id in split_list(id_cell)]
    names = _list_names(get_field, ids)
    byline = Byline(
        map(_parse_author, names, ids if len(ids) == len(names) else repeat(""), strict=False)
    )
    affiliations = split_list(get_field("Affiliations"))
    _assign_affiliations(byline, split_list(get_field("Authors with affiliations")), affiliations)
    return byline.authors


def _list_names(get_field: FieldGetter, ids: list[str]) -> list[str]:
    """Return the full names, with the short name of each author missing from that column."""
    full_names = split_list(get_field("Author full names"))
    if full_names and len(full_names) > get_field("Authors").rstrip("; ").count(";"):
        return full_names
    short_names = _split_short_names(get_field("Authors"), len(ids))
    if len(ids) != len(short_names):
        return short_names
    names_by_id = {match[1]: name for name in full_names if (match := _ID_SUFFIX.search(name))}
    return list(map(names_by_id.get, ids, short_names, strict=True))


def _parse_author(name: str, id: str) -> Author | None:
    if match := _ID_SUFFIX.search(name):
        name, id = name[: match.start()].rstrip(), match[1]
    # A spreadsheet rounds a single ID to, for example, 5.72E+10, which is not unique.
    return parse_name(name, family_first=True, id=f"scopus:{id}" if id.isdigit() else "")


def _split_short_names(cell: str, id_count: int) -> list[str]:
    if ";" in cell or id_count == 1:
        return split_list(cell)
    names: list[str] = []
    has_initials = True
    for part in split_at_commas(cell):
        words = part.split(",")[0].split() or [part]
        if not has_initials and _are_initials(words):
            names[-1] += f", {part}"
            has_initials = True
        else:
            names.append(part)
            has_initials = len(words) > 1 and words[-1].endswith(".") and is_initials(words[-1])
    return names


def _are_initials(words: list[str]) -> bool:
    if len(words) == 1 and words[0].endswith("."):
        return True
    return all(is_initials(word) or (word.islower() and len(word) < 6) for word in words)


def _assign_affiliations(byline: Byline, items: list[str], affiliations: list[str]) -> None:
    """Assign `items` such as "Pan Y., First Affiliation, Second Affiliation"."""
    is_aligned = len(items) == len(byline.authors)
    for index, item in enumerate(items):
        family, _, text = item.partition(", ")
        given, _, remainder = text.partition(", ")
        name = family
        is_given = is_aligned and given == byline.authors[index].given
        if is_given or ("." not in family and _are_initials(given.split())):
            name, text = f"{family}, {given}", remainder
        if text.partition(",")[0].rstrip(".") in SUFFIXES:
            text = text.partition(",")[2].lstrip()
        for author in [byline.authors[index]] if is_aligned else byline.find_authors(name):
            for affiliation in _split_affiliations(text, affiliations):
                add_affiliation(author, affiliation)
    if not items:
        byline.assign_paper_affiliations(affiliations)


def _split_affiliations(text: str, affiliations: list[str]) -> Iterator[str]:
    """Split `text` by longest-prefix match against the paper's `affiliations`."""
    while text and text not in affiliations:
        prefixes = (prefix for prefix in affiliations if text.startswith(f"{prefix},"))
        affiliation = max(prefixes, key=len, default=text)
        yield affiliation
        text = text[len(affiliation) :].lstrip(", ")
    yield text


def extract_eid(text: str) -> str:
    """Return the Scopus paper ID (EID) in `text`, or ""."""
    match = _EID.search(text)
    return match[0] if match else ""


LAYOUT = Layout(
    # In a row with an extra cell, `EID` is shifted, and only `Link` has the ID.
    id=("EID", "Link"),
    parse_id=extract_eid,
    year=("Year",),
    title=("Title", "Titles", "Document title"),
    abstract=("Abstract",),
    keywords=("Author Keywords", "Index Keywords", "Indexed Keywords"),
    doi=("DOI",),
    venue=("Source title", "Abbreviated Source Title"),
)

SCOPUS_CSV = create_tabular_format(
    "scopus-csv",
    LAYOUT,
    _parse_authors,
    [
        ("Authors", "EID"),
        ("Authors", "Authors with affiliations"),
        ("Author full names", "Author(s) ID"),
        ("Authors", "Source title", "Author(s) ID"),
        ("Authors", "Source title", "Art. No."),
    ],
    allow_extra_cells=True,
)
