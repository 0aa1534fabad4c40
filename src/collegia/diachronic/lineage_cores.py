"""The tests of whether a match carries the core of a lineage."""

import numpy as np
import pyarrow as pa
from scipy.sparse import block_array, csr_array, eye_array
from scipy.sparse.csgraph import maximum_flow

from collegia._utils.arrays import BoolArray, FloatArray, IntArray, enumerate_segments, find_indices
from collegia._utils.sparse import build_incidence_matrix, count_row_entries, get_entry_rows
from collegia.communities.cover import ScoredCover
from collegia.diachronic.matching import TOLERANCE

MIN_CORE_SHARE = 1 / 4
MIN_LEADER_PAPERS = 3
MIN_CUT_SHARE = 1 / 2


def mask_core_matches(
    source: ScoredCover,
    target: ScoredCover,
    source_ids: IntArray,
    target_ids: IntArray,
    source_shares: FloatArray,
    author_papers: csr_array,
) -> BoolArray:
    """Return a mask of the matches whose shared authors are more than the source's periphery.

    They include a member with the source's maximum paper count, or have `MIN_CORE_SHARE` of its
    returning members. If that maximum is at least `MIN_LEADER_PAPERS`, they also have more than one
    paper between them.

    Parameters
    ----------
    source_ids, target_ids, source_shares
        The communities of each match, and its share of the source's returning members.
    author_papers
        The binary authors x papers matrix of the source's period.
    """
    shared = _find_shared_authors(source, target, source_ids, target_ids)
    max_counts = np.zeros(len(source.sizes), np.int64)
    np.maximum.at(max_counts, source.community_ids, source.paper_counts[source.authors])
    max_counts, rows = max_counts[source_ids], get_entry_rows(shared)
    is_leader = source.paper_counts[shared.indices] == max_counts[rows]
    has_leader = np.bincount(rows, is_leader, len(source_ids)) > 0
    is_one_paper_tie = count_row_entries(shared @ author_papers) <= 1
    is_one_paper_tie &= max_counts >= MIN_LEADER_PAPERS
    return has_leader | ((source_shares >= MIN_CORE_SHARE - TOLERANCE) & ~is_one_paper_tie)


def _find_shared_authors(
    source: ScoredCover, target: ScoredCover, source_ids: IntArray, target_ids: IntArray
) -> csr_array:
    """Return the binary matches x authors matrix of shared authors."""
    # A giant has many matches, so only the smaller community of each match is enumerated.
    source_sizes, target_sizes = source.sizes[source_ids], target.sizes[target_ids]
    starts = np.where(
        source_sizes <= target_sizes,
        source.matrix.indptr[source_ids - 1],
        target.matrix.indptr[target_ids - 1] + len(source.authors),
    )
    rows, offsets = enumerate_segments(np.minimum(source_sizes, target_sizes))
    authors = np.append(source.authors, target.authors)[starts[rows] + offsets]
    mask = source.find_memberships(source_ids[rows], authors) >= 0
    mask &= target.find_memberships(target_ids[rows], authors) >= 0
    shape = len(source_ids), len(source.paper_counts)
    return build_incidence_matrix(rows[mask], authors[mask], shape)


def are_one_group(
    author_papers: csr_array, members: IntArray, in_core: BoolArray, in_match: BoolArray
) -> bool:
    """Return whether the members `in_core` and the members `in_match` are one group.

    Detection sometimes joins two groups that share a paper or two. If one matches the period before
    and the other the period after, a lineage that followed both matches would change group.

    The sets are one group if the authors in both have `MIN_CUT_SHARE` of the authorships of either.
    Otherwise the minimum cut between them, counted in papers by at least two members, must reach
    `MIN_CUT_SHARE` of such papers of either set.

    Parameters
    ----------
    author_papers
        The binary authors x papers matrix of the community's period.
    members
        The author indices of the community's members.
    in_core, in_match
        Masks of the `members` shared with the lineage's previous step, and with the match's target.
    """
    counts = author_papers.indptr[members + 1] - author_papers.indptr[members]
    min_count = min(counts[in_core].sum(), counts[in_match].sum())
    if counts[in_core & in_match].sum() >= MIN_CUT_SHARE * min_count:
        return True
    rows = author_papers[members]
    papers, member_counts = np.unique(rows.indices, return_counts=True)
    incidence = rows[:, papers[member_counts > 1]]
    core_papers, match_papers = (mask @ incidence > 0 for mask in (in_core, in_match))
    min_count = min(core_papers.sum(), match_papers.sum())
    return bool(compute_paper_cut(incidence, in_core, in_match) >= MIN_CUT_SHARE * min_count)


def compute_paper_cut(incidence: csr_array, is_source: BoolArray, is_sink: BoolArray) -> int:
    """Return the minimum number of papers whose removal separates two sets of authors.

    `incidence` is authors x papers. Every paper of an author in both sets is in the cut.

    >>> chain = csr_array([[1, 1, 0], [1, 1, 1], [0, 0, 1]])
    >>> compute_paper_cut(chain, np.array([True, False, False]), np.array([False, False, True]))
    1
    """
    if not incidence.nnz:
        return 0
    # The nodes are the source, the sink, the other authors, and each paper's inlet and outlet.
    others, paper_count = incidence[~(is_source | is_sink)], incidence.shape[1]
    others = others[count_row_entries(others) > 1]
    source, sink = (csr_array([mask @ incidence > 0]) for mask in (is_source, is_sink))
    blocks = [
        [csr_array((1, 1)), None, None, source, None],
        [None, csr_array((1, 1)), None, None, None],
        [None, None, csr_array((others.shape[0],) * 2), others, None],
        [None, None, None, None, eye_array(paper_count)],
        [None, sink.T, others.T, None, None],
    ]
    return int(maximum_flow(block_array(blocks, format="csr", dtype=np.int32), 0, 1).flow_value)


def build_author_papers(bylines: pa.Table, author_ids: pa.Array) -> csr_array:
    """Return the binary `author_ids` x papers matrix of a period's uncapped `bylines`."""
    bylines = bylines.filter(~bylines["capped"].to_numpy())
    paper_ids = bylines["paper_id"].unique()
    rows = find_indices(bylines["author_id"], author_ids)
    columns = find_indices(bylines["paper_id"], paper_ids)
    return build_incidence_matrix(rows, columns, (len(author_ids), len(paper_ids)))
