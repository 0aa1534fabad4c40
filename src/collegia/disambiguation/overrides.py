"""The user's overrides: a thesaurus reassigns mentions, and a roster restricts the authors.

Both are applied after clustering, so that they can refer to authors by ID. A thesaurus has
VOSviewer's columns `label` and `replace by`, and optionally `paper_id` for individual papers.
"""

import logging
from collections import defaultdict
from collections.abc import Hashable, Sequence
from enum import IntEnum, auto

import numpy as np
import pandas as pd
import pyarrow as pa

from collegia._utils.arrays import KeyIndex
from collegia._utils.storage import PathLike
from collegia.disambiguation.assignment import NO_AUTHOR, NO_SPELLING, Assignment, generate_ids
from collegia.errors import UserError
from collegia.io.fields import clean_doi
from collegia.io.user_tables import UserRow, read_user_table
from collegia.names.lookup import AuthorIndex, NameParts, SpellingIndex
from collegia.names.normalization import normalize_words
from collegia.names.parsing import parse_name

logger = logging.getLogger(__name__)

THESAURUS_COLUMNS = {
    "label": ["spelling", "from", "variant"],
    "replace by": ["replace with", "replaced by", "replacement", "to"],
    "paper_id": ["paper", "papers", "paper_ids", "doi"],
}
ROSTER_COLUMNS = {
    "name": ["names", "author", "authors", "author name", "full name", "researcher", "label"],
    "family": ["family name", "last name", "surname"],
    "given": ["given name", "given names", "first name", "forename"],
    "author_id": ["id", "author_ids"],
    "orcid": ["orcid id"],
    "scopus": ["scopus id", "scopus author id"],
    "openalex": ["openalex id"],
}
ID_SCHEMES = ("orcid", "scopus", "openalex")
MAX_THESAURUS_EXAMPLES = 5
MAX_ROSTER_EXAMPLES = 10


def read_thesaurus(path: PathLike) -> list[UserRow]:
    rows = read_user_table(path, THESAURUS_COLUMNS, required=["label", "replace by"])
    for row in rows:
        if not row["label"] and (row["replace by"] or row["paper_id"]):
            raise UserError(f"{row.location} has no label. Give the name or author ID to replace.")
    return [row for row in rows if row["label"]]


def read_roster(path: PathLike) -> list[UserRow]:
    rows = read_user_table(path, ROSTER_COLUMNS, bare_list="name")
    if not (rows := [row for row in rows if any(row.cells.values())]):
        raise UserError(f"{path} has no entries. Write one name or ID per line.")
    return rows


def apply_thesaurus(rows: Sequence[UserRow], assignment: Assignment, papers: pa.Table) -> None:
    """Reassign mentions in `assignment`. `papers` needs the columns `paper_id` and `doi`."""
    editor = _ThesaurusEditor(assignment)
    editor.replace_labels([row for row in rows if not row["paper_id"]])
    editor.reassign_papers([row for row in rows if row["paper_id"]], papers)
    editor.append_new_authors()
    assignment.is_overridden = assignment.author_rows != editor.original_authors
    if editor.unmatched_entries:
        logger.warning(
            "%d thesaurus entries match no author, such as %s",
            len(editor.unmatched_entries),
            "; ".join(editor.unmatched_entries[:MAX_THESAURUS_EXAMPLES]),
        )


def apply_roster(rows: Sequence[UserRow], assignment: Assignment, mentions: pa.Table) -> None:
    """Set the author of a mention to NO_AUTHOR unless one of `rows` matches that author."""
    authors = assignment.build_author_table(mentions)
    author_ids = authors["author_id"].to_pylist()
    author_rows = np.setdiff1d(assignment.author_rows, [NO_AUTHOR])
    index = _build_author_index(authors, author_rows, assignment)
    authors_by_scheme = defaultdict(set)
    for author, ids in enumerate(authors["ids"].to_pylist()):
        for id_ in ids:
            authors_by_scheme[id_.partition(":")[0]].add(author)

    selected: set[int] = set()
    unmatched, ambiguous, partial = [], [], []
    for row in rows:
        name = row["name"] or ", ".join(filter(None, (row["family"], row["given"])))
        ids = filter(None, (row["author_id"], *(row[scheme] for scheme in ID_SCHEMES), name))
        id_matches = next(filter(None, map(index.find_id_matches, ids)), [])
        # An author with a different ID in one of the row's schemes is a namesake.
        namesakes = [authors_by_scheme[scheme] for scheme in ID_SCHEMES if row[scheme]]
        matches = id_matches or sorted(set(index.find_matches(name)).difference(*namesakes))
        selected.update(matches)
        entry = repr(name or max(row.cells.values()))
        entry_with_ids = f"{entry} ({', '.join(author_ids[author] for author in matches)})"
        if not matches:
            unmatched.append(entry)
        elif len(matches) > 1:
            ambiguous.append(entry_with_ids)
        elif not id_matches and not index.find_strict_matches(name):
            partial.append(entry_with_ids)
    if not selected:
        raise UserError(
            f"{rows[0].location}: neither {unmatched[0]} nor any other roster entry matches an "
            "author in the corpus. Write names as `Family, Given`, or give ORCIDs or author IDs."
        )
    _warn_about_entries(unmatched, "have no paper in the corpus")
    _warn_about_entries(
        ambiguous, "match several authors, who are all kept; list an author ID to choose"
    )
    _warn_about_entries(partial, "match an author only partially; check that it is the same person")
    assignment.author_rows[~np.isin(assignment.author_rows, author_rows[list(selected)])] = (
        NO_AUTHOR
    )


class _Priority(IntEnum):
    """The reasons to reassign a mention. Of several, the one with the highest priority applies."""

    TARGET_AUTHOR = auto()
    LABEL_AUTHOR = auto()
    TARGET_SPELLING = auto()
    LABEL_SPELLING = auto()
    EXACT_LABEL = auto()


class _ThesaurusEditor:
    """Applies thesaurus rows, in which `label` is replaced by a target: a name or an author ID."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.original_authors = assignment.author_rows.copy()
        self.unmatched_entries: list[str] = []
        spellings = assignment.spellings
        self._spellings = SpellingIndex(spellings["spelling"].tolist(), _list_name_parts(spellings))
        self._main_spellings = assignment.authors["main_spelling"].to_numpy()
        self._has_fixed_id = assignment.authors["has_fixed_id"].to_numpy()
        self._author_ids = assignment.authors["author_id"].tolist()
        self._authors_by_id = {id_: row for row, id_ in enumerate(self._author_ids)}
        self._mentions_by_author = KeyIndex(self.original_authors)
        self._mentions_by_spelling = KeyIndex(assignment.spelling_rows)
        self._new_names: list[str] = []
        self._authors_by_target_key: dict[Hashable, int] = {"": NO_AUTHOR}

    def replace_labels(self, rows: list[UserRow]) -> None:
        replacements = self._resolve_chains(rows)
        # A label that is replaced by itself becomes an author with no other spelling.
        isolated_keys = {self._make_key(label) for label, target in replacements if label == target}
        updates: list[tuple[_Priority, str, np.ndarray]] = []
        for label, target in replacements:
            updates.append((_Priority.LABEL_AUTHOR, target, self._find_author_mentions(label)))
            updates.append((_Priority.LABEL_SPELLING, target, self._find_mentions(label)))
            if label not in self._authors_by_id:
                mention_ids = self._mentions_by_spelling[self._spellings.find_exact(label)]
                updates.append((_Priority.EXACT_LABEL, target, mention_ids))
            if target and self._make_key(target) not in isolated_keys:
                mention_ids = self._find_mentions(target)
                authors = np.unique(self.original_authors[mention_ids])
                updates.append((_Priority.TARGET_AUTHOR, target, self._mentions_by_author[authors]))
                updates.append((_Priority.TARGET_SPELLING, target, mention_ids))
        self._assign_target_authors(replacements, isolated_keys)
        for _, target, mention_ids in sorted(updates, key=lambda update: update[:2]):
            author = self._authors_by_target_key[self._make_key(target)]
            self.assignment.author_rows[mention_ids] = author

    def reassign_papers(self, rows: list[UserRow], papers: pa.Table) -> None:
        papers_by_id: dict[str, int] = {}
        for column in ("doi", "paper_id") if rows else ():
            papers_by_id |= {id_: row for row, id_ in enumerate(papers[column].to_pylist()) if id_}
        updates: dict[int, tuple[int, UserRow]] = {}
        for row in rows:
            mention_ids, cell = self._find_mentions(row["label"]), row["paper_id"]
            is_single_id = cell in papers_by_id or clean_doi(cell) in papers_by_id
            for id_ in map(str.strip, [cell] if is_single_id else cell.split(";")):
                paper_row = papers_by_id.get(id_, papers_by_id.get(clean_doi(id_), -1))
                matches = mention_ids[self.assignment.paper_rows[mention_ids] == paper_row]
                if not len(matches):
                    self.unmatched_entries.append(f"{row['label']!r} on {id_!r} ({row.location})")
                    continue
                author = self._resolve_target(row)
                # If a paper has two namesakes, the label denotes the first.
                previous_author, previous_row = updates.setdefault(int(matches[0]), (author, row))
                if previous_author != author:
                    raise _make_conflict_error(row, previous_row)
        for mention_id, (author, _) in updates.items():
            self.assignment.author_rows[mention_id] = author

    def append_new_authors(self) -> None:
        if self._new_names:
            columns = {
                "author_id": list(generate_ids(self._new_names, self._author_ids)),
                "name": self._new_names,
                "family": list(map(_extract_family_name, self._new_names)),
                "main_spelling": NO_SPELLING,
                "has_fixed_id": False,
            }
            tables = [self.assignment.authors, pd.DataFrame(columns)]
            self.assignment.authors = pd.concat(tables, ignore_index=True)

    def _make_key(self, text: str) -> Hashable:
        """Return a key that is equal for equivalent labels or targets."""
        if not text or text in self._authors_by_id:
            return text
        return tuple(self._find_closest_spellings(text) or normalize_words(text))

    def _find_closest_spellings(self, text: str) -> list[int]:
        return self._spellings.find_exact(text) or self._spellings.find_equivalent(text)

    def _find_mentions(self, text: str) -> np.ndarray:
        if text in self._authors_by_id:
            return self._mentions_by_author[[self._authors_by_id[text]]]
        return self._mentions_by_spelling[self._spellings.find_equivalent(text)]

    def _find_author_mentions(self, label: str) -> np.ndarray:
        """Return all mentions of the authors whose main spelling is `label`."""
        authors = np.unique(self.original_authors[self._find_mentions(label)])
        is_main = np.isin(self._main_spellings[authors], self._spellings.find_equivalent(label))
        return self._mentions_by_author[authors[is_main]]

    def _resolve_chains(self, rows: list[UserRow]) -> list[tuple[str, str]]:
        """Return each label that has a mention, with the last target of its replacement chain."""
        rows_by_key: dict[Hashable, UserRow] = {}
        for row in rows:
            previous_row = rows_by_key.setdefault(self._make_key(row["label"]), row)
            if self._make_key(previous_row["replace by"]) != self._make_key(row["replace by"]):
                raise _make_conflict_error(row, previous_row)
        replacements = []
        for key, first_row in rows_by_key.items():
            visited, row, label = {key}, first_row, first_row["label"]
            while rows_by_key.get(target_key := self._make_key(row["replace by"]), row) is not row:
                if target_key in visited:
                    raise UserError(f"{row.location} closes a cycle of replacements. Remove a row.")
                visited.add(target_key)
                row = rows_by_key[target_key]
            if len(self._find_mentions(label)):
                target = row["replace by"]
                replacements.append((target if target_key == key else label, target))
            else:
                self.unmatched_entries.append(f"{label!r} ({first_row.location})")
        return sorted(replacements)

    def _assign_target_authors(
        self, replacements: list[tuple[str, str]], isolated_keys: set[Hashable]
    ) -> None:
        """Map each target to its largest unused author, preferring one with a fixed ID."""
        used_authors: set[int] = set()
        for label, target in sorted(
            replacements, key=lambda pair: pair[1] not in self._authors_by_id
        ):
            if (key := self._make_key(target)) in self._authors_by_target_key:
                continue
            mention_authors = self.original_authors[self._find_mentions(target)]
            authors, counts = np.unique(mention_authors, return_counts=True)
            authors = authors[np.lexsort((-counts, ~self._has_fixed_id[authors]))]
            if key in isolated_keys and target not in self._authors_by_id:
                spellings = self._find_closest_spellings(target)
                authors = authors[np.isin(self._main_spellings[authors], spellings)]
            elif not len(authors):
                # An author with a fixed ID is renamed instead of being replaced.
                authors = np.unique(self.original_authors[self._find_author_mentions(label)])
                authors = authors[self._has_fixed_id[authors]][:1]
                family = _extract_family_name(target)
                self.assignment.authors.loc[authors, ["name", "family"]] = target, family
            unused = [author for author in authors.tolist() if author not in used_authors]
            self._authors_by_target_key[key] = unused[0] if unused else self._create_author(target)
            used_authors.add(self._authors_by_target_key[key])

    def _resolve_target(self, row: UserRow) -> int:
        """Return the one author that the target of `row` denotes, creating it if necessary."""
        target = row["replace by"]
        if (key := self._make_key(target)) not in self._authors_by_target_key:
            mention_authors = self.assignment.author_rows[self._find_mentions(target)]
            authors = np.setdiff1d(mention_authors, [NO_AUTHOR]).tolist()
            if len(authors) > 1:
                ids = [self._author_ids[i] for i in authors if i < len(self._author_ids)]
                raise UserError(
                    f"{row.location}: {target!r} matches {len(authors)} authors. "
                    f"Give an author ID instead, such as {', '.join(ids[:MAX_THESAURUS_EXAMPLES])}."
                )
            self._authors_by_target_key[key] = (
                authors[0] if authors else self._create_author(target)
            )
        return self._authors_by_target_key[key]

    def _create_author(self, name: str) -> int:
        self._new_names.append(name)
        return len(self._author_ids) + len(self._new_names) - 1


def _list_name_parts(spellings: pd.DataFrame) -> list[NameParts]:
    return list(map(NameParts._make, spellings[list(NameParts._fields)].to_numpy().tolist()))


def _build_author_index(
    authors: pa.Table, author_rows: np.ndarray, assignment: Assignment
) -> AuthorIndex:
    """Index `authors`, the `author_rows` of `assignment`, with the readers' parse of each name."""
    parts, texts = _list_name_parts(assignment.spellings), assignment.spellings["spelling"].tolist()
    mask = assignment.author_rows != NO_AUTHOR
    indices = np.searchsorted(author_rows, assignment.author_rows[mask]).tolist()
    pairs = zip(indices, assignment.spelling_rows[mask].tolist(), strict=True)
    main_rows = assignment.authors["main_spelling"].iloc[author_rows]
    return AuthorIndex(
        authors,
        spelling_parts={(index, texts[row]): parts[row] for index, row in pairs},
        main_parts=[None if row == NO_SPELLING else parts[row] for row in main_rows],
    )


def _extract_family_name(name: str) -> str:
    return author.family if (author := parse_name(name)) else name


def _make_conflict_error(row: UserRow, other_row: UserRow) -> UserError:
    return UserError(
        f"{row.location} replaces {row['label']!r} by {row['replace by']!r}, and "
        f"{other_row.location} by {other_row['replace by']!r}. Keep one of the two rows."
    )


def _warn_about_entries(entries: list[str], problem: str) -> None:
    if entries:
        examples = entries[:MAX_ROSTER_EXAMPLES] + ["..."] * (len(entries) > MAX_ROSTER_EXAMPLES)
        logger.warning("%d roster entries %s: %s", len(entries), problem, ", ".join(examples))
