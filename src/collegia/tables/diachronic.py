"""Communities and authors across periods."""

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from collegia._utils.arrays import IntArray
from collegia.tables import paths
from collegia.tables.communities import COMMUNITY
from collegia.tables.table import BOOL, FLOAT, INT, INTS, TEXT, TEXTS, Table

# `source` and `target` are communities. Support is null when there are no replicates.
MATCHES = Table(
    paths.MATCHES,
    {
        "method": TEXT,
        "source": INT,
        "target": INT,
        "shared_authors": INT,
        "share_of_source": FLOAT,
        "share_of_target": FLOAT,
        "returning_share_of_source": FLOAT,
        "returning_share_of_target": FLOAT,
        "p_target_given_source": FLOAT,
        "p_source_given_target": FLOAT,
        "support": FLOAT,
        "kernel": TEXTS,  # author IDs
    },
    order=("method", "source", "target"),
)

# Within a method, in the report's order: lasting groups first, then by size.
EVENTS = Table(
    paths.EVENTS,
    {
        "method": TEXT,
        "type": TEXT,
        "sources": INTS,
        "targets": INTS,
        "support": FLOAT,
        "lasting": BOOL,
        "detected_type": TEXT,  # `split` or `merge` where `type` is `regroup`
        "q_value": FLOAT,  # null for `continue`, as is `evidence`
        "significant": BOOL,
        "evidence": pa.struct(
            {
                "summary": TEXT,
                "count_before": INT,
                "count_after": INT,
                "total_before": INT,
                "total_after": INT,
                "papers_before": TEXTS,
                "papers_after": TEXTS,
                "part": INT,  # the target of a split, or source of a merge, that is counted
            }
        ),
    },
    order=("method",),
)

# The scores of the events in permuted periods. A method has no rows for a permutation in which it
# was not computed.
DECOYS = Table(
    paths.DECOYS,
    {"method": TEXT, "permutation": INT, "type": TEXT, "scores": pa.list_(FLOAT)},
    order=("method", "permutation", "type"),
)

CDLIB_DECOYS = DECOYS.with_path(paths.CDLIB_DECOYS)

# The lineage of every community of every named period. Lineages count from 1 within a method, in
# order of birth. From `change` to `drift`, columns compare with the lineage's step before.
LINEAGE_COMMUNITIES = Table(
    paths.LINEAGE_COMMUNITIES,
    {
        "period": TEXT,
        **COMMUNITY,
        "lineage": INT,
        "lineage_name": TEXT,
        "change": INT,
        "joined": INT,
        "left": INT,
        "support": FLOAT,
        "drift": FLOAT,
        "text_coverage": FLOAT,
        "topics": INTS,
        "topic_shares": pa.list_(FLOAT),
    },
    order=("method", "lineage", "period", "community"),
)

ROLES = Table(
    paths.ROLES,
    {
        "period": TEXT,
        **COMMUNITY,
        "author_id": TEXT,
        "salient": BOOL,
        # In a match with the period before or after. Null if one that was not computed decides it.
        "kernel": BOOL,
        "participation": FLOAT,
        "within_strength": FLOAT,
        "memberships": INT,
        "bridges": INTS,  # the largest of the other communities that an overlapping author is in
    },
    order=("period", "method", "community", "author_id"),
)


def rank_lineages(lasting: ArrayLike, member_counts: ArrayLike) -> IntArray:
    """Return the indices that sort lineages: `lasting` first, then by descending `member_counts`.

    A lineage's member count is the sum of its communities' sizes. Ties keep their order.

    >>> rank_lineages([False, True, True], [9, 3, 5]).tolist()
    [2, 1, 0]
    """
    return np.lexsort((-np.asarray(member_counts, np.int64), ~np.asarray(lasting, bool)))
