"""The joint papers behind each event, and the score of their change between the periods."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.special import xlogy

from collegia._utils.arrays import FloatArray, IntArray, mark_run_starts, search_sorted_keys
from collegia._utils.sparse import (
    build_incidence_matrix,
    count_row_entries,
    filter_entries,
    get_entry_rows,
    replace_values,
)
from collegia.communities.cover import ScoredCover
from collegia.diachronic.events import EventLabels, EventType
from collegia.diachronic.overlap import Overlaps
from collegia.diachronic.paper_pool import PaperPool

TESTED_TYPES = [
    EventType.SPLIT,
    EventType.MERGE,
    EventType.APPEAR,
    EventType.VANISH,
    EventType.DISPERSE,
]


@dataclass(frozen=True)
class Evidence:
    """One row per event, in the order of `list_events`. A `continue` has no papers.

    Parameters
    ----------
    event_types
        Each event's `EventType`.
    part_ids
        The target of a split, or the source of a merge, whose papers are counted. Otherwise 0.
    papers
        The events x papers matrix of joint papers. Its columns are the rows of the pool.
    counts, totals
        The number of joint papers, and of the papers that they are counted among. Column 0 is the
        source period and column 1 the target period.
    scores
        The test statistic. It is positive if the joint papers change in the event's direction.
    """

    event_types: IntArray
    part_ids: IntArray
    papers: csr_array
    counts: IntArray
    totals: IntArray
    scores: FloatArray


def collect_evidence(
    matches: Overlaps,
    labels: EventLabels,
    source: ScoredCover,
    target: ScoredCover,
    pool: PaperPool,
) -> Evidence:
    """Count and score each event's joint papers, without capped papers and those in both periods.

    The parts of a split or merge are the shared authors of its matches. Each part's papers with
    another part are counted among all its papers, and the part with the highest score is reported.
    Newcomers are in no part, or turnover alone would be evidence.

    For the other events, a joint paper has two members as authors. It is counted among the papers
    of the returning members for `disperse`, and among all papers for `appear` and `vanish`.
    """
    # Indices into `types` and `members` are source IDs, followed by target IDs plus `offset`.
    types, offset = np.concatenate(labels), len(labels.source)
    is_counted = pool.is_exclusive & ~pool.is_capped
    periods = np.column_stack([pool.in_source, pool.in_target]) * is_counted[:, None].astype(int)
    entry_mask = is_counted[get_entry_rows(pool.authorships)]
    papers_by_author = filter_entries(pool.authorships, entry_mask).T.tocsr()

    members = _select_unmatched_members(labels, source, target)
    member_papers, member_totals = _find_joint_papers(members, papers_by_author, periods)
    member_totals[np.isin(types, (EventType.APPEAR, EventType.VANISH))] = periods.sum(axis=0)

    part_events = np.concatenate([matches.source_ids, offset + matches.target_ids])
    parts = _select_parts(matches, source, part_events, types)
    part_papers, part_totals = _find_crossing_papers(parts, part_events, papers_by_author, periods)

    # Each event has one candidate row per part or, if it has no parts, its row of `members`.
    [part_rows] = np.nonzero(np.isin(types[part_events], (EventType.SPLIT, EventType.MERGE)))
    [member_rows] = np.nonzero(~np.isin(types, (EventType.NONE, EventType.SPLIT, EventType.MERGE)))
    events = np.concatenate([part_events[part_rows], member_rows])
    part_ids = np.concatenate([matches.target_ids, matches.source_ids])[part_rows]
    part_ids = np.concatenate([part_ids, np.zeros(len(member_rows), np.int64)])
    papers = vstack([part_papers[part_rows], member_papers[member_rows]], format="csr")
    counts, totals = (
        papers @ periods,
        np.vstack([part_totals[part_rows], member_totals[member_rows]]),
    )
    signs = np.where(np.isin(types[events], (EventType.MERGE, EventType.APPEAR)), -1, 1)
    scores = score_changes(counts, totals, signs)
    order = np.lexsort((-scores, events))
    best = order[mark_run_starts(events[order])]
    columns = counts[best], totals[best], scores[best]
    return Evidence(types[events[best]], part_ids[best], papers[best].sorted_indices(), *columns)


def score_changes(counts: IntArray, totals: IntArray, signs: IntArray) -> FloatArray:
    """Return the root of each 2 x 2 table's G statistic, or 0 if it contradicts the event.

    Both `counts` and `counts / totals` must fall where `signs` is 1, and rise where it is -1. A
    share that falls only because `totals` grows is no evidence that authors stopped collaborating.

    >>> counts, totals = np.array([[8, 0], [8, 8]]), np.array([[10, 10], [10, 99]])
    >>> score_changes(counts, totals, np.array([1, 1])).round(2).tolist()
    [4.11, 0.0]
    """
    observed = np.stack([counts, totals - counts], axis=1).astype(float)
    grand_totals = np.maximum(totals.sum(axis=1), 1)[:, None, None]
    expected = observed.sum(axis=2, keepdims=True) * totals[:, None, :] / grand_totals
    deviances = 2 * (xlogy(observed, observed) - xlogy(observed, expected)).sum(axis=(1, 2))
    is_consistent = signs * (counts[:, 0] - counts[:, 1]) > 0
    is_consistent &= signs * (counts[:, 0] * totals[:, 1] - counts[:, 1] * totals[:, 0]) > 0
    # Rounding keeps ties independent of the last bit of the logarithm.
    return np.round(np.sqrt(np.maximum(deviances, 0)), 6) * is_consistent


def _select_unmatched_members(
    labels: EventLabels, source: ScoredCover, target: ScoredCover
) -> csr_array:
    """Return the members of the communities that appear or vanish, and those who disperse."""
    matrices = []
    for types, cover, other in (labels.source, source, target), (labels.target, target, source):
        entry_types = types[cover.community_ids]
        mask = np.isin(entry_types, (EventType.APPEAR, EventType.VANISH))
        mask |= (entry_types == EventType.DISPERSE) & other.is_active[cover.authors]
        shape = len(types), len(cover.is_active)
        matrices.append(
            build_incidence_matrix(cover.community_ids[mask], cover.authors[mask], shape)
        )
    return vstack(matrices, format="csr")


def _select_parts(
    matches: Overlaps, source: ScoredCover, part_events: IntArray, types: IntArray
) -> csr_array:
    """Return each match's authors as a part of its source's split, then of its target's merge.

    Where communities overlap, an author in several parts of an event is omitted from all of them.
    """
    parts = np.concatenate([matches.entry_pairs, len(matches.source_ids) + matches.entry_pairs])
    authors = np.tile(source.authors[matches.source_entries], 2)
    keys = part_events[parts] * len(source.is_active) + authors
    _, inverse, part_counts = np.unique(keys, return_inverse=True, return_counts=True)
    mask = np.isin(types[part_events[parts]], (EventType.SPLIT, EventType.MERGE))
    mask &= part_counts[inverse] == 1
    shape = len(part_events), len(source.is_active)
    return build_incidence_matrix(parts[mask], authors[mask], shape)


def _find_crossing_papers(
    parts: csr_array, part_events: IntArray, papers_by_author: csr_array, periods: IntArray
) -> tuple[csr_array, IntArray]:
    """Return each part's papers with another part of its event, and its paper count by period."""
    papers = _binarize(parts @ papers_by_author)
    keys = part_events[get_entry_rows(papers)] * papers.shape[1] + papers.indices
    _, inverse, part_counts = np.unique(keys, return_inverse=True, return_counts=True)
    return filter_entries(papers, part_counts[inverse] > 1), papers @ periods


def _find_joint_papers(
    members: csr_array, papers_by_author: csr_array, periods: IntArray
) -> tuple[csr_array, IntArray]:
    """Return each row's papers by two or more `members`, and the count by period of those by any.

    A joint paper has an author other than the row's most prolific member, so that hub is only
    looked up. An author of n papers in n communities then costs n steps, not n².
    """
    rows = get_entry_rows(members)
    order = np.lexsort((-count_row_entries(papers_by_author)[members.indices], rows))
    is_hub = np.zeros(members.nnz, bool)
    is_hub[order[mark_run_starts(rows[order])]] = True
    hubs = np.zeros(members.shape[0], np.int64)
    hubs[rows[is_hub]] = members.indices[is_hub]

    author_counts, stride = filter_entries(members, ~is_hub) @ papers_by_author, len(periods)
    keys = get_entry_rows(papers_by_author).astype(np.int64) * stride + papers_by_author.indices
    queries = hubs[get_entry_rows(author_counts)] * stride + author_counts.indices
    has_hub = search_sorted_keys(keys, queries) >= 0
    papers = _binarize(author_counts)
    totals = filter_entries(members, is_hub) @ (papers_by_author @ periods)
    totals += filter_entries(papers, ~has_hub) @ periods
    return filter_entries(papers, author_counts.data + has_hub > 1), totals


def _binarize(matrix: csr_array) -> csr_array:
    return replace_values(matrix, np.ones(matrix.nnz, np.int32))
