"""Splitting of a free-form author list, stored in one table cell, into names.

A semicolon always separates two names. A comma may separate two names, or a family name from its
given names. If a cell is ambiguous, the convention of the other cells in its column decides.
"""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property

from collegia._utils.strings import unescape_entities
from collegia.names.parsing import is_group
from collegia.names.tokens import DEGREES, PARTICLES, SUFFIXES, is_initials

_ET_AL = re.compile(
    r"(?:[,;&\s]|^)(?:et\.? ?al\.?|and others|u\. ?a\.)\s*$|(?:\.\.\.|…)$", re.IGNORECASE
)
_UNAMBIGUOUS_SEPARATOR = re.compile(r"[;；、]|\|\|?")
_CONJUNCTION = re.compile(r"(?:^|\s)(?:and|AND|&|&amp;|und|et|[/·•])\s")
_PARENTHESIZED_LIST = re.compile(r"\((?=[^()]*[,;])[^()]*\)")
_CJK_NAME = re.compile("[\\u3040-\\u9fff\\uac00-\\ud7a3]{2,5}")
_SINGLE_INVERTED_NAME = re.compile(r"[A-Za-zÀ-ž]+, [A-Za-zÀ-ž]+(?: [A-Z]\.?)?")
_SPECIAL_CHARACTER = re.compile(r"[\[(&|；、/·•…]")
_SPECIAL_WORDS = frozenset({"and", "und", "et", "et.", "et.al.", "u.a.", "u.", "..."})


class AmbiguousAuthorListError(ValueError):
    """The boundaries between the names of an author list cannot be determined."""


class ColumnConvention:
    """The format of a column's author lists, inferred by a majority vote of its cells.

    `get_cells` is called only if an ambiguous cell is encountered.

    >>> convention = ColumnConvention(lambda: ["Ann Ball, Bo Li, Cy Young"])
    >>> convention.commas_separate_names, convention.initials_last
    (True, False)
    """

    def __init__(self, get_cells: Callable[[], Iterable[str]] = tuple) -> None:
        self._get_cells = get_cells

    @cached_property
    def commas_separate_names(self) -> bool | None:
        """Whether "Ann Ball, Bo Li" is two people. None if every cell is ambiguous."""
        votes = self._votes
        if not (votes["list"] or votes["inverted"] or votes["single"]):
            return None
        return votes["list"] > votes["inverted"] or not votes["inverted"]

    @cached_property
    def initials_last(self) -> bool:
        """Whether the format is "Smith AB", so that "Smith JAM" and "Wang LI" end in initials."""
        return self._votes["initials last"] > self._votes["word last"]

    def is_family_first(self, name: str) -> bool:
        """Return whether the upper-case last word of `name` is initials in this column."""
        may_end_in_initials = "," not in name and " " in name and name.split()[-1].isupper()
        return may_end_in_initials and self.initials_last

    @cached_property
    def _votes(self) -> Counter[str]:
        votes: Counter[str] = Counter()
        for cell in self._get_cells():
            if " " in cell:
                word = cell.rstrip(";,. ").rpartition(" ")[2]
                votes["initials last"] += bool(word) and is_initials(word)
                votes["word last"] += not word.isupper() or (len(word) > 3 and word.isalpha())
            votes["inverted" if ";" in cell else _classify_cell(cell)] += 1
        return votes


NO_CONVENTION = ColumnConvention()


def _classify_cell(cell: str) -> str:
    try:
        names = split_author_list(cell, NO_CONVENTION)
    except AmbiguousAuthorListError:
        return "ambiguous"
    inverted = [name for name in names if len(split_at_commas(name)) > 1]
    if _UNAMBIGUOUS_SEPARATOR.search(cell) or not all(map(is_ambiguous_pair, inverted)):
        return "inverted"
    if len(inverted) == len(names):
        return "ambiguous"
    return "list" if len(names) > 1 else "single"


def split_author_list(cell: str, convention: ColumnConvention = NO_CONVENTION) -> list[str]:
    """Split an author list into names.

    Parameters
    ----------
    cell : str
        Names separated by semicolons, commas, conjunctions or line breaks, or a list literal.
    convention : ColumnConvention
        The format of the column that contains `cell`, which resolves ambiguous commas.

    Returns
    -------
    list of str
        The unparsed names. An empty position between two semicolons gives an empty string.

    Raises
    ------
    AmbiguousAuthorListError
        If the commas in `cell` have no consistent interpretation.

    Examples
    --------
    >>> split_author_list("Ball, A., Li, B.-X., & Young, C., Jr.")
    ['Ball, A.', 'Li, B.-X.', 'Young, C., Jr.']
    >>> convention = ColumnConvention(lambda: ["Di Wu"])
    >>> split_author_list("Ann Ball, Bo Li and Cy Young et al.", convention)
    ['Ann Ball', 'Bo Li', 'Cy Young']
    """
    cell = cell.strip()
    if _is_simple_list(cell):
        return [name.strip() for name in cell.split(";")]
    if (items := parse_literal_list(cell)) is not None:
        return items
    cell = unescape_entities(cell)
    if match := _ET_AL.search(cell, max(0, len(cell) - 16)):
        cell = cell[: match.start()].rstrip(",; ")
    if "(" in cell:
        cell = _PARENTHESIZED_LIST.sub("", cell)
    # PubMed terminates a list with a full stop: "Ball A, Li BX."
    if (
        cell.count(".") == 1
        and cell.endswith(".")
        and cell[-3:-1].isupper()
        and cell[-3:-1].isalpha()
    ):
        cell = cell[:-1]
    segments = _UNAMBIGUOUS_SEPARATOR.split(cell)
    if len(segments) == 1:
        return [
            name for line in _split_lines(cell) for name in _split_at_conjunctions(line, convention)
        ]
    if not segments[-1].strip():
        segments.pop()
    return [name for segment in segments for name in _split_segment(segment.strip())]


def split_name_field(text: str) -> list[str]:
    """Split a single-name field only if it unambiguously contains several names."""
    try:
        return split_author_list(text)
    except AmbiguousAuthorListError:
        return [text]


def _is_simple_list(cell: str) -> bool:
    """Return whether splitting `cell` at semicolons suffices, which is the fast path."""
    if ";" not in cell:
        return _SINGLE_INVERTED_NAME.fullmatch(cell) is not None
    return (
        cell[-1] != ";"
        and cell.count(",") <= cell.count(";") + 1
        and not _SPECIAL_CHARACTER.search(cell)
        and _SPECIAL_WORDS.isdisjoint(cell.lower().split())
    )


def parse_literal_list(cell: str) -> list[str] | None:
    """Return the items of a Python or JSON list literal, or None if `cell` is not one."""
    if not (cell.endswith("]") and re.match(r"""\[\s*(?:['"\]]|None|\d+\s*[,\]])""", cell)):
        return None
    try:
        # numpy's array format omits the commas.
        items = ast.literal_eval(re.sub(r"(?<=['\"])\s+(?=['\"])", ", ", cell))
    except ValueError, SyntaxError, TypeError, RecursionError, MemoryError:
        return None
    return ["" if item is None else str(item) for item in items]


def is_ambiguous_pair(name: str) -> bool:
    """Return whether `name` may be one person ("Garcia Lopez, Maria Jose") or two people."""
    parts = split_at_commas(name)
    return (
        len(parts) == 2
        and all(_count_words(part) > 1 and not _has_only_initials(part) for part in parts)
        # Only given names end in an initial: "Sparck Jones, Karen I."
        and not is_initials(parts[1].split()[-1])
    )


def split_at_commas(text: str) -> list[str]:
    """Split at commas, except before a suffix or a degree."""
    parts: list[str] = []
    for part in filter(None, map(str.strip, text.replace("，", ",").split(","))):
        if parts and _is_suffix_or_degree(part):
            parts[-1] += f", {part}"
        else:
            parts.append(part)
    return parts


def _split_segment(segment: str) -> list[str]:
    if segment.count(",") < 3 and not _CONJUNCTION.search(segment):
        return [segment]
    conjuncts = [conjunct for conjunct in _CONJUNCTION.split(segment) if conjunct]
    if any(len(conjunct.split()) < 2 for conjunct in conjuncts) and len(conjuncts) > 1:
        return [segment]
    return _split_at_conjunctions(segment, NO_CONVENTION)


def _split_lines(cell: str) -> list[str]:
    """Split `cell` at line breaks, unless a line would contain an incomplete name."""
    lines = [line for line in map(str.strip, cell.splitlines()) if line]
    is_list = len(lines) > 2 or all(len(line.split()) > 1 or "_" in line for line in lines)
    return lines if is_list else [" ".join(lines)]


def _split_at_conjunctions(text: str, convention: ColumnConvention) -> list[str]:
    segments = [segment for segment in _CONJUNCTION.split(text) if segment.strip(", ")]
    # "Centers for Disease Control and Prevention"
    if (
        "," not in text
        and is_group(text)
        and not all(len(segment.split()) > 1 for segment in segments)
    ):
        return [text]
    return [
        name for segment in segments for name in _split_comma_list(segment.strip(", "), convention)
    ]


def _split_comma_list(text: str, convention: ColumnConvention) -> list[str]:
    parts = split_at_commas(text)
    if len(parts) == 2:
        # "C. Linn, Marcia R." has initials in both parts, but at opposite ends.
        has_same_order = len({is_initials(part.split()[0]) for part in parts}) == 1
        if has_same_order and all(map(_is_complete_name, parts)):
            return parts
        return parts if is_ambiguous_pair(text) and convention.commas_separate_names else [text]
    if len(parts) < 2 or all(map(_is_complete_name, parts)):
        return parts
    if _are_inverted_pairs(parts):
        return [f"{family}, {given}" for family, given in zip(parts[::2], parts[1::2], strict=True)]
    if not any(map(_has_only_initials, parts)):
        is_one_word = [_count_words(part) < 2 for part in parts]
        # Only the first name is inverted: "Ball, Ann, Bo Li"
        if is_one_word[0] and not any(is_one_word[2:]) and not convention.commas_separate_names:
            return _join_first_pair(parts)
        if 3 * sum(is_one_word) <= len(parts):
            return parts
    elif len(parts) == 3 and not _has_only_initials(parts[0]):
        return (
            [text]
            if _count_words(parts[2]) < 2 or _has_only_initials(parts[2])
            else _join_first_pair(parts)
        )
    if is_group(text):
        return [text]
    raise AmbiguousAuthorListError(text)


def _join_first_pair(parts: list[str]) -> list[str]:
    return [f"{parts[0]}, {parts[1]}", *parts[2:]]


def _are_inverted_pairs(parts: list[str]) -> bool:
    family_names, given_names = parts[::2], parts[1::2]
    if len(family_names) != len(given_names) or any(map(_has_only_initials, family_names)):
        return False
    if any(map(_has_only_initials, given_names)):
        return True
    return all(_count_words(family) == 1 for family in family_names) and any(
        is_initials(given.split()[-1]) for given in given_names
    )


def _is_complete_name(part: str) -> bool:
    """Return whether `part` has both initials and a word: "Ball A", "A. Ball" or "Ball_A"."""
    words = part.split(",")[0].split()
    return "_" in part or 0 < sum(map(is_initials, words)) < _count_words(part)


def _has_only_initials(part: str) -> bool:
    return all(map(is_initials, _get_name_words(part)))


def _count_words(part: str) -> int:
    """Count the words of a name. A CJK name, which has no spaces, counts as two."""
    return 2 if _CJK_NAME.fullmatch(part) else len(_get_name_words(part))


def _get_name_words(part: str) -> list[str]:
    words = part.replace(",", " ").split()
    name_words = [
        word for word in words if word.lower() not in PARTICLES and not _is_suffix_or_degree(word)
    ]
    return name_words or words


def _is_suffix_or_degree(word: str) -> bool:
    stripped = word.rstrip(".")
    if stripped.isupper() and len(stripped) == 2:
        return False
    return stripped in SUFFIXES or word.lower().replace(".", "") in DEGREES
