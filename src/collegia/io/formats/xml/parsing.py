"""Parse XML without loading a DTD or any other file, keeping the tree before a fatal error."""

import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from html.entities import html5
from typing import Any, NamedTuple

from lxml import etree

from collegia.io.formats.xml.paths import Element
from collegia.io.limits import UnreadableFileError

# Without `huge_tree`, libxml2 limits nesting depth, text length and entity expansion.
# Never set `collect_ids=False`: it makes libxml2 load the DTD regardless of `load_dtd`.
_PARSER_OPTIONS: dict[str, Any] = {
    "resolve_entities": "internal",
    "load_dtd": False,
    "no_network": True,
    "huge_tree": False,
    "remove_comments": True,
    "remove_pis": True,
}
_STRICT_PARSER = etree.XMLParser(**_PARSER_OPTIONS)

# Keyed by a substring of libxml2's error message.
_LIMIT_MESSAGES = {
    "depth": "Its elements are nested more than 256 deep, the limit for XML.",
    "amplification": "Its entities expand to more than 5 times its size, the limit for XML.",
    "entity reference loop": "Its entities refer to themselves, and would expand without end.",
    "too long": "It holds a text or a name longer than the limit for XML (10 MB; 50 kB).",
    "buffer size": "It holds a value longer than 10 MB, the limit for XML.",
}
# A CDATA section (group 1), an unescaped ampersand (group 2), or an illegal control character.
_REPAIRABLE = re.compile(
    rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|(&)(?!#?[\w.-]{1,41};)"
    rb"|[\x01-\x08\x0b\x0c\x0e-\x1f]|&#(?:x0*(?:[0-8bcef]|1[0-9a-f])|0*(?:[0-8]|1[124-9]|2\d|3[01]));",
    re.DOTALL | re.IGNORECASE,
)

# ISO 8879 names each Greek letter with one of these prefixes, in alphabetical order, and `gr`.
_GREEK_PREFIXES = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh"
_GREEK_LETTERS = {name: chr(code) for code, name in enumerate(_GREEK_PREFIXES.split(), ord("α"))}
_ISO_ENTITIES = {
    **{f"{prefix}gr": letter for prefix, letter in _GREEK_LETTERS.items()},
    **{f"{prefix.upper()}gr": letter.upper() for prefix, letter in _GREEK_LETTERS.items()},
    "thetas": "θ",
    "phis": "φ",
}
# Publishers name other accented letters by analogy with HTML's `eacute`.
_COMBINING_ACCENTS = {
    "grave": "\u0300", "acute": "\u0301", "circ": "\u0302", "tilde": "\u0303", "macr": "\u0304",
    "breve": "\u0306", "dot": "\u0307", "uml": "\u0308", "ring": "\u030a", "dblac": "\u030b",
    "caron": "\u030c", "cedil": "\u0327", "ogon": "\u0328",
}  # fmt: skip

_NAMED_ENTITY = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)([A-Za-z][\w.-]{0,40});")
_CDATA_OR_ENTITY = re.compile(rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|" + _NAMED_ENTITY.pattern, re.DOTALL)
_ENTITY_DECLARATION = re.compile(rb"<!ENTITY\s+([\w.-]+)\s+[\"']")


class ParseResult(NamedTuple):
    root: Element | None
    error: UnreadableFileError | None = None
    # The elements that were still open at the error.
    unclosed: frozenset[Element] = frozenset()


def parse_xml(document: bytes) -> ParseResult:
    """Parse `document`, repairing bare ampersands and control characters if strict mode fails."""
    document = _resolve_entities(document)
    try:
        return ParseResult(etree.fromstring(document, _STRICT_PARSER))
    except etree.XMLSyntaxError:
        repaired = _REPAIRABLE.sub(
            lambda match: match[1] or (b"&amp;" if match[2] else b" "), document
        )
        return _parse_leniently(repaired)


def _parse_leniently(document: bytes) -> ParseResult:
    """Ignore non-fatal errors, such as an undeclared namespace prefix."""
    parser = etree.XMLParser(recover=True, **_PARSER_OPTIONS)
    root = None
    with suppress(etree.XMLSyntaxError):
        root = etree.fromstring(document, parser)
    fatal_errors = parser.error_log.filter_from_fatals()
    if not fatal_errors:
        return ParseResult(root)
    message, line = fatal_errors[0].message.strip(), fatal_errors[0].line
    for substring, limit_message in _LIMIT_MESSAGES.items():
        if substring in message.lower():
            return ParseResult(None, UnreadableFileError(limit_message, line))
    remedy = (
        "Save it as UTF-8." if "encoding" in message else "Correct the file, or export it again."
    )
    error = UnreadableFileError(f"Invalid XML ({message:.200}). {remedy}", line)
    return _parse_until_error(document, error)


def _parse_until_error(document: bytes, error: UnreadableFileError) -> ParseResult:
    """Stop at the first fatal error, after which recovery may assign elements a wrong parent."""
    parser = etree.XMLPullParser(["start", "end"], **_PARSER_OPTIONS)
    with suppress(etree.XMLSyntaxError):
        parser.feed(document)
    root, unclosed = None, []
    for event, element in parser.read_events():
        root = element if root is None else root
        if event == "start":
            unclosed.append(element)
        else:
            unclosed.pop()
    return ParseResult(root, error, frozenset(unclosed))


def _resolve_entities(document: bytes) -> bytes:
    """Replace named entities with numeric character references.

    Entities that `document` declares are left to the parser, which limits their expansion.

    >>> _resolve_entities(b"&eacute;&rgr;&Dmacr;&amp;<![CDATA[&eacute;]]>")
    b'&#233;&#961;&#68;&#772;&amp;<![CDATA[&eacute;]]>'
    """
    if not _NAMED_ENTITY.search(document):
        return document
    # The name is None for a CDATA section.
    preserved_names = {None, *_ENTITY_DECLARATION.findall(document)}
    pattern = _CDATA_OR_ENTITY if b"<![CDATA[" in document else _NAMED_ENTITY
    return pattern.sub(
        lambda match: match[0] if match[1] in preserved_names else _encode_entity(match[1]),
        document,
    )


@lru_cache(maxsize=4096)
def _encode_entity(name: bytes) -> bytes:
    return b"".join(b"&#%d;" % ord(character) for character in _decode_entity(name.decode()))


def _decode_entity(name: str) -> str:
    """Return the entity's text, or a space if it is unknown (usually a symbol or an image)."""
    # `b.alpha` is a bold alpha.
    name = name.removeprefix("b.")
    if text := html5.get(f"{name};") or _ISO_ENTITIES.get(name):
        return text
    if accent := _COMBINING_ACCENTS.get(name[1:]):
        return unicodedata.normalize("NFC", name[0] + accent)
    return " "
