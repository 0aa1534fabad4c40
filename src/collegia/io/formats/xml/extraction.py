"""Extract a record, with its authors and text, from an XML entry by the paths of its dialect."""

import re
from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from lxml import etree

from collegia._utils.strings import clean_affiliations, clean_markup
from collegia.io.fields import clean_abstract, clean_doi, clean_keywords, parse_year
from collegia.io.formats.xml.dialect import Dialect
from collegia.io.formats.xml.paths import Element, Matches, Paths, get_local_name
from collegia.io.records import Record
from collegia.names.author import Author
from collegia.names.parsing import collect_authors, make_author, parse_name


def _split_tags(tags: str) -> frozenset[str]:
    return frozenset(tags.split())


# These elements may occur within a word. Any other element is a word boundary.
_INLINE_TAGS = _split_tags(
    "i it italic b bo bold bi boit u ul underline un em emph Emphasis hi span strong tt monospace "
    "sub sup inf super Subscript Superscript sc scp small-caps smallCaps roman rm upright fc fi fr "
    "sans-serif sansserif styled-content overline ovl a ac glyph inline-eqn inline-formula f "
    "math mrow mi mn mo mtext mstyle msub msup msubsup mover munder semantics"
)
# Footnotes, citation markers, identifiers and alternative encodings of formulas.
_ANNOTATION_TAGS = _split_tags(
    "fn fnr fnoteref footnote Footnote note noteGroup xref cross-ref cross-refs link label Label "
    "bibr bibrinl cite citref CitationRef annotation annotation-xml tex-math EquationSource "
    "email e-address object-id institution-id OrgID idno target oid coid"
)
_OMITTED_FROM_NAMES = _ANNOTATION_TAGS | _split_tags("sup super Superscript degrees roleName")
_OMITTED_FROM_ABSTRACTS = _ANNOTATION_TAGS | _split_tags(
    "title section-title head heading Heading sectitle CopyrightInformation"
)
_OMITTED_FROM_BODIES = _ANNOTATION_TAGS | _split_tags(
    "ref-list listBibl biblist bibliography Bibliography table table-wrap tabular Table tgroup "
    "disp-formula display-eqn displayedItem Equation equation formula fd"
)

_ELEMENT_BOUNDARY = "\x1f"
# `\s` also matches `_ELEMENT_BOUNDARY`.
_SEPARATORS = re.compile(r"[\s,;]+")
# Role names, and the relator codes of MARC and HAL.
_AUTHOR_ROLE = re.compile(
    r"(?!.*non-byline).{0,20}?\b(?:aut|co_?\w*author|corresp|creator|verfasser|(?:cre|crp|dis)\b)",
    re.IGNORECASE | re.DOTALL,
)
_ID_REFERENCE = re.compile(r"[^\s,;#]+")


class _Contributor(NamedTuple):
    has_author_role: bool
    # None for a group.
    author: Author | None
    affiliation_ids: list[str]


# Contributors recur across papers, and serializing one takes a tenth of the time of parsing it.
# The key is the serialized element; `lru_cache` would also hash the element and retain its tree.
_CONTRIBUTOR_CACHE: dict[tuple[Dialect, str], _Contributor] = {}
_MAX_CACHED_CONTRIBUTORS = 50_000


def extract_record(entry: Element, dialect: Dialect, ancestor_matches: Iterable[Matches]) -> Record:
    """Return the record of one entry.

    Parameters
    ----------
    entry : Element
        An element named in `dialect.entries`.
    dialect : Dialect
    ancestor_matches : iterable of Matches
        The matches of `dialect.ancestors` for each ancestor of `entry`, outermost first. It is
        not consumed if the dialect has no such paths.

    Returns
    -------
    Record
    """
    paths = dialect.paper
    matches = paths.match_element(entry)
    parse_first = paths.parse_first
    id = parse_first(matches, "id", _extract_line)
    title = parse_first(matches, "title", _extract_line) or ""
    if prefix := parse_first(matches, "title_prefix", _extract_line):
        title = prefix + " " * prefix[-1].isalpha() + title
    affiliations = paths.get_all(matches, "affiliations")
    author_lists = (
        _extract_authors(contributors, affiliations, dialect)
        for contributors in paths.get_by_path(matches, "authors")
    )
    record = Record(
        id=dialect.id_prefix + id if id else "",
        year=parse_first(matches, "year", _extract_year),
        title=title,
        abstract=parse_first(matches, "abstract", _extract_abstract) or "",
        keywords=clean_keywords(map(_extract_text, paths.get_best(matches, "keywords"))),
        text=parse_first(matches, "text", _extract_body) or "",
        doi=parse_first(matches, "doi", _extract_doi) or "",
        venue=parse_first(matches, "venue", _extract_line) or "",
        authors=next(filter(None, author_lists), []),
        format=dialect.name,
    )
    if dialect.ancestors:
        parse_first = dialect.ancestors.parse_first
        for matches in ancestor_matches:
            record.year = parse_first(matches, "year", _extract_year) or record.year
            record.doi = parse_first(matches, "doi", _extract_doi) or record.doi
            record.venue = parse_first(matches, "venue", _extract_line) or record.venue
    return record


def _extract_authors(
    contributors: list[Element], affiliations: list[Element], dialect: Dialect
) -> list[Author]:
    index = _AffiliationIndex(affiliations, dialect) if affiliations else None
    authors = []
    for element in contributors:
        has_author_role, author, affiliation_ids = _extract_contributor(element, dialect)
        if author and index:
            explicit = clean_affiliations(author.affiliations + index.resolve_ids(affiliation_ids))
            author = replace(author, affiliations=explicit or index.get_default(element))
        if has_author_role:
            authors.append(author)
    # Cached authors are shared between papers, and `collect_authors` mutates those after a group.
    return collect_authors(authors if all(authors) else map(copy, authors))


def _extract_contributor(element: Element, dialect: Dialect) -> _Contributor:
    key = (dialect, etree.tostring(element, encoding=str, with_tail=False))
    contributor = _CONTRIBUTOR_CACHE.get(key)
    if contributor is None:
        if len(_CONTRIBUTOR_CACHE) == _MAX_CACHED_CONTRIBUTORS:
            _CONTRIBUTOR_CACHE.clear()
        paths = dialect.person
        matches = paths.match_element(element)
        roles = paths.get_best(matches, "role")
        contributor = _CONTRIBUTOR_CACHE[key] = _Contributor(
            not roles or any(map(_AUTHOR_ROLE.match, map(_extract_text, roles))),
            _extract_author(matches, paths),
            _ID_REFERENCE.findall(" ".join(paths.get_all(matches, "references"))),
        )
    return contributor


def _extract_author(matches: Matches, paths: Paths) -> Author | None:
    get_best = paths.get_best
    if get_best(matches, "group"):
        return None
    affiliations = list(map(_extract_affiliation, get_best(matches, "affiliations")))
    orcid = paths.parse_first(matches, "orcid", _extract_text)
    family = " ".join(map(_extract_name, get_best(matches, "family")))
    given = " ".join(map(_extract_name, get_best(matches, "given")))
    if not family.strip() and (full_names := get_best(matches, "whole")):
        return parse_name(_extract_name(full_names[0]), orcid=orcid, affiliations=affiliations)
    if particles := get_best(matches, "particle"):
        family = " ".join([*map(_extract_name, particles), family])
    suffix = paths.parse_first(matches, "suffix", _extract_name)
    return make_author(family, given, suffix, orcid=orcid, affiliations=affiliations)


class _AffiliationIndex:
    """The affiliations that an entry lists separately from its authors, by ID and by parent."""

    def __init__(self, affiliations: list[Element], dialect: Dialect) -> None:
        paths = dialect.affiliation
        self._by_id: dict[str, str] = {}
        self._by_parent: dict[Element | None, list[str]] = {}
        for element in affiliations:
            matches = paths.match_element(element)
            text = paths.parse_first(matches, "text", _extract_affiliation) or ""
            self._by_id.update(dict.fromkeys(paths.get_all(matches, "id"), text))
            self._by_parent.setdefault(element.getparent(), []).append(text)
        self._paper_default = [text] if len(affiliations) == 1 else []

    def resolve_ids(self, ids: list[str]) -> list[str]:
        return [self._by_id[id] for id in ids if id in self._by_id]

    def get_default(self, author: Element) -> list[str]:
        """Return the only affiliation of the author's parent element, or else of the paper."""
        siblings = self._by_parent.get(author.getparent(), [])
        return clean_affiliations(siblings if len(siblings) == 1 else self._paper_default)


def _extract_line(item: Element | str) -> str:
    return clean_markup(_extract_text(item))


def _extract_year(item: Element | str) -> int | None:
    return parse_year(_extract_text(item))


def _extract_doi(item: Element | str) -> str:
    return clean_doi(_extract_text(item))


def _extract_abstract(element: Element) -> str:
    return clean_abstract(_extract_text(element, _OMITTED_FROM_ABSTRACTS))


def _extract_body(element: Element) -> str:
    return _extract_text(element, _OMITTED_FROM_BODIES, "\n").strip()


def _extract_name(item: Element | str) -> str:
    return _extract_text(item, _OMITTED_FROM_NAMES)


def _extract_affiliation(element: Element) -> str:
    """Return the text of `element`, with commas between its child elements.

    >>> xml = "<aff><sup>1</sup><org>MIT</org>, <c>Boston</c><c>USA</c></aff>"
    >>> _extract_affiliation(etree.XML(xml))
    'MIT, Boston, USA'
    """
    text = _extract_text(element, _OMITTED_FROM_NAMES, _ELEMENT_BOUNDARY)
    if _ELEMENT_BOUNDARY not in text:
        return text
    text = _SEPARATORS.sub(lambda match: ", " if _ELEMENT_BOUNDARY in match[0] else match[0], text)
    return text.strip(", ")


def _extract_text(
    item: Element | str, omitted_tags: frozenset[str] = _ANNOTATION_TAGS, separator: str = " "
) -> str:
    """Return the text of `item` outside `omitted_tags`, with `separator` around block elements."""
    if isinstance(item, str):
        return item
    if not len(item):
        return item.text or ""
    fragments: list[str] = []
    _collect_text(item, omitted_tags, separator, fragments)
    return "".join(fragments)


def _collect_text(
    element: Element, omitted_tags: frozenset[str], separator: str, fragments: list[str]
) -> None:
    if text := element.text:
        fragments.append(text)
    for child in element:
        name = get_local_name(child.tag)
        if name in omitted_tags:
            pass
        elif name in _INLINE_TAGS:
            _collect_text(child, omitted_tags, separator, fragments)
        else:
            fragments.append(separator)
            _collect_text(child, omitted_tags, separator, fragments)
            fragments.append(separator)
        if tail := child.tail:
            fragments.append(tail)
