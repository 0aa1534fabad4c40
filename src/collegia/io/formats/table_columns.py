"""Map the columns of a user's table to record fields."""

import re
from collections.abc import Mapping
from enum import IntEnum

from collegia.io.formats.diagnostics import Diagnostics
from collegia.io.limits import UnreadableFileError
from collegia.io.tabular.rows import Header, Keys, list_column_keys, normalize_column_name

# The alternative column names of each field, in order of preference.
COLUMN_ALIASES = {
    "id": "paper id, publication id, pub id, article id, document id, doc id, record id, work id, "
    "identifier, key, citation key, bibtex key, pmid, accession number, ut, eid",
    "year": "publication year, pub year, year published, published year, year of publication, py, "
    "yr, année, année de publication, jahr, erscheinungsjahr, publikationsjahr, año, ano, anno, "
    "jaar, år, rok, yıl, год, 年, 年份, 出版年, publication date, pub date, date published, "
    "published date, date of publication, cover date, published, issued, date issued, "
    "dc.date.issued, date, date de publication, datum, fecha",
    "authors": "author full names, author(s), author names, authors names, author list, af, au, "
    "creators, byline, auteurs, auteur(s), autoren, autor(en), verfasser, autores, autori, "
    "autorzy, författare, yazarlar, авторы, 作者, 著者, 著者名, dc.contributor.author, author, "
    "author name, creator, auteur, autor, autore",
    "title": "article title, paper title, document title, item title, primary title, ti, titre, "
    "titel, título, titolo, tytuł, başlık, название, 标题, 题名, 文献标题, タイトル, dc.title, "
    "publication title",
    "abstract": "abstracts, abstract note, abstract text, ab, summary, résumé, resumen, resumo, "
    "zusammenfassung, samenvatting, аннотация, 摘要, 抄録, dc.description.abstract, description",
    "keywords": "keyword, author keywords, de, tags, manual tags, mots-clés, palabras clave, "
    "palavras-chave, parole chiave, schlagwörter, ключевые слова, 关键词, キーワード, subjects",
    "text": "full text, paper text, body, content, texte, document",
    "doi": "item doi, article doi, di, doi link, doi url",
    "venue": "journal, journal name, journal title, source title, journal/book, booktitle, "
    "conference, publication title, so, source, revue, zeitschrift, revista",
    "author_ids": "author id, author(s) id, authors ids",
    "orcids": "orcid, author orcids, orcid ids",
    "affiliations": "affiliation, author affiliations, institutions, institution",
    "file": "file name, path, file path, text file, text path, fichier",
}
COLUMN_KEYS = {
    field: list_column_keys(field, names.split(",")) for field, names in COLUMN_ALIASES.items()
}
_KNOWN_KEYS = frozenset().union(*COLUMN_KEYS.values())

REQUIRED_FIELDS = ("year", "authors")
# A table with such an author column may be in long format, with one row per author.
SINGLE_AUTHOR_KEYS = ("author", "authorname", "creator", "auteur", "autor", "autore")

# "Author 1", "Author 2", ... or "First author", "Co-authors"
_POSITIONAL_AUTHOR_KEY = re.compile(r"(?:(first|lead)|(co|other|second)|(last))?authors?(\d{0,4})")

# The column keys of each field. Only `authors` may have several.
Columns = dict[str, list[str]]


class HeaderMatch(IntEnum):
    NONE = 0
    # A title, abstract or DOI column, but only one of the `REQUIRED_FIELDS`.
    PARTIAL = 1
    COMPLETE = 2


def classify_header(keys: Keys, mapping: Mapping[str, str]) -> HeaderMatch:
    fields = find_columns(keys, mapping).keys() if len(keys) > 1 else set()
    required_count = len(fields & set(REQUIRED_FIELDS))
    if required_count == 1 and fields.isdisjoint(("title", "abstract", "doi")):
        return HeaderMatch.NONE
    return HeaderMatch(required_count)


def require_columns(
    header: Header, mapping: Mapping[str, str], diagnostics: Diagnostics
) -> Columns:
    """Like `find_columns`, but raise for a missing required field, and warn of a bad `mapping`."""
    columns = find_columns(header.keys, mapping)
    for field in REQUIRED_FIELDS:
        if field not in columns:
            raise UnreadableFileError(
                f"The table has no column {mapping.get(field, field)!r}, only "
                f"{', '.join(header.indices):.300}. Rename a column, or name it with the setting "
                f"columns.{field}."
            )
    for field, name in mapping.items():
        if normalize_column_name(name) not in header.indices:
            diagnostics.add_warning("header", f"column {name!r} (columns.{field}) is missing.")
    return columns


def find_columns(header: Keys, mapping: Mapping[str, str]) -> Columns:
    """Return the columns of each field in `header`, by `mapping` or else by `COLUMN_ALIASES`.

    >>> find_columns(["jahr", "who", "author2"], {"title": "Who"})
    {'title': ['who'], 'year': ['jahr'], 'authors': ['author2']}
    """
    columns = {
        field: [normalize_column_name(name)]
        for field, name in mapping.items()
        if normalize_column_name(name) in header
    }
    unassigned_keys = set(_KNOWN_KEYS.intersection(header)).difference(*columns.values())
    is_mapped = "authors" in columns
    for field, keys in COLUMN_KEYS.items() if unassigned_keys else ():
        if field not in columns and (key := next(filter(unassigned_keys.__contains__, keys), None)):
            columns[field] = [key]
            unassigned_keys.remove(key)
    matches = [match for key in header if (match := _POSITIONAL_AUTHOR_KEY.fullmatch(key))]
    if matches and not is_mapped and _should_join_columns(columns.get("authors"), matches):
        columns["authors"] = [match[0] for match in sorted(matches, key=_get_author_order)]
    return columns


def _should_join_columns(author_keys: list[str] | None, matches: list[re.Match[str]]) -> bool:
    """Next to an author column, "First author" is redundant, but "Co-authors" adds names."""
    return author_keys is None or (
        author_keys == ["author"] and any(match[2] or match[4] for match in matches)
    )


def _get_author_order(match: re.Match[str]) -> tuple[bool, bool, bool, int]:
    return bool(match[3]), bool(match[2]), not match[1], int(match[4] or 0)
