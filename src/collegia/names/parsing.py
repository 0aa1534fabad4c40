"""Parsing of a personal name into family name, given names and suffix.

Parsing removes footnotes and identifiers, rejects groups and placeholders, strips titles, degrees
and the suffix, and finally locates the family name: before the comma if there is one, and
otherwise by capitalization, initials and particles.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from collegia._utils.strings import clean_affiliations, clean_markup, clean_orcid, clean_text
from collegia.names import tokens
from collegia.names.author import Author
from collegia.names.tokens import PARTICLES, SUFFIXES, is_initials, is_pinyin

type Words = list[str]

# A longer string is a sentence or an affiliation.
MAX_NAME_LENGTH = 200

_PUNCTUATION_TABLE = str.maketrans("‐‑–，", "---,", "*†‡§¶⁎∗¹²³⁴⁵⁶⁷⁸⁹⁰")
_FOOTNOTE = re.compile(r"(?:(?:Present|Current|Permanent) address|Corresponding author|E-?mail:).*")
_BRACKETED_TEXT = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_EMAIL_ADDRESS = re.compile(r"[^\s,]+@[^\s,]+")
_LIFE_DATES = re.compile(r"(?<=[ ,])(?:[bd]\. ?\d{4}|1\d{3}\?? ?- ?(?:\d{4})?)\??\.?$")
_SCOPUS_ID = re.compile(r"\((\d{10,11})\)$")
_DBLP_ID = re.compile(r"(.+[ ,].+) 0\d{3}")
_UNSPACED_INITIALS = re.compile(r"(?<![^ ])((?:[A-Z]\.-?)+)(?!Sc\b|Phil\b)(?=[^\W\d]\w+(?![\w.@]))")
# Web of Science truncates old names to eight letters: ZOLLINGE.RM
_TRUNCATED_NAME = re.compile(r"([A-Z][A-Z'-]{2,})\.([A-Z]{1,3})")
# "Ball_A", "van_Dam_A_J", "Roach_M III"
_UNDERSCORED_NAME = re.compile(
    r"([^,]+?)_((?:[A-Z]\.?_)*[^\s,_]+(?:(?:_|,? )(?:[JS]r\.?|III?|IV))?)"
)
_SPACED_HYPHEN = re.compile(r" ?- ?")
_TOKEN = re.compile(r"\w+")
# Null values that a database has serialized as part of a name.
_NULL_VALUE = re.compile(r"\b(?:null|undefined)\b")

# The fast path: "Ball, Ann M." or "Ann M. Ball", without any of `_SPECIAL_WORDS`.
_WORD = r"[^\W\d_]+(?:-[^\W\d_]+)?"
_GIVEN = rf"{_WORD}(?: {_WORD})?(?: [A-Z]\.)*|[A-Z]\.(?:[ -]?[A-Z]\.)*"
_INVERTED_ORDER = re.compile(rf"({_WORD}), ({_GIVEN})")
_DIRECT_ORDER = re.compile(r"([A-Z][a-z]+(?: [A-Z]\.)?|[A-Z]\.) ([A-Z][a-z]+)")
_SPECIAL_WORDS = frozenset().union(
    map(str.lower, SUFFIXES),
    tokens.TITLES | tokens.AMBIGUOUS_TITLES | tokens.DEGREES | tokens.AMBIGUOUS_DEGREES,
    tokens.GROUP_WORDS | tokens.AMBIGUOUS_GROUP_WORDS | PARTICLES,
    ("anonymous", "anonym", "anonyme", "unknown", "undefined", "null", "no", "not", "et"),
)


class _ParsedName(NamedTuple):
    family: str
    given: str
    suffix: str = ""
    undivided: bool = False
    id: str = ""
    verbatim: str = ""


def parse_name(
    text: str | None,
    *,
    family_first: bool = False,
    id: str = "",
    orcid: str | None = "",
    affiliations: Iterable[str | None] = (),
) -> Author | None:
    """Parse one personal name.

    Parameters
    ----------
    text : str or None
        The name, in any common order, with or without titles and degrees.
    family_first : bool
        Whether the source always writes the family name first.
    id, orcid, affiliations
        Cleaned and stored in the result. `id` overrides a Scopus or DBLP number in `text`.

    Returns
    -------
    Author or None
        None if `text` is empty, a placeholder or the name of a group.

    Examples
    --------
    >>> for text in "Ball, Jr., Ann", "Prof. Dr. Aad van der Vaart", "Smith AB", "LeCun_Y":
    ...     author = parse_name(text)
    ...     print(author.family, author.given, author.suffix, sep="|")
    Ball|Ann|Jr.
    van der Vaart|Aad|
    Smith|AB|
    LeCun|Y|
    >>> parse_name("The PLUM Research Group"), parse_name("[Anonymous]")
    (None, None)
    """
    return _build_author(_parse_text(text or "", family_first), id, orcid, affiliations)


def make_author(
    family: str | None,
    given: str | None = "",
    suffix: str | None = "",
    *,
    id: str = "",
    orcid: str | None = "",
    affiliations: Iterable[str | None] = (),
) -> Author | None:
    """Build an author from separate name fields. A single non-empty field is parsed as a name.

    >>> make_author("Hudson Jr.", "Dr. Ann").given, make_author("Ann Hudson").family
    ('Ann', 'Hudson')
    """
    family, given, suffix = clean_text(family), clean_text(given), clean_text(suffix)
    if family and given:
        name = _parse_text(f"{family}, {given.replace(',', ' ')}", True)
    else:
        name = _parse_text(family or given, False)
    author = _build_author(name, id, orcid, affiliations)
    if author and family and given:
        author.verbatim = ""
    if author and suffix:
        author.suffix = SUFFIXES.get(suffix.strip(" ,."), author.suffix)
    return author


def collect_authors(entries: Iterable[Author | None]) -> list[Author]:
    """Return the `entries` that are not None, setting `places_skipped` on each."""
    authors: list[Author] = []
    for position, author in enumerate(entries):
        if author:
            author.places_skipped = position - len(authors)
            authors.append(author)
    return authors


def is_group(text: str) -> bool:
    """Return whether `text` is the name of a group or an institution.

    >>> is_group("National Research Council"), is_group("Council, Sarah"), is_group("Group T.M.")
    (True, False, False)
    """
    words = _TOKEN.findall(text.lower())
    if tokens.GROUP_WORDS.isdisjoint(words):
        return len(words) > 2 and sum(word in tokens.AMBIGUOUS_GROUP_WORDS for word in words) > 1
    full_word_count = sum(len(word) > 1 for word in words)
    return full_word_count == len(words) or full_word_count > 2


def _build_author(
    name: _ParsedName | None, id: str, orcid: str | None, affiliations: Iterable[str | None]
) -> Author | None:
    if name is None:
        return None
    return Author(
        name.family,
        name.given,
        name.suffix,
        id or name.id,
        clean_orcid(orcid) if orcid else "",
        clean_affiliations(affiliations) if affiliations else [],
        name.verbatim,
        name.undivided,
    )


@lru_cache(maxsize=1 << 17)
def _parse_text(text: str, family_first: bool) -> _ParsedName | None:
    verbatim = clean_markup(text)
    inverted = _INVERTED_ORDER.fullmatch(verbatim)
    match = inverted or (not family_first and _DIRECT_ORDER.fullmatch(verbatim))
    if match and _SPECIAL_WORDS.isdisjoint(verbatim.lower().replace(",", "").split()):
        if inverted:
            return _ParsedName(match[1], match[2], "", False, "", verbatim)
        return _ParsedName(match[2], match[1], "", True, "", verbatim)
    text = _FOOTNOTE.sub("", _NULL_VALUE.sub("", verbatim).translate(_PUNCTUATION_TABLE))
    if len(text) > MAX_NAME_LENGTH or tokens.PLACEHOLDER.fullmatch(text):
        return None
    if "@" in text:
        text = _EMAIL_ADDRESS.sub("", text).strip(" ,") or text
    text, id = _extract_database_id(text)
    text = _LIFE_DATES.sub("", _BRACKETED_TEXT.sub(" ", text).strip() or text.strip("[]()"))
    if is_group(text) or tokens.PLACEHOLDER.fullmatch(text):
        return None
    name = _parse_encoded_name(text) or _parse_free_form_name(text, family_first)
    return name and _ParsedName(*name[:4], id, verbatim)


def _extract_database_id(text: str) -> tuple[str, str]:
    """Split `text` into the name and the number that Scopus or DBLP appends to it."""
    if match := _SCOPUS_ID.search(text):
        return text[: match.start()], f"scopus:{match[1]}"
    if match := _DBLP_ID.fullmatch(text):
        return match[1], f"dblp:{text}"
    return text, ""


def _parse_encoded_name(text: str) -> _ParsedName | None:
    if match := _TRUNCATED_NAME.fullmatch(text):
        return _ParsedName(match[1], match[2])
    if not (match := _UNDERSCORED_NAME.fullmatch(text)):
        return None
    name = _parse_free_form_name(f"{match[1]}, {match[2]}".replace("_", " "), True)
    return name and name._replace(undivided=not all(map(is_initials, name.given.split())))


def _parse_free_form_name(text: str, family_first: bool) -> _ParsedName | None:
    text = _UNSPACED_INITIALS.sub(r"\1 ", _SPACED_HYPHEN.sub("-", text).strip("- "))
    parts, suffix = _strip_affixes([part.split() for part in text.split(",")], family_first)
    if not parts:
        return None
    # The parts after a repeated name are degrees, which are too varied to list.
    if len(parts) == 1 or _remove_repetition(parts[0]) != parts[0]:
        family, given, undivided = _split_family_name(parts[0], family_first)
    else:
        family, given = _move_particles(parts[0], [word for part in parts[1:] for word in part])
        undivided = False
    return _ParsedName(_join_words(family), _join_words(given), suffix, undivided)


def _join_words(words: Words) -> str:
    """Join `words`, dropping a final full stop that follows an unabbreviated word."""
    return re.sub(r"(?<=[^\W\d_]{4})\.$", "", " ".join(words))


def _strip_affixes(parts: list[Words], family_first: bool) -> tuple[list[Words], str]:
    """Return the comma-separated `parts` without titles, degrees and suffix, and the suffix."""
    name_parts: list[Words] = []
    suffix = ""
    for next_index, part in enumerate(parts, 1):
        words: Words = []
        is_family_name = not name_parts and len(part) == 1
        for word in part if is_family_name else _strip_titles(part):
            preceding = [*name_parts, words]
            if _is_suffix(word, preceding, family_first, any(parts[next_index:])):
                suffix = SUFFIXES[word.rstrip(".")]
            elif not _is_degree(word, preceding, family_first):
                words.append(word)
            elif sum(map(len, preceding)) > 1:
                return list(filter(None, preceding)), suffix
        if words:
            name_parts.append(words)
    return name_parts, suffix


def _strip_titles(words: Words) -> Words:
    for start, word in enumerate(words):
        key = word.lower().rstrip(".")
        # "DR Smith" and "MS Jones" start with initials, and "Sir J." with a family name.
        may_be_initials = word.isupper() and len(word) <= 3 and word[-1] != "."
        is_title = key in tokens.TITLES and not may_be_initials
        if key in tokens.AMBIGUOUS_TITLES:
            is_title = not all(map(is_initials, words[start + 1 :])) and len(words) > start + 2
        if not (is_title or (start and word.endswith(".") and key in tokens.TITLE_QUALIFIERS)):
            return words[start:]
    return []


def _is_suffix(word: str, preceding: list[Words], family_first: bool, has_next_part: bool) -> bool:
    key = word.rstrip(".")
    # These may be initials, unless the given names follow in a later part.
    if key in ("JR", "SR", "II", "IV") and not (has_next_part and any(preceding)):
        return _has_given_name(preceding, family_first, likely_affix=word in ("JR.", "SR.", "II"))
    return key in SUFFIXES


def _is_degree(word: str, preceding: list[Words], family_first: bool) -> bool:
    key = word.lower().replace(".", "")
    if key in tokens.DEGREES and (len(key) > 3 or not word.isupper()):
        return any(preceding)
    if (key not in tokens.DEGREES and key not in tokens.AMBIGUOUS_DEGREES) or word[1:].islower():
        return False
    if word in ("MA", "BA", "DO") and preceding[-1]:
        return False
    # After a family name and a comma these are further initials: "Silva, Ana M.D."
    if len(preceding) == 2 and preceding[-1] and ("." in word or family_first):
        return False
    return _has_given_name(preceding, family_first, likely_affix=word == "MD" or len(key) > 2)


def _has_given_name(parts: list[Words], family_first: bool, likely_affix: bool) -> bool:
    """Return whether `parts` is a complete name, so that the next word is not its initials."""
    first_part, *other_parts = parts
    if any(other_parts):
        return True
    if len([word for word in first_part if word.lower() not in PARTICLES]) < 2:
        return False
    if any(map(is_initials, first_part)):
        return True
    return not family_first and (likely_affix or not other_parts)


def _split_family_name(words: Words, family_first: bool) -> tuple[Words, Words, bool]:
    """Split a name without a comma into (family name, given names, whether that is heuristic).

    >>> _split_family_name("E. do Couto e Silva".split(), False)
    (['do', 'Couto', 'e', 'Silva'], ['E.'], True)
    >>> _split_family_name("VAN BEVER Willem F.".split(), False)
    (['VAN', 'BEVER'], ['Willem', 'F.'], True)
    """
    if len(words) == 1:
        return words, [], True
    if not family_first and (end := _find_uppercase_family_end(words)):
        return words[:end], words[end:], True
    if end := _find_trailing_initials(words, family_first):
        return words[:end], words[end:], not family_first
    if family_first or _has_final_patronymic(words):
        end = next((n for n, word in enumerate(words, 1) if word.lower() not in PARTICLES), 1)
        return words[:end], words[end:], True
    words = _remove_repetition(words)
    start = _find_family_start(words)
    return words[start:], words[:start], True


def _move_particles(family: Words, given: Words) -> tuple[Words, Words]:
    """Move the trailing particles of `given` to the start of `family`: "Berg, Jan van der"."""
    end = len(given)
    while end > 1 and given[end - 1] in PARTICLES and not given[0].islower():
        end -= 1
    return given[end:] + family, given[:end]


def _has_final_patronymic(words: Words) -> bool:
    """The family name is first in "Петров Иван Ильич", and last in "Иван Ильич Якубович"."""
    is_patronymic = [word.lower().endswith(tokens.PATRONYMIC_ENDINGS) for word in words[1:]]
    return is_patronymic == [False, True] and not any(map(is_initials, words))


def _is_uppercase_family(word: str, adjacent_word: str) -> bool:
    """Upper case marks the family name in "SACHS Howard" and "Lianzhong LI", not in "Smith MA"."""
    if not word.isupper() or any(map(str.isdigit, word)):
        return False
    return not is_initials(word) or (is_pinyin(word) and is_pinyin(adjacent_word))


def _find_uppercase_family_end(words: Words) -> int:
    """Return the index after a leading upper-case family name, or 0 if there is none."""
    end = next((index for index, word in enumerate(words) if not word.isupper()), 0)
    if not end or is_initials(words[end]):
        return 0
    # "PAULINE McGUIRK" counts as entirely upper case.
    if sum(map(str.isupper, words[end])) > len(words[end]) / 2:
        return 0
    return end if _is_uppercase_family(words[end - 1], words[end]) else 0


def _find_trailing_initials(words: Words, family_first: bool) -> int:
    """Return the index of the initials that follow the family name, or 0 if there are none."""
    start = len(words)
    while start > 1 and is_initials(words[start - 1]):
        start -= 1
    if family_first:
        if start == len(words) and words[-1].isupper() and len(words[-1]) <= 5:
            start -= 1
    # Two or three capitals may be a leading family name, but "W" and "W.U." may not.
    elif _is_uppercase_family(words[-1], words[-2]) or (
        is_initials(words[0]) and (len(words[0]) == 1 or not words[0].isalpha())
    ):
        return 0
    return start if start < len(words) else 0


def _remove_repetition(words: Words) -> Words:
    """Keep the longer copy of a name that is printed twice: "Arthur Cayley A. Cayley"."""
    for end in range(2, len(words) - 1):
        if words[end - 1] == words[-1] and words[end][0] == words[0][0]:
            return max(words[:end], words[end:], key=lambda copy: len("".join(copy)))
    return words


def _find_family_start(words: Words) -> int:
    start = len(words) - 1
    if start > 1 and words[start].lower() in tokens.FAMILY_ENDINGS:
        start -= 1
    while start > 0:
        if words[start - 1] in tokens.FAMILY_CONNECTORS and start > 2:
            start -= 2
        elif _is_particle(words, start - 1):
            start -= 1
        else:
            break
    return start


def _is_particle(words: Words, index: int) -> bool:
    word = words[index]
    if word in PARTICLES:
        return index > 0 or not words[-1].islower()
    if index == 0 or word.lower().rstrip(".") not in tokens.CAPITALISED_PARTICLES:
        return False
    return not all(map(is_pinyin, words))
