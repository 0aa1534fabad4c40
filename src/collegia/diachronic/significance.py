"""The significance of events: q-values from the scores of decoys of the same type."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collegia._utils.arrays import BoolArray, FloatArray
from collegia.diachronic.comparison import Comparison
from collegia.diachronic.events import EVENT_TYPES
from collegia.diachronic.evidence import TESTED_TYPES, Evidence, collect_evidence
from collegia.diachronic.paper_pool import PaperPool
from collegia.tables.communities import filter_by_method

REGROUP = "regroup"
REPORTED_TYPES = [*EVENT_TYPES, REGROUP]


@dataclass(frozen=True)
class Significance:
    """The test of a comparison's events. Sequences are in the order of `Comparison.events`."""

    pool: PaperPool
    evidence: Evidence
    permutation_count: int
    fdr: float
    q_values: FloatArray  # NaN for `continue`
    is_significant: BoolArray
    reported_types: list[str]


def assess_events(
    comparison: Comparison, pool: PaperPool, decoys: pa.Table, fdr: float
) -> Significance:
    """Test the events of `comparison` against the rows of `decoys` for its method.

    A split or merge with a q-value above `fdr` is reported as `REGROUP`, except under the published
    rule. The columns of `pool` are the author indices of the comparison's snapshots.
    """
    covers = comparison.source.cover, comparison.target.cover
    evidence = collect_evidence(comparison.matches, comparison.labels, *covers, pool)
    decoys = filter_by_method(decoys, comparison.source.method)
    permutation_count = len(decoys["permutation"].unique())
    q_values = np.full(len(comparison.events), np.nan)
    for event_type in TESTED_TYPES:
        rows = decoys.filter(pc.field("type") == event_type.name.lower())
        decoy_scores = rows["scores"].combine_chunks().flatten().to_numpy()
        mask = evidence.event_types == event_type
        q_values[mask] = compute_q_values(evidence.scores[mask], decoy_scores, permutation_count)
    is_significant = q_values <= fdr
    keeps_type = is_significant | (comparison.matching.rule == "published")
    reported_types = [
        REGROUP if event.type in ("split", "merge") and not is_kept else event.type
        for event, is_kept in zip(comparison.events, keeps_type.tolist(), strict=True)
    ]
    return Significance(
        pool, evidence, permutation_count, fdr, q_values, is_significant, reported_types
    )


def compute_q_values(
    scores: FloatArray, decoy_scores: FloatArray, permutation_count: int
) -> FloatArray:
    """Return each score's q-value: the least false discovery rate of a threshold that it passes.

    With R `scores` at or above a threshold t, and D `decoy_scores` at or above t - 1/R, the rate is

        (D + 1) / (permutation_count * R).

    The 1 accounts for the finite number of decoys. The margin 1/R rejects one or two scores that
    barely exceed the decoys, the usual false result where nothing has changed, and hardly affects
    many. A score of 0 shows no change in the event's direction, and has a q-value of 1.

    >>> compute_q_values(np.array([9.0, 1.0, 0.0]), np.array([2.0, 3.0, 4.0, 5.0, 6.0]), 20)
    array([0.05, 0.15, 1.  ])
    """
    if not permutation_count:
        return np.ones(len(scores))
    thresholds = np.sort(scores)
    real_counts = len(scores) - np.searchsorted(thresholds, thresholds)
    decoy_thresholds = thresholds - 1 / real_counts
    decoy_counts = len(decoy_scores) - np.searchsorted(np.sort(decoy_scores), decoy_thresholds)
    rates = (decoy_counts + 1) / (permutation_count * real_counts)
    rates = np.where(thresholds > 0, np.minimum(rates, 1), 1)
    return np.minimum.accumulate(rates)[np.searchsorted(thresholds, scores)]
