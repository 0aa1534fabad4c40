"""Community names, from the distinctive phrases of their papers and their top-ranked members."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from collegia._utils.sparse import (
    build_incidence_matrix,
    count_column_entries,
    count_row_entries,
    factorize_labels,
    filter_entries,
    get_entry_rows,
    make_binary,
    replace_values,
)
from collegia.communities.cover import concatenate_methods
from collegia.communities.fmax import compute_feature_f
from collegia.tables.communities import filter_by_method
from collegia.text.phrase_selection import select_distinct_phrases

MAX_CANDIDATE_PHRASES = 16
MAX_PHRASES = 5
MAX_AUTHORS = 3
PHRASES_PER_NAME = 2
AUTHORS_PER_NAME = 2


@dataclass(frozen=True)
class PaperPhrases:
    """A papers x phrases weight matrix. Its papers are the background that groups are scored on."""

    papers: pd.Index
    phrases: list[str]
    matrix: csr_array

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, papers: pd.Index) -> Self:
        """Build the matrix from the rows of the phrase table `frame` that belong to `papers`."""
        codes, paper_ids = factorize_labels(frame["paper_id"])
        rows = papers.get_indexer(paper_ids)[codes]
        frame = frame[rows >= 0]
        columns, phrases = factorize_labels(frame["phrase"])
        entries = frame["weight"].to_numpy(float), (rows[rows >= 0], columns)
        return cls(papers, phrases.tolist(), csr_array(entries, (len(papers), len(phrases))))

    def find_distinctive_phrases(self, groups: csr_array) -> list[list[str]]:
        """Return up to `MAX_PHRASES` phrases for each row of a groups x papers binary matrix.

        FF alone favours phrases that occur in one paper, so the score is FF times the excess: the
        number of the group's papers with the phrase, minus its expectation for random papers.
        """
        ff = compute_feature_f(groups @ self.matrix, self.matrix.sum(axis=0))
        scores = ff.multiply(self._compute_excess(groups)).tocsr()
        scores.sort_indices()
        ranked = scores.indices[np.lexsort((-scores.data, get_entry_rows(scores)))]
        starts = scores.indptr[:-1]
        ends = np.minimum(scores.indptr[1:], starts + MAX_CANDIDATE_PHRASES)
        return [
            select_distinct_phrases([self.phrases[i] for i in ranked[a:b].tolist()], MAX_PHRASES)
            for a, b in zip(starts.tolist(), ends.tolist(), strict=True)
        ]

    def _compute_excess(self, groups: csr_array) -> csr_array:
        counts = groups @ make_binary(self.matrix)
        # Adding 1 keeps the excess positive for a group that contains every paper.
        rates = count_column_entries(self.matrix) / (len(self.papers) + 1)
        expected = count_row_entries(groups)[get_entry_rows(counts)] * rates[counts.indices]
        excess = counts.data - expected
        return filter_entries(replace_values(counts, excess), excess > 0)


def build_name_table(
    summary: pd.DataFrame,
    members: pd.DataFrame,
    papers: pd.DataFrame,
    paper_phrases: PaperPhrases,
    short_names: pd.Series,
) -> pd.DataFrame:
    """Name each community of a period.

    Parameters
    ----------
    summary, members, papers
        The period's tables of communities, of their members and of their papers.
    paper_phrases
        The phrases of the period's papers.
    short_names
        The result of `get_short_names`.

    Returns
    -------
    pandas.DataFrame
        Each community's `name`, which is unique within its method, `phrases` and `authors`.
    """
    frames = {}
    for method, communities in summary.groupby("method"):
        rows, count = filter_by_method(papers, method), len(communities)
        columns = paper_phrases.papers.get_indexer(rows["paper_id"])
        shape = count, len(paper_phrases.papers)
        groups = build_incidence_matrix(rows["community"] - 1, columns, shape)
        phrases = paper_phrases.find_distinctive_phrases(groups)
        authors = _list_top_authors(filter_by_method(members, method), short_names, count)
        names = make_distinct_names(phrases, authors, communities["giant"].tolist())
        frames[method] = communities[["community"]].assign(
            name=names, phrases=phrases, authors=authors
        )
    return concatenate_methods(frames)


def _list_top_authors(members: pd.DataFrame, short_names: pd.Series, count: int) -> list[list[str]]:
    """Rank the salient members of `count` communities by FF, or all members if none is salient."""
    has_salient = members.groupby("community")["salient"].transform("any")
    ranked = members[members["salient"] | ~has_salient].sort_values(
        ["community", "ff"], ascending=[True, False], kind="stable"
    )
    ranked = ranked.groupby("community").head(MAX_AUTHORS)
    names = short_names.reindex(ranked["author_id"]).tolist()
    starts = np.searchsorted(ranked["community"], np.arange(count + 1) + 1).tolist()
    return [names[start:end] for start, end in pairwise(starts)]


def get_short_names(authors: pd.DataFrame) -> pd.Series:
    """Map each `author_id` to its `family` if it has most of the `papers` under it, else `name`."""
    family_papers = authors.groupby("family")["papers"].transform("sum")
    is_unambiguous = (2 * authors["papers"] > family_papers) & (authors["family"] != "")
    given_first = authors["name"].str.replace(
        r"^([^,]+), ([^,]+)(?:,( .*))?$", r"\2 \1\3", regex=True
    )
    return authors["family"].where(is_unambiguous, given_first).set_axis(authors["author_id"])


def make_distinct_names(
    phrases: Sequence[Sequence[str]], authors: Sequence[Sequence[str]], giant: Sequence[bool]
) -> list[str]:
    """Return a unique name for each group, from its ranked `phrases` and `authors`.

    >>> make_distinct_names([["parsing", "treebanks", "tagging"], [], ["parsing"]],
    ...     [["Roy", "Ito", "Berg"], ["Roy", "Ito"], ["Roy"]], [False, False, True])
    ['parsing, treebanks (Roy & Ito)', 'Roy & Ito', 'Giant cluster, not one group']
    """
    names: dict[str, None] = {}
    duplicate_counts: Counter[str] = Counter()
    for group in zip(phrases, authors, giant, strict=True):
        name = _format_name(*group)
        if name in names:
            name = stem = _format_name(*group, extra=1)
            while name in names:
                duplicate_counts[stem] += 1
                name = f"{stem} #{duplicate_counts[stem] + 1}"
        names[name] = None
    return list(names)


def _format_name(
    phrases: Sequence[str], authors: Sequence[str], giant: bool, extra: int = 0
) -> str:
    if giant:
        return "Giant cluster, not one group"
    subject = ", ".join(phrases[: PHRASES_PER_NAME + extra])
    byline = " & ".join(authors[: AUTHORS_PER_NAME + extra])
    return f"{subject} ({byline})" if subject and byline else subject or byline or "Unnamed group"
