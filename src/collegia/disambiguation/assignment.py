"""The assignment of mentions to authors, with a display name and a readable ID for each author."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np
import pandas as pd
import pyarrow as pa

from collegia.names.normalization import normalize_words

NO_AUTHOR = -1
NO_SPELLING = -1
MAX_ID_LENGTH = 80


@dataclass
class Assignment:
    """The author of each mention. The thesaurus and the roster modify it in place."""

    # The result of `factorize_spellings`: the distinct spellings, and each mention's row.
    spellings: pd.DataFrame
    spelling_rows: np.ndarray
    # Each mention's row in the papers table.
    paper_rows: np.ndarray
    # `author_id`, `name`, `family`, `main_spelling` (a row of `spellings`) and `has_fixed_id`.
    authors: pd.DataFrame
    # Each mention's row in `authors`, or NO_AUTHOR.
    author_rows: np.ndarray
    # A mask of the mentions that the thesaurus reassigned.
    is_overridden: np.ndarray

    @classmethod
    def from_labels(
        cls, mentions: pa.Table, paper_rows: np.ndarray, labels: np.ndarray | None
    ) -> Assignment:
        """Create one author per label, or per user ID or verbatim spelling if `labels` is None."""
        spellings, spelling_rows = factorize_spellings(mentions)
        fixed_ids, name_column = mentions["own_id"].to_pandas(), "name"
        if labels is None:
            verbatim = spellings["spelling"].array.take(spelling_rows)
            fixed_ids, name_column = fixed_ids.where(fixed_ids != "", verbatim), "spelling"
        author_rows = pd.factorize(fixed_ids if labels is None else labels)[0]
        main_rows = _select_main_spellings(spellings, spelling_rows, author_rows)
        main_spellings = spellings.iloc[main_rows].reset_index(drop=True)

        # Each author is represented by a mention with a fixed ID, if there is one.
        fixed_mentions = np.flatnonzero(fixed_ids != "")
        representatives = np.zeros(len(main_rows), np.int64)
        representatives[author_rows] = np.arange(len(author_rows))
        representatives[author_rows[fixed_mentions]] = fixed_mentions
        ids = fixed_ids.iloc[representatives].to_numpy(object, copy=True)
        has_fixed_id = ids != ""
        # Among namesakes, the author with the most mentions gets the ID without a number.
        rows = np.flatnonzero(~has_fixed_id)
        rows = rows[np.argsort(-np.bincount(author_rows)[rows], kind="stable")]
        ids[rows] = list(generate_ids(main_spellings[name_column].to_numpy(object)[rows], ids))

        authors = pd.DataFrame(
            {
                "author_id": ids,
                "name": main_spellings[name_column],
                "family": main_spellings["family"],
                "main_spelling": main_rows,
                "has_fixed_id": has_fixed_id,
            }
        )
        is_overridden = np.zeros(len(mentions), bool)
        return cls(spellings, spelling_rows, paper_rows, authors, author_rows, is_overridden)

    def build_author_table(self, mentions: pa.Table) -> pa.Table:
        """Return the stored columns of the authors that have a mention, in row order."""
        mask, author_count = self.author_rows != NO_AUTHOR, len(self.authors)
        author_rows = self.author_rows[mask]
        spellings = pa.array(self.spellings["spelling"], pa.string()).take(self.spelling_rows[mask])
        ids = mentions["ids"].filter(mask).combine_chunks()
        pair_keys = pd.unique(self.paper_rows[mask] * author_count + author_rows)
        paper_counts = np.bincount(pair_keys % author_count, minlength=author_count)
        columns = {
            c: pa.array(self.authors[c], pa.string()) for c in ("author_id", "name", "family")
        }
        columns |= {
            "spellings": rank_texts(author_rows, spellings, author_count),
            "ids": rank_texts(author_rows[ids.value_parent_indices()], ids.flatten(), author_count),
            "papers": paper_counts,
        }
        return pa.table(columns).filter(paper_counts > 0)


def factorize_spellings(mentions: pa.Table) -> tuple[pd.DataFrame, np.ndarray]:
    """Return the distinct spellings, and each mention's row among them.

    Besides its parts, each has a `name` ("Family, Given, Suffix") and a verbatim `spelling`.
    """
    columns = ["family", "given", "suffix", "verbatim"]
    names = mentions.select(columns).to_pandas()
    spelling_rows = names.groupby(columns, sort=False).ngroup().to_numpy()
    table = names.iloc[np.unique(spelling_rows, return_index=True)[1]].reset_index(drop=True)
    table["name"] = table["family"]
    for column in ("given", "suffix"):
        table["name"] += (", " + table[column]).where(table[column] != "", "")
    table["spelling"] = table["verbatim"].where(table["verbatim"] != "", table["name"])
    return table, spelling_rows


def generate_ids(names: Iterable[str], existing_ids: Iterable[str]) -> Iterator[str]:
    """Yield a unique slug for each of `names`, with a number appended on a collision.

    >>> list(generate_ids(["Müller, J.-P.", "Wang, Lei", "Wang, Lei"], ["wang-lei-2"]))
    ['muller-j-p', 'wang-lei', 'wang-lei-3']
    """
    used_ids = set(existing_ids)
    counters: dict[str, Iterator[int]] = {}
    for name in names:
        id_ = slug = "-".join(normalize_words(name))[:MAX_ID_LENGTH] or "author"
        while id_ in used_ids:
            id_ = f"{slug}-{next(counters.setdefault(slug, count(2)))}"
        used_ids.add(id_)
        yield id_


def rank_texts(
    group_ids: np.ndarray,
    texts: pa.Array | pa.ChunkedArray,
    group_count: int,
    limit: int | None = None,
) -> pa.ListArray:
    """Return each group's distinct `texts` by descending frequency, then alphabetically.

    >>> rank_texts(np.array([0, 0, 0, 2]), pa.array(list("abbc")), 3).to_pylist()
    [['b', 'a'], [], ['c']]
    """
    codes, categories = pd.factorize(texts.to_pandas(), sort=True)
    return rank_codes(group_ids, codes, pa.array(categories, pa.string()), group_count, limit)


def rank_codes(
    group_ids: np.ndarray,
    codes: np.ndarray,
    categories: pa.Array,
    group_count: int,
    limit: int | None = None,
) -> pa.ListArray:
    """Return each group's `categories[codes]` by descending frequency, at most `limit` of them."""
    width = max(len(categories), 1)
    keys, counts = np.unique(group_ids.astype(np.int64) * width + codes, return_counts=True)
    group_ids, codes = np.divmod(keys[np.lexsort((-counts, keys // width))], width)
    if limit:
        mask = np.arange(len(group_ids)) - np.searchsorted(group_ids, group_ids) < limit
        group_ids, codes = group_ids[mask], codes[mask]
    offsets = np.searchsorted(group_ids, np.arange(group_count + 1)).astype(np.int32)
    values = categories.take(codes)
    values = values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values
    return pa.ListArray.from_arrays(offsets, values)


def _select_main_spellings(
    spellings: pd.DataFrame, spelling_rows: np.ndarray, author_rows: np.ndarray
) -> np.ndarray:
    """Return each author's most frequent spelling, preferring full given names and mixed case."""
    keys, counts = np.unique(author_rows * len(spellings) + spelling_rows, return_counts=True)
    authors, rows = np.divmod(keys, len(spellings))
    names = spellings["name"]
    criteria = (
        spellings["given"].str.contains(r"[^\s.\-][^\s.\-A-Z]|[A-Z]{4}").to_numpy()[rows],
        (names != names.str.upper()).to_numpy()[rows],
        counts,
        spellings["spelling"].str.contains(",", regex=False).to_numpy()[rows],
        names.str.len().to_numpy()[rows],
        # Of otherwise equal spellings, the one with accents sorts last.
        np.argsort(names.argsort(kind="stable").to_numpy())[rows],
    )
    order = np.lexsort((*reversed(criteria), authors))
    return rows[order][np.cumsum(np.bincount(authors)) - 1]
