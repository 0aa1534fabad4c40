"""Users' tables, as files or DataFrames: candidate lists, submissions and reference rankings."""

import logging
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa

from collegia._utils.sparse import count_row_entries
from collegia._utils.storage import PathLike
from collegia._utils.strings import clean_markup, clean_text
from collegia.affinity.index import Catalogue
from collegia.errors import UserError
from collegia.io.fields import clean_abstract, split_list
from collegia.io.formats.table_columns import COLUMN_ALIASES, COLUMN_KEYS, find_columns
from collegia.io.tabular.rows import convert_objects_to_rows, list_column_keys, normalize_id
from collegia.io.user_tables import ColumnAliases, UserRow, read_user_table
from collegia.names.author_lists import (
    AmbiguousAuthorListError,
    ColumnConvention,
    is_ambiguous_pair,
    parse_literal_list,
    split_at_commas,
    split_author_list,
)
from collegia.names.lookup import AuthorIndex
from collegia.names.parsing import parse_name

logger = logging.getLogger(__name__)

type UserTable = PathLike | pd.DataFrame

MAX_REPORTED_NAMES = 5
AUTHOR_COLUMNS = {
    "author_id": ("researcher id", "person id"),
    "author": ("name", "researcher", "person", "reviewer", "full name", "author name", "member"),
    "family": ("last name", "surname", "family name"),
    "given": ("first name", "given name", "forename"),
    "id": (),
}

TEXT_COLUMNS = ("title", "keywords", "abstract", "text")
_ID_ALIASES = COLUMN_ALIASES["id"].split(", ")
SUBMISSION_COLUMNS = {name: COLUMN_ALIASES[name].split(", ") for name in TEXT_COLUMNS}
SUBMISSION_COLUMNS["text"].append("query")
SUBMISSION_COLUMNS["id"] = ["query id", "submission id", *_ID_ALIASES, "submission", "number"]

MAX_RANK = 100
_SYNONYMS = ("neighbour", "neighbor", "similar", "colleague", "peer", "other", "choice", "target")
PER_RANK_COLUMNS = {
    str(rank): tuple(f"{word} {rank}" for word in (*_SYNONYMS, "rank", "top", "n"))
    for rank in range(1, MAX_RANK + 1)
}
RANKING_COLUMNS = {
    **AUTHOR_COLUMNS,
    "author": (*AUTHOR_COLUMNS["author"], "respondent", "source"),
    "neighbour": [f"{word} {end}" for end in ("id", "", "name", "author") for word in _SYNONYMS],
    "neighbours": (*(f"{word}s" for word in _SYNONYMS), "ranking", "list", "top", "nearest"),
    "rank": ("position", "order", "place"),
    "similarity": ("score", "rating"),
    **PER_RANK_COLUMNS,
}


def build_author_lookup(catalogue: Catalogue) -> AuthorIndex:
    def get_latest_title(author: int) -> str | None:
        papers = catalogue.incidence[[author]].indices
        latest_paper = int(papers[np.nan_to_num(catalogue.years[papers]).argmax()])
        title: str | None = catalogue.papers["title"][latest_paper].as_py()
        return title

    return AuthorIndex(catalogue.authors, count_row_entries(catalogue.incidence), get_latest_title)


def get_author_reference(row: UserRow) -> str:
    """Return the author ID or the name in a row that has the `AUTHOR_COLUMNS`."""
    full_name = ", ".join(filter(None, (row["family"], row["given"])))
    if reference := row["author_id"] or row["author"] or full_name or row["id"]:
        return reference
    raise UserError(
        f"{row.location} has no author. Expected a name or an ID in the column 'author'."
    )


def resolve_names(
    references: Sequence[tuple[str, str]], lookup: AuthorIndex, *, strict: bool = False
) -> dict[str, int]:
    """Return the author index of each name in `references`, which are (name, location) pairs.

    Names without a unique match cause a warning, or an error if `strict` or if no name has one.
    """
    locations = dict(reversed(references))
    matches = {name: lookup.find_best_matches(name) for name, _ in references}
    authors = {name: indices[0] for name, indices in matches.items() if len(indices) == 1}
    if unresolved := [name for name in matches if name not in authors]:
        lines = _explain_failures(unresolved[:MAX_REPORTED_NAMES], locations, lookup)
        summary = f"{len(unresolved):,} of {len(matches):,} names match no unique author"
        if strict or not authors:
            remedy = " Correct them, or skip them with --skip-unknown." if authors else ""
            raise UserError("\n".join([f"{summary}.{remedy}", *lines]))
        logger.warning("%s", "\n".join([f"{summary}, and are skipped.", *lines]))
    return authors


def _explain_failures(
    names: list[str], locations: dict[str, str], lookup: AuthorIndex
) -> list[str]:
    return [f"{locations[name]}: {lookup.explain_failure(name)}" for name in names]


def read_candidates(among: UserTable | Sequence[str], lookup: AuthorIndex) -> list[int]:
    """Return the authors in a table, a file with one name per line, or a list of names."""
    if isinstance(among, Sequence) and not isinstance(among, str):
        references = [(name, "among") for name in among]
    else:
        rows = _read_rows(among, AUTHOR_COLUMNS, bare_list="author")
        references = [(get_author_reference(row), row.location) for row in rows]
    return list(resolve_names(references, lookup).values())


@dataclass(frozen=True)
class Submissions:
    """The queries of an expert search. `rows` is empty for a single text."""

    ids: list[str]
    texts: pa.ChunkedArray
    rows: Sequence[UserRow] = ()

    @classmethod
    def from_text(cls, text: str) -> Submissions:
        if not text.strip():
            raise UserError("The text is empty. Expected a keyword, a title or an abstract.")
        return cls(["1"], pa.chunked_array([[text.encode(errors="replace").decode()]]))

    @classmethod
    def from_table(cls, table: UserTable) -> Submissions:
        """A row without an `id` is identified by its row number."""
        rows = _read_rows(table, SUBMISSION_COLUMNS)
        if not any(row[column] for row in rows for column in TEXT_COLUMNS):
            raise UserError(
                f"{_describe_table(table)} has no text. Expected the columns id, title, abstract."
            )
        prefix = "row " * any(row["id"] for row in rows)
        locations: dict[str, str] = {}
        for number, row in enumerate(rows, 1):
            id_ = row["id"] or f"{prefix}{number}"
            if id_ in locations:
                raise UserError(f"{row.location} repeats the id {id_!r} of {locations[id_]}.")
            locations[id_] = row.location
        return cls(list(locations), pa.chunked_array([list(map(_join_text_cells, rows))]), rows)

    def find_authors(self, catalogue: Catalogue, lookup: AuthorIndex) -> list[np.ndarray]:
        """Return the indices of all possible authors of each submission.

        A submission that has no authors but the ID of a paper in the corpus has that paper's.
        """
        papers = {id_: row for row, id_ in enumerate(catalogue.papers["paper_id"].to_pylist())}
        unknown: dict[str, str] = {}
        authors, anonymous = [], []
        author_lists = _split_author_cells(self.rows, _get_author_cells)
        for row, author_list in zip(self.rows, author_lists, strict=True):
            names = [*_split_unknown_pairs(author_list, lookup), *_split_ids(row, lookup)]
            matches = {name: lookup.find_all_matches(name) for name in names}
            unknown |= {name: row.location for name in matches if not matches[name]}
            indices = list(chain.from_iterable(matches.values()))
            if not names and row["id"] in papers:
                indices = catalogue.paper_authors[[papers[row["id"]]]].indices.tolist()
            elif not names:
                anonymous.append(row.location)
            authors.append(np.array(indices, int))
        if len(anonymous) == len(self.rows):
            raise UserError(
                "There are no authors to exclude. Add a column 'authors' to the table of queries, "
                "or name each author with --exclude."
            )
        if anonymous:
            logger.warning("%d rows have no author. The first: %s", len(anonymous), anonymous[0])
        if unknown:
            # Most are new authors, but a misspelt one would be ranked for their own submission.
            lines = _explain_failures(list(unknown)[:3], unknown, lookup)
            message = "%d of the authors are not in the corpus, and cause no exclusions.\n%s"
            logger.warning(message, len(unknown), "\n".join(lines))
        return authors


def _join_text_cells(row: UserRow) -> str:
    title, abstract = clean_markup(row["title"]), clean_abstract(row["abstract"])
    return " ; ".join(filter(None, (title, row["keywords"], abstract, row["text"])))


def _get_author_cells(row: UserRow) -> list[str]:
    """Return the cells of every author column, such as `Author` and `Co-authors`."""
    keys = find_columns(row.raw.header.keys, {}).get("authors", ())
    return list(filter(None, map(row.raw.get_text, keys))) or [
        row.raw.get_text(*COLUMN_KEYS["authors"])
    ]


def _split_unknown_pairs(names: list[str], lookup: AuthorIndex) -> Iterator[str]:
    """Split "Ann Ball, Bo Li" into two names unless it matches one author of the corpus."""
    for name in names:
        is_pair = is_ambiguous_pair(name) and not lookup.find_all_matches(name)
        yield from split_at_commas(name) if is_pair else [name]


def _split_ids(row: UserRow, lookup: AuthorIndex) -> Iterator[str]:
    """Yield the IDs in `author_ids`. A known ID may itself contain a separator."""
    cell = row.raw.get_text(*COLUMN_KEYS["author_ids"])
    for item in parse_literal_list(cell) or split_list(cell):
        parts = [item] if lookup.find_all_matches(item) else re.split(r"[,|\n]", item)
        yield from (normalize_id(id_) for id_ in map(clean_text, parts) if id_)


def read_rankings(
    table: UserTable, lookup: AuthorIndex, *, skip_unknown: bool = False
) -> dict[int, list[int]]:
    """Return each author's listed neighbours, nearest first.

    `table` has a row per author, with the neighbours in one cell or in numbered columns; or a row
    per pair, ordered by `rank`, by `similarity`, or by position.
    """
    rows = _read_rows(table, RANKING_COLUMNS)
    has_ranks = any(row["rank"] or row["similarity"] for row in rows)
    pairs = [
        (_parse_rank(row) if has_ranks else 0, get_author_reference(row), neighbour, row.location)
        for row, names in zip(rows, _split_author_cells(rows, _get_list_cells), strict=True)
        for neighbour in _list_neighbours(row, names)
    ]
    if not pairs:
        raise UserError(
            f"{_describe_table(table)} lists no neighbours. Expected the columns author, rank and "
            "neighbour; or author and 1, 2, 3..."
        )
    references = [(name, location) for _, *names, location in pairs for name in names]
    indices = resolve_names(references, lookup, strict=not skip_unknown)
    rankings = defaultdict(list)
    for rank, author, neighbour, location in pairs:
        if author in indices and neighbour in indices:
            if indices[author] == indices[neighbour]:
                raise UserError(f"{location}: {neighbour} is on their own list. Remove the entry.")
            rankings[indices[author]].append((rank, indices[neighbour]))
    if not rankings:
        raise UserError(f"{_describe_table(table)}: no list remains after skipping unknown names.")
    # Equal ranks are ordered by ID, so that the result does not depend on the row order.
    return {
        author: list(dict.fromkeys(index for _, index in (sorted(items) if has_ranks else items)))
        for author, items in rankings.items()
    }


def _get_list_cells(row: UserRow) -> list[str]:
    """The column `neighbour` holds one name, unless it has a semicolon."""
    columns = ["neighbour", "neighbours"] if ";" in row["neighbour"] else ["neighbours"]
    keys = (list_column_keys(column, RANKING_COLUMNS[column]) for column in columns if row[column])
    return [row.raw.get_text(*column_keys) for column_keys in keys]


def _list_neighbours(row: UserRow, list_names: list[str]) -> list[str]:
    single_name = "" if ";" in row["neighbour"] else row["neighbour"]
    return list(filter(None, (single_name, *list_names, *map(row.__getitem__, PER_RANK_COLUMNS))))


def _parse_rank(row: UserRow) -> float:
    """Return the row's `rank`, which may be an ordinal such as `2nd`, or minus its `similarity`."""
    text = row["rank"] or row["similarity"]
    try:
        number = float(text.rstrip("stndrh.").replace(",", "."))
    except ValueError:
        number = math.nan
    if math.isnan(number):
        raise UserError(f"{row.location}: invalid rank {text!r}. Expected a number, 1 for nearest.")
    return number if row["rank"] else -number


def _read_rows(table: UserTable, columns: ColumnAliases, *, bare_list: str = "") -> list[UserRow]:
    if isinstance(table, pd.DataFrame):
        rows = _convert_frame(table, columns)
    else:
        rows = read_user_table(table, columns, bare_list=bare_list)
    if not rows:
        raise UserError(f"{_describe_table(table)} has no rows below its header.")
    return rows


def _convert_frame(frame: pd.DataFrame, columns: ColumnAliases) -> list[UserRow]:
    frame = frame.reset_index() if frame.index.name else frame
    frame = frame.astype(object).where(frame.notna(), None).rename(columns=str)
    keys = {name: list_column_keys(name, aliases) for name, aliases in columns.items()}
    _, rows = convert_objects_to_rows(frame.to_dict("records"))
    return [
        UserRow({n: row.get_text(*keys[n]) for n in columns}, f"The table, {row.location}", row)
        for row in rows
    ]


def _describe_table(table: UserTable) -> str:
    return "The table" if isinstance(table, pd.DataFrame) else str(table)


def _split_author_cells(
    rows: Sequence[UserRow], get_cells: Callable[[UserRow], list[str]]
) -> Iterator[list[str]]:
    """Yield the names in each row's `get_cells(row)`, parsed as a corpus's author column is."""
    convention = ColumnConvention(lambda: chain.from_iterable(map(get_cells, rows)))
    for row in rows:
        try:
            names = [n for cell in get_cells(row) for n in split_author_list(cell, convention)]
        except AmbiguousAuthorListError as error:
            raise UserError(
                f"{row.location}: cannot split {str(error)!r} into names. Separate them with ';'."
            ) from error
        yield [_normalize_name(name, convention) for name in map(clean_text, names) if name]


def _normalize_name(name: str, convention: ColumnConvention) -> str:
    """Insert the comma after the family name, if only the column's `convention` identifies it."""
    author = parse_name(name, family_first=True) if convention.is_family_first(name) else None
    return f"{author.family}, {author.given}" if author else normalize_id(name)
