"""Lookup of authors by a name or an ID that a user typed.

`AuthorIndex` tries these rules in order, and the first that matches any author decides:

1. An author ID, or a persistent ID such as an ORCID.
2. A spelling that differs only in accents, case, punctuation or, without a comma, name order.
3. The author's display name, which a thesaurus may have assigned.
4. A variant of the main spelling with the same `NameForm.block_key`, by `SAFE_DIFFERENCES`.
5. A partial match with any spelling: the same family name and compatible or missing given names,
   or the same words in another order.

The thesaurus replaces spellings, not authors, so it applies rule 2 alone, through `SpellingIndex`.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import SequenceMatcher, get_close_matches
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from collegia._utils.strings import clean_orcid
from collegia.errors import UserError
from collegia.names.compatibility import (
    OMISSIONS,
    Difference,
    are_given_names_compatible,
    compare_forms,
)
from collegia.names.normalization import Words, normalize_name, normalize_words
from collegia.names.parsing import parse_name

SAFE_DIFFERENCES = OMISSIONS | Difference.TRANSCRIPTION | Difference.NICKNAME
MAX_SUGGESTIONS = 5
MIN_SUGGESTION_SIMILARITY = 0.7
MAX_LISTED_MATCHES = 10
MAX_PARTIAL_MATCH_WORDS = 8

_RUN_OF_INITIALS = re.compile(r"\b[A-Z]{2,3}\b")


class NameParts(NamedTuple):
    family: str
    given: str = ""
    suffix: str = ""


class SpellingIndex:
    """An index of `spellings`, each of which has the corresponding entry of `name_parts`."""

    def __init__(self, spellings: Sequence[str], name_parts: Sequence[NameParts]) -> None:
        self._name_parts = name_parts
        self._rows_by_text = _group_values(
            (text, row)
            for row, (spelling, parts) in enumerate(zip(spellings, name_parts, strict=True))
            for text in {spelling.casefold(), ", ".join(filter(None, parts)).casefold()}
        )
        self._rows_by_family = _group_values(
            (_compact_name(parts.family), row) for row, parts in enumerate(name_parts)
        )
        # Given names are normalized only for the family names that are queried.
        self._get_rows_by_key = cache(self._group_family_rows)

    def find_exact(self, text: str) -> list[int]:
        """Return the rows that equal `text`, verbatim or as "Family, Given", ignoring case."""
        return self._rows_by_text.get(text.casefold(), [])

    def find_equivalent(self, text: str) -> list[int]:
        """Return the rows that differ from `text` at most in accents, case and punctuation."""
        keys = [_make_key(*self._name_parts[row]) for row in self.find_exact(text)]
        if not keys:
            # Parsing would drop the qualifier that distinguishes "Ball, Ann (Leeds)".
            if not re.search(r"[(\[\d]", text) and (author := parse_name(text)):
                keys.append(_make_key(author.family, author.given, author.suffix))
            splits = [] if "," in text else _list_splits(text.split())
            keys += [_make_key(" ".join(a), " ".join(b)) for a, b in splits if b]
        return sorted({row for key in keys for row in self._get_rows_by_key(key[0]).get(key, ())})

    def _group_family_rows(self, family: str) -> dict[tuple[str, str], list[int]]:
        rows = self._rows_by_family.get(family, ())
        return _group_values((_make_key(*self._name_parts[row]), row) for row in rows)


class AuthorIndex:
    """An index of authors by ID and name. Its methods return row indices of `authors`.

    Parameters
    ----------
    authors : pyarrow.Table
        The columns `author_id`, `name` and `spellings` of the authors table. With the optional
        column `ids`, persistent IDs are matched too.
    paper_counts : numpy.ndarray, optional
        The number of papers of each author, by which error messages order authors.
    get_latest_title : callable, optional
        Maps an author's row index to a paper title, which error messages show.
    spelling_parts : mapping, optional
        Maps (row index, spelling) to its parts. Other spellings are parsed again.
    main_parts : sequence, optional
        The parts of each author's main spelling, or None if the thesaurus created the author.
        By default, those of `name`.

    Examples
    --------
    >>> names = ["Byrne, William", "Li, Xin"]
    >>> columns = {"author_id": ["a", "b"], "name": names, "spellings": [[name] for name in names]}
    >>> index = AuthorIndex(pa.table(columns))
    >>> index.resolve_author("William J. Byrne"), index.find_best_matches("LI, X.")
    (0, [1])
    """

    def __init__(
        self,
        authors: pa.Table,
        paper_counts: np.ndarray | None = None,
        get_latest_title: Callable[[int], str | None] = lambda _: None,
        spelling_parts: Mapping[tuple[int, str], NameParts] | None = None,
        main_parts: Sequence[NameParts | None] | None = None,
    ) -> None:
        self._authors = authors
        self._paper_counts = np.zeros(len(authors), int) if paper_counts is None else paper_counts
        self._get_latest_title = get_latest_title
        self._known_spelling_parts = spelling_parts or {}
        self._known_main_parts = main_parts
        self._names: list[str] = authors["name"].to_pylist()
        author_ids = authors["author_id"].to_pylist()
        self._rows_by_author_id = dict(zip(author_ids, range(len(authors)), strict=True))

    def find_id_matches(self, text: str) -> list[int]:
        """Return the authors with the author ID or persistent ID `text` (rule 1)."""
        if (text := text.strip()) in self._rows_by_author_id:
            return [self._rows_by_author_id[text]]
        unprefixed_id = clean_orcid(text) or re.sub(r"^[a-z]+:(//.*/)?", "", text)
        return self._rows_by_persistent_id.get(unprefixed_id, []) if unprefixed_id else []

    def find_strict_matches(self, text: str) -> list[int]:
        """Return the authors that match `text` by the first applicable rule from 1 to 4."""
        return (
            self.find_id_matches(text)
            or sorted({self._spellings[i][1] for i in self._spelling_index.find_equivalent(text)})
            or self._rows_by_name.get(text)
            or self._find_variants(text)
        )

    def find_matches(self, text: str) -> list[int]:
        """Return the authors that match `text` by the first applicable rule."""
        return self.find_strict_matches(text) or self._find_best_partial_matches(text)

    def find_best_matches(self, text: str) -> list[int]:
        """Return `find_matches(text)`, narrowed to one author if one fits the text best."""
        rows = self.find_matches(text)
        best_rows = set(rows) & set(self._find_best_partial_matches(text)) if rows[1:] else set()
        return list(best_rows) if len(best_rows) == 1 else rows

    def find_all_matches(self, text: str) -> list[int]:
        """Return `find_matches(text)` and all partial matches, such as "Lee, A." for "Ann Lee"."""
        return self.find_id_matches(text) or sorted(
            set(self.find_strict_matches(text)).union(*self._rank_partial_matches(text))
        )

    def resolve_author(self, text: str) -> int:
        """Return the one author that `text` denotes, or raise `UserError` with suggestions."""
        if len(rows := self.find_best_matches(text)) != 1:
            raise UserError(self.explain_failure(text))
        return rows[0]

    def explain_failure(self, text: str) -> str:
        """Return a message that lists the several matches of `text`, or else similar names."""
        if rows := self.find_best_matches(text):
            rows = sorted(rows, key=lambda row: -self._paper_counts[row])
            heading = f"{text!r} could be any of {len(rows)} people. Give an author ID:"
            return "\n".join([heading, *map(self._format_author, rows[:MAX_LISTED_MATCHES])])
        lines = list(map(self._format_author, self.suggest_authors(text)))
        hint = "\n".join(["Did you mean:", *lines]) if lines else "See corpus/authors.parquet."
        return f"No author in the corpus matches {text!r}. {hint}"

    def suggest_authors(self, text: str) -> list[int]:
        """Return the authors whose names have the highest string similarity to `text`."""
        scores: dict[int, float] = {}
        for family, given in _list_interpretations(text):
            # A typo rarely changes both ends of a name, or its length by more than 2.
            candidates = [
                other
                for other in self._given_names_by_family
                if abs(len(other) - len(family)) <= 2
                and (other[:1] == family[:1] or other[-2:] == family[-2:])
            ]
            for other in get_close_matches(family, candidates, 20, MIN_SUGGESTION_SIMILARITY):
                for other_given, row in self._given_names_by_family[other]:
                    other_name = other + (_compact_name(other_given) if given else "")
                    score = SequenceMatcher(None, family + "".join(given), other_name).ratio()
                    scores[row] = max(score, scores.get(row, 0))
        rows = sorted(scores, key=lambda row: (-scores[row], -self._paper_counts[row], row))
        return [row for row in rows[:MAX_SUGGESTIONS] if scores[row] >= MIN_SUGGESTION_SIMILARITY]

    def _find_variants(self, text: str) -> list[int]:
        if not (author := parse_name(text)):
            return []
        form = normalize_name(author.family, author.given, author.suffix)
        return [
            row
            for parts, row in self._main_parts_by_last_word.get(form.family[-1], ())
            if (other := normalize_name(*parts)).initial == form.initial
            and (difference := compare_forms(form, other)) is not None
            and difference in SAFE_DIFFERENCES
        ]

    def _find_best_partial_matches(self, text: str) -> list[int]:
        return sorted(next(filter(None, self._rank_partial_matches(text)), ()))

    def _rank_partial_matches(self, text: str) -> list[set[int]]:
        """Return the authors that match by rule 5, in three tiers of decreasing confidence."""
        equal, reordered, compatible = set[int](), set[int](), set[int]()
        for rank, (family, given) in enumerate(_list_interpretations(text)):
            for other_given, row in self._given_names_by_family.get(family, ()):
                if "".join(given) == _compact_name(other_given):
                    (reordered if rank else equal).add(row)
                elif not rank and are_given_names_compatible(given, _split_given(other_given)):
                    compatible.add(row)
        return [equal, compatible, reordered] if "," in text else [equal, reordered, compatible]

    def _format_author(self, row: int) -> str:
        count, title = self._paper_counts[row], self._get_latest_title(row)
        details = f"{count} paper{'s' * int(count != 1)}{f': {title:.60}' if title else ''}"
        return f"  {self._authors['author_id'][row]}  {self._names[row]} ({details})"

    def _flatten_column(self, column: str) -> list[tuple[str, int]]:
        """Return a (value, row index) pair for each item of a list column."""
        lists = self._authors[column].combine_chunks()
        rows = lists.value_parent_indices().to_pylist()
        return list(zip(lists.flatten().to_pylist(), rows, strict=True))

    def _get_spelling_parts(self, spelling: str, row: int) -> NameParts:
        if known_parts := self._known_spelling_parts.get((row, spelling)):
            return known_parts
        parts = self._main_parts[row]
        # Most spellings have the words of the display name, and need no parsing.
        if parts and spelling in (f"{parts.given} {parts.family}", f"{parts.family} {parts.given}"):
            return parts
        return _split_name(spelling)

    @cached_property
    def _spellings(self) -> list[tuple[str, int]]:
        return self._flatten_column("spellings")

    @cached_property
    def _main_parts(self) -> Sequence[NameParts | None]:
        # Only a thesaurus assigns a qualified name, such as "Ball, Ann (Leeds)".
        return self._known_main_parts or [
            None if name.endswith(")") else _split_name(name) for name in self._names
        ]

    @cached_property
    def _spelling_index(self) -> SpellingIndex:
        name_parts = [self._get_spelling_parts(*entry) for entry in self._spellings]
        return SpellingIndex([spelling for spelling, _ in self._spellings], name_parts)

    @cached_property
    def _rows_by_persistent_id(self) -> dict[str, list[int]]:
        entries = self._flatten_column("ids") if "ids" in self._authors.column_names else []
        return _group_values(dict.fromkeys((id_.partition(":")[2], row) for id_, row in entries))

    @cached_property
    def _rows_by_name(self) -> dict[str, list[int]]:
        return _group_values((name, row) for row, name in enumerate(self._names))

    @cached_property
    def _main_parts_by_last_word(self) -> dict[str, list[tuple[NameParts, int]]]:
        return _group_values(
            ((normalize_words(parts.family) or (parts.family,))[-1], (parts, row))
            for row, parts in enumerate(self._main_parts)
            if parts
        )

    @cached_property
    def _given_names_by_family(self) -> dict[str, list[tuple[str, int]]]:
        entries = dict.fromkeys(
            [*((name, row) for row, name in enumerate(self._names)), *self._spellings]
        )
        parts = ((*name.partition(", "), row) for name, row in entries)
        return _group_values(
            (_compact_name(family), (given, row)) for family, _, given, row in parts
        )


def _group_values[K, V](pairs: Iterable[tuple[K, V]]) -> dict[K, list[V]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return dict(groups)


def _compact_name(name: str) -> str:
    return "".join(normalize_words(name))


def _make_key(family: str, given: str, suffix: str = "") -> tuple[str, str]:
    return _compact_name(family), _compact_name(f"{given} {suffix}" if suffix else given)


def _split_name(name: str) -> NameParts:
    """Split "Family, Given, Suffix" at its commas, and parse any other format."""
    if ", " not in name and (author := parse_name(name)):
        return NameParts(author.family, author.given, author.suffix)
    return NameParts(*name.split(", ", 2))


def _split_given(given: str) -> Words:
    return normalize_words(_RUN_OF_INITIALS.sub(lambda match: " ".join(match[0]), given))


def _list_splits(words: Sequence[str]) -> list[tuple[Sequence[str], Sequence[str]]]:
    """Return every split of `words` into (family name, given names), in both orders."""
    return [
        split
        for index in range(len(words))
        for split in ((words[index:], words[:index]), (words[: index + 1], words[index + 1 :]))
    ]


def _list_interpretations(text: str) -> list[tuple[str, Words]]:
    """Return the normalized (family name, given names) that `text` may mean, the parser's first."""
    splits = _list_splits(normalize_words(text)[:MAX_PARTIAL_MATCH_WORDS])
    interpretations = [("".join(family), tuple(given)) for family, given in splits]
    if author := parse_name(text):
        given_words = _split_given(f"{author.given} {author.suffix}")
        interpretations.insert(0, (_compact_name(author.family), given_words))
    return list(dict.fromkeys(interpretations))
