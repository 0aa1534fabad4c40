"""Feature maximisation (F-max), and the selection of salient members by it."""

import numpy as np
from scipy.sparse import csr_array

from collegia._utils.sparse import (
    count_column_entries,
    count_row_entries,
    get_entry_rows,
    make_binary,
    replace_values,
)

# Thresholds are scaled by this, so that rounding errors do not break ties.
THRESHOLD_FACTOR = 1 - 1e-9


def compute_feature_f(
    weights: csr_array,
    feature_totals: np.ndarray | None = None,
    class_totals: np.ndarray | None = None,
) -> csr_array:
    """Compute the feature F-measure FF, the harmonic mean of feature recall and precision.

    For a feature with weight w in a class, recall is w / (the feature's total) and precision is
    w / (the class's total).

    Parameters
    ----------
    weights
        A classes x features matrix.
    feature_totals, class_totals
        The denominators. They default to the column and row sums of `weights`.

    Returns
    -------
    csr_array
        FF for each stored entry of `weights`.

    Examples
    --------
    >>> compute_feature_f(csr_array([[27, 35, 16], [16, 65, 16]])).toarray().round(3).tolist()
    [[0.446, 0.393, 0.291], [0.229, 0.66, 0.248]]
    """
    feature_totals = weights.sum(axis=0) if feature_totals is None else feature_totals
    class_totals = weights.sum(axis=1) if class_totals is None else class_totals
    totals = feature_totals[weights.indices] + class_totals[get_entry_rows(weights)]
    # The harmonic mean of w/a and w/b is 2w / (a + b).
    return replace_values(weights, 2 * weights.data / np.where(totals > 0, totals, 1))


def score_members(
    cover: csr_array, adjacency: csr_array, *, published: bool = False
) -> tuple[csr_array, np.ndarray]:
    """Compute the FF of each membership, and select the salient ones.

    The classes are communities and the features are nodes. w is the edge weight between the node
    and the community's members, the node's total is its strength, and the community's total is the
    sum of w over its members.

    Parameters
    ----------
    cover
        The communities.
    adjacency
        A symmetric weight matrix with sorted indices and an empty diagonal.
    published
        If false, a member is salient if its FF is at least the mean of its community, so every
        community has one. If true, its FF must be at least its mean over the communities that it
        is adjacent to, and at least the mean of those means over all nodes.

    Returns
    -------
    ff : csr_array
        `cover`, with FF as its values.
    salient : numpy.ndarray
        A mask over `ff.data`.

    References
    ----------
    Dugué, Tebbakh, Cuxac and Lamirel (2015). Feature selection and complex networks methods for an
    analysis of collaboration evolution in science. ISKO 2015.
    """
    # This loads numba, which is slow to import, and which the labelling steps do not need.
    from collegia.communities.overlaps import compute_internal_weights

    internal, strengths = compute_internal_weights(cover, adjacency), adjacency.sum(axis=1)
    ff = compute_feature_f(internal, strengths)
    if published and ff.nnz:
        all_ff = compute_feature_f(make_binary(ff) @ adjacency, strengths, internal.sum(axis=1))
        community_counts = count_column_entries(all_ff)
        node_means = all_ff.sum(axis=0) / np.maximum(community_counts, 1)
        global_mean = node_means.sum() / max(np.count_nonzero(community_counts), 1)
        thresholds = np.maximum(node_means[ff.indices], global_mean)
    else:
        thresholds = (ff.sum(axis=1) / np.maximum(count_row_entries(ff), 1))[get_entry_rows(ff)]
    return ff, ff.data >= THRESHOLD_FACTOR * thresholds
