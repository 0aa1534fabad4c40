"""Cleaning of the strings in bibliographic records: markup, ORCIDs and affiliations."""

import html
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from html.entities import html5

_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|"  # ANSI colour escape sequences.
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff"
    "\ud800-\udfff]"
)
# Typesetters put accents on a dotless i, which NFC does not compose.
_ACCENTED_DOTLESS_I = re.compile("ı(?=[\u0300-\u036f])")

_INLINE_TAG = re.compile(
    r"</?(?:\w+:)?(?:i|b|u|em|strong|sub|sup|inf|sc|scp|tt|italic|bold|underline)>"
    r"|</?mml:\w+(?: [^<>]*)?>",
    re.IGNORECASE,
)
_BLOCK_TAG = re.compile(r"</?(?:jats:[\w-]+(?: [^<>]*)?|p|br|h\d|div|span)\s?/?>", re.IGNORECASE)
# Entities may be escaped repeatedly: "&amp;nbsp;".
_ENTITY = re.compile(r"&(?:amp;)*(#?\w{2,32};)")
_ORCID = re.compile(r"(?<!\d)(000\d)[- ]?(\d{4})[- ]?(\d{4})[- ]?(\d{3}[\dXx])(?!\d)")
_CONTACT_LABEL = re.compile(r"\(?\b(?:e-?mail|electronic)(?: address(?:es)?)? ?:", re.IGNORECASE)
_CORRESPONDENCE = re.compile(
    r"\W*(?:corresponding author|to whom .{0,60} (?:addressed|sent|directed))\W*", re.IGNORECASE
)


def clean_text(text: str | None) -> str:
    """Return `text` as one line in Unicode NFC, without control characters.

    >>> clean_text(" Garc\u0131\u0301a\\n et  al. ")
    'García et al.'
    """
    if not text:
        return ""
    if not text.isprintable():
        text = " ".join(_INVISIBLE.sub("", text).split())
    elif "  " in text:
        text = " ".join(text.split())
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTED_DOTLESS_I.sub("i", text))
    return text.strip()


def clean_markup(text: str | None) -> str:
    """Apply `clean_text` after removing formatting tags and resolving HTML entities.

    >>> clean_markup("CO<inf>2</inf> &amp; <i>E. coli</i> at p < 0.05")
    'CO2 & E. coli at p < 0.05'
    """
    text = unescape_entities(text or "")
    if "<" in text:
        text = _BLOCK_TAG.sub(" ", _INLINE_TAG.sub("", text))
    return clean_text(text)


def unescape_entities(text: str) -> str:
    """Resolve HTML entities, leaving "R&D" and "&copy=1" unchanged."""
    return _ENTITY.sub(_resolve_entity, text) if "&" in text else text


def _resolve_entity(entity: re.Match[str]) -> str:
    # `unescape` alone would resolve the prefix "&not" of "&notes;".
    is_known = entity[1].startswith("#") or entity[1] in html5
    return html.unescape(f"&{entity[1]}") if is_known else f"&{entity[1]}"


def clean_orcid(text: str | None) -> str:
    """Return the ORCID in `text` in canonical form, or an empty string.

    >>> clean_orcid("https://orcid.org/000000021694233x")
    '0000-0002-1694-233X'
    """
    match = _ORCID.search(text or "")
    orcid = "-".join(match.groups()).upper() if match else ""
    # An all-zero ORCID is a placeholder, and would merge unrelated authors.
    return orcid if orcid.strip("0-") else ""


def clean_affiliations(affiliations: Iterable[str | None]) -> list[str]:
    """Return the distinct non-empty results of `clean_affiliation`, in input order.

    >>> clean_affiliations(["MIT, USA. Electronic address: a@mit.edu.", "E-mail: a@mit.edu", None])
    ['MIT, USA']
    """
    return list(dict.fromkeys(filter(None, map(clean_affiliation, affiliations))))


@lru_cache(maxsize=1 << 12)
def clean_affiliation(text: str | None) -> str:
    """Return `text` without e-mail addresses and correspondence notes."""
    text = clean_text(text)
    if "@" in text:
        text = " ".join(word for word in _CONTACT_LABEL.sub(" ", text).split() if "@" not in word)
    if note := _CORRESPONDENCE.match(text):
        text = text[note.end() :]
    return text.strip(" .,;")
