"""Statistics of lineages: their top authors, their topic drift and their member turnover."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from collegia._utils.arrays import BoolArray, FloatArray, IntArray
from collegia._utils.sparse import count_row_entries, get_entry_rows
from collegia.diachronic.lineages import LineageGraph, Step
from collegia.diachronic.pair_report import MAX_TOPICS, Record, round_values
from collegia.topics.weights import normalize_weights

MAX_AUTHORS = 5

# The destinations of authors who are in no lineage.
UNAFFILIATED, INACTIVE = 0, -1
STATUSES = {UNAFFILIATED: "unaffiliated", INACTIVE: "inactive"}


def find_top_authors(graph: LineageGraph, paper_counts: IntArray) -> tuple[IntArray, list[slice]]:
    """Return the top authors of all lineages, concatenated, and the slice of each lineage ID.

    A community's `paper_counts` are credited to its members in proportion to FF, which is not
    comparable between communities of different sizes. Only salient authors are listed, unless the
    lineage has none.
    """
    parts = []
    for snapshot, offset in zip(graph.snapshots, graph.row_offsets, strict=True):
        cover, rows = snapshot.cover, offset + snapshot.cover.community_ids
        totals = cover.sum_by_community(cover.ff)[cover.community_ids]
        shares = cover.ff / np.where(totals > 0, totals, 1)
        parts.append((rows, cover.authors, shares * (paper_counts[rows] + 1), cover.salient))
    rows, authors, credits, salient = map(np.concatenate, zip(*parts, strict=True))
    stride = len(graph.snapshots[0].author_ids)
    keys, inverse = np.unique(graph.row_lineages[rows] * stride + authors, return_inverse=True)
    lineages, authors = np.divmod(keys, max(stride, 1))
    is_salient = np.bincount(inverse, salient) > 0
    order = np.lexsort((-np.bincount(inverse, credits).round(9), ~is_salient, lineages))
    ranks = np.arange(len(order)) - np.searchsorted(lineages, lineages)
    lacks_salient = np.bincount(lineages, is_salient)[lineages] == 0
    top = order[(ranks < MAX_AUTHORS) & (is_salient[order] | lacks_salient)]
    ends = np.cumsum(np.bincount(lineages[top], minlength=len(graph.lineages) + 1))
    return authors[top], [slice(*span) for span in pairwise([0, *ends.tolist()])]


class TopicProfiles(NamedTuple):
    """Each field has one element per row of the lineage graph. Unknown values are None."""

    top_topics: list[list[tuple[int, float]]]  # topics and their shares
    drift: list[float | None]
    text_coverage: list[float | None]


def compute_topic_profiles(
    graph: LineageGraph, incidence: csr_array, mixtures: csr_array, has_text: BoolArray
) -> TopicProfiles:
    """Compute each community's topic mixture, and its drift since the lineage's previous step.

    The mixture is the mean over the community's papers. Drift is the total variation distance.

    Parameters
    ----------
    incidence
        A binary matrix of the rows of `graph` x papers.
    mixtures
        The papers' comparable topic mixtures, which do not depend on having an abstract.
    has_text
        A mask of the papers with more text than a title.
    """
    shares = normalize_weights((incidence @ mixtures).astype(float)).sorted_indices()
    paper_counts = count_row_entries(incidence)
    coverage = incidence @ has_text.astype(float) / np.where(paper_counts > 0, paper_counts, np.nan)
    drift = _compute_drift(graph.row_lineages, shares)
    return TopicProfiles(_list_top_topics(shares), round_values(drift), round_values(coverage))


def _list_top_topics(shares: csr_array) -> list[list[tuple[int, float]]]:
    rows = get_entry_rows(shares)
    order = np.lexsort((-shares.data.round(9), rows))
    top = order[np.arange(len(rows)) - shares.indptr[rows] < MAX_TOPICS]
    topics, values = shares.indices[top] + 1, shares.data[top].round(3)
    items = list(zip(topics.tolist(), values.tolist(), strict=True))
    ends = np.cumsum(np.minimum(count_row_entries(shares), MAX_TOPICS)).tolist()
    return [items[start:end] for start, end in pairwise([0, *ends])]


def _compute_drift(row_lineages: IntArray, shares: csr_array) -> FloatArray:
    [rows] = np.nonzero(row_lineages * count_row_entries(shares))
    rows = rows[np.argsort(row_lineages[rows], kind="stable")]
    same_lineage = np.diff(row_lineages[rows]) == 0
    previous, current = rows[:-1][same_lineage], rows[1:][same_lineage]
    drift = np.full(shares.shape[0], np.nan)
    drift[current] = abs(shares[current] - shares[previous]).sum(axis=1) / 2
    return drift


class Turnover:
    """The authors who join and leave each lineage, and the destinations of those who leave."""

    def __init__(self, graph: LineageGraph) -> None:
        covers = [snapshot.cover for snapshot in graph.snapshots]
        self._author_ids = graph.snapshots[0].author_ids.to_pylist()
        self._members = [cover.authors.tolist() for cover in covers]
        self._ends = [cover.matrix.indptr.tolist() for cover in covers]
        self._destinations = []
        for cover, lineage_ids in zip(covers, graph.lineage_ids, strict=True):
            destinations = np.where(cover.is_active, UNAFFILIATED, INACTIVE).astype(np.int32)
            # An author in several communities is assigned to the first, which is the largest.
            authors, entries = np.unique(cover.authors, return_index=True)
            destinations[authors] = lineage_ids[cover.community_ids[entries]]
            self._destinations.append(destinations)

    def get_members(self, step: Step) -> list[int]:
        ends = self._ends[step.period]
        return self._members[step.period][ends[step.community - 1] : ends[step.community]]

    def compare_steps(self, previous: Step | None, step: Step) -> Record:
        if previous is None:
            return {"size": len(self.get_members(step)), "change": None, "joined": [], "left": []}
        old, new = set(self.get_members(previous)), set(self.get_members(step))
        return {
            "size": len(new),
            "change": len(new) - len(old),
            "joined": [self._author_ids[author] for author in sorted(new - old)],
            "left": self.group_by_destination(sorted(old - new), step.period),
        }

    def group_by_destination(self, authors: Iterable[int], period: int) -> list[Record]:
        """Group `authors` by their destination in `period`: lineages first, by descending count."""
        groups = defaultdict(list)
        for author in authors:
            groups[self._destinations[period].item(author)].append(self._author_ids[author])
        return [
            {
                "to": None if key in STATUSES else key,
                "status": STATUSES.get(key, "moved"),
                "authors": groups[key],
            }
            for key in sorted(groups, key=lambda key: (key in STATUSES, -len(groups[key]), key))
        ]
