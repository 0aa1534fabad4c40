"""Normalization of the fields common to all formats: abstracts, years, DOIs and keywords."""

import re
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import unquote

from collegia._utils.strings import clean_markup, unescape_entities

_PLACEHOLDER = re.compile(r"\[?(no abstract( is)?( available)?|abstract|n/a|null)\.?\]?", re.I)
# "Abstract Meaning Representation" and "Abstract art" begin with a word, not a heading.
_HEADING = re.compile(
    r"(?i:abstract|summary) ?(?:[:.–—]|- ) ?|(?:ABSTRACT|SUMMARY) ?"
    r"|(?:Abstract|Summary) ?(?=[A-Z][^ ]*(?:[:,]| [^A-Z])|(?:The|An?|In|We) )"
)
# "Â©" is the UTF-8 copyright sign decoded as Latin-1.
_NOTICE = (
    r"(?:(?:Crown )?Copyright:? ?(?:Â?©|\([Cc]\)|(?=\d{4}\b))|Â?©|\([Cc]\) ?(?=(?:19|20)\d\d\b))"
)
_CLOSING_NOTICE = re.compile(_NOTICE + "|Published by Elsevier")
_NOTICE_MARKERS = ("©", "Copyright", "(C)", "(c)", "Published by Elsevier")
_SENTENCE_END = re.compile(r"[.!?。][\"'”’)\]]* ?$")
_NOTICE_YEAR = re.compile(r" ?\(?\d{4}")
# A rights holder: two capitalised words, or a sentence of capitalised and function words.
_RIGHTS_HOLDER = re.compile(
    r"[\d\s(),-]*(?:by )?(?:the )?(?:[A-Z]|authors?\b)[^\s.]*"
    r"(?: [A-Z]|(?: (?:[^\sa-z.][^\s.]*|and|of|for|the|by|on|behalf|de|et|al))*(?:\.|$))"
)
_OPENING_NOTICE = re.compile(
    _NOTICE + r"(?:.{0,200}?[Aa]ll [Rr]ights [Rr]eserved\.?|.{0,200}?\.(?= ?[A-Z][\w-]* [a-z]))"
)
_MAX_NOTICE_LENGTH = 700
# The notes that EBSCO and PsycInfo append.
_DATABASE_NOTE = re.compile(r"\[ABSTRACT FROM [A-Z]+\]|\(Psyc(?:INFO|Info) Database Record")

_YEAR = re.compile(r"(?<!\d)(1[5-9]\d\d|20\d\d)(?:[01]\d(?:[0-3]\d(?:\d{6})?)?)?(?!\d)")
_GROUPED_YEAR = re.compile(r"([12])[,.'’\s](\d{3})(?:[.,]0+)?")
_KEYWORD_SEPARATOR = re.compile(r"[;；|\n·•]")
_COMMA = re.compile(r",(?!\d)")
_DOI = re.compile(r"10\.\d{4,9}(?:\.\d+)*/\S+")


def split_list(text: str) -> list[str]:
    """Return the non-empty items of a semicolon-separated list.

    >>> split_list("M&uuml;ller, J.; Li, B.; ")
    ['Müller, J.', 'Li, B.']
    """
    return [item for item in map(str.strip, unescape_entities(text).split(";")) if item]


def clean_abstract(text: str | None) -> str:
    """Return the abstract without its markup, heading and notices, or "" for a placeholder.

    >>> clean_abstract("Abstract: We count. © 2020 Elsevier Ltd. All rights reserved.")
    'We count.'
    """
    text = strip_notices(clean_markup(text))
    heading = _HEADING.match(text)
    return text[heading.end() :].lstrip() if heading else text


def strip_notices(abstract: str) -> str:
    """Remove copyright notices and database notes from an abstract that has no markup."""
    if len(abstract) < 30 and _PLACEHOLDER.fullmatch(abstract):
        return ""
    for marker in ("[ABSTRACT FROM ", "(Psyc"):
        if marker[0] in abstract and (
            note := _DATABASE_NOTE.match(abstract, abstract.find(marker))
        ):
            abstract = abstract[: note.start()].rstrip()
    if match := _OPENING_NOTICE.match(abstract):
        abstract = abstract[match.end() :].lstrip()
    start = max(1, len(abstract) - _MAX_NOTICE_LENGTH)
    # A substring search is many times faster than the pattern, and rules out most abstracts.
    offsets = [index for marker in _NOTICE_MARKERS if (index := abstract.find(marker, start)) > 0]
    if not offsets:
        return abstract
    for notice in _CLOSING_NOTICE.finditer(abstract, max(1, min(offsets) - len("Crown "))):
        before = abstract[: notice.start()]
        if _is_closing_notice(before, notice[0], abstract[notice.end() :]):
            return before.removesuffix("(").rstrip()
    return abstract


def _is_closing_notice(before: str, marker: str, after: str) -> bool:
    """Distinguish a notice from a product's name ("MATLAB© 2019") and a list item ("(c) 2010")."""
    if before.endswith("("):
        return ")" not in after.rstrip(".)")
    is_sign = marker.endswith("©") and "Copyright" not in marker
    is_suffix = is_sign and not before.endswith(" ")
    is_list_item = marker.lower().startswith("(c)") and "(b)" in before.lower()
    continues_sentence = is_list_item or (is_suffix and re.match(" [a-z]|,", after))
    if _SENTENCE_END.search(before[-6:]) and not continues_sentence:
        return True
    if is_sign and not _NOTICE_YEAR.match(after) and before.rstrip()[-1] not in ";:":
        return False
    if not any(map(str.isalpha, after)):
        return not (is_suffix or is_list_item)
    return bool(_RIGHTS_HOLDER.match(after))


def parse_year(date: object) -> int | None:
    """Return the four-digit year from 1500 to 2099 in a date of any format, or None.

    >>> [parse_year(date) for date in (2021.0, "03/04/2021", "202110", "2021 Dec-2022 Jan", "n.d.")]
    [2021, 2021, 2021, 2021, None]
    """
    text = str(date).strip()
    if len(text) == 4 and "1500" <= text < "2100" and text.isdecimal():
        return int(text)
    if grouped := _GROUPED_YEAR.fullmatch(text):
        text = grouped[1] + grouped[2]
    match = _YEAR.search(text)
    return int(match[1]) if match else None


def clean_doi(text: str | None) -> str:
    """Return the DOI in `text` in lower case, or an empty string.

    >>> clean_doi("https://doi.org/10.1000/AB%2F1.")
    '10.1000/ab/1'
    """
    match = _DOI.search(unquote(text)) if text else None
    return match[0].rstrip(".,;").lower() if match else ""


def extract_doi_from_url(text: str) -> str:
    """Return the DOI of a doi.org URL. In any other URL, the end of the DOI is ambiguous."""
    return clean_doi(text.partition("doi.org/")[2].partition("\n")[0])


def clean_keywords(keywords: Iterable[str | None]) -> list[str]:
    """Return the distinct keywords in order, without outer punctuation and numeric codes.

    >>> clean_keywords(["Graphs;", "graphs", "2343", None, "*C++"])
    ['Graphs', 'C++']
    """
    unique_keywords: dict[str, str] = {}
    for keyword in filter(None, map(_clean_keyword, keywords)):
        unique_keywords.setdefault(keyword.casefold(), keyword)
    return list(unique_keywords.values())


@lru_cache(maxsize=1 << 15)
def _clean_keyword(keyword: str | None) -> str:
    keyword = clean_markup(keyword).rstrip(" .,;:").lstrip(" *,;:")
    return keyword if any(map(str.isalpha, keyword)) else ""


def split_keywords(text: str) -> list[str]:
    """Split a cell or line into keywords, at commas only if it has no other separator.

    >>> split_keywords("Neoplasms, Second Primary; Mice"), split_keywords("graphs, topics")
    (['Neoplasms, Second Primary', 'Mice'], ['graphs', 'topics'])
    """
    parts = _KEYWORD_SEPARATOR.split(unescape_entities(text))
    return clean_keywords(parts if len(parts) > 1 else _COMMA.split(parts[0]))
