"""Agreement of affinity with reference data: users' top-k lists, and co-authorship communities.

The measures for top-k lists are those of Bar-Ilan, Mat-Hassan and Levene (2006) and Fagin et al.
(2003). k is the length of the reference list, and each measure is 1 for identical lists.

>>> [round(measure([1, 2, 3, 4, 5], [6, 2, 1, 7, 4]), 3) for measure in MEASURES.values()]
[0.6, 0.5, 0.533]
"""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

BIN_EDGES = (0, 0.2, 0.4, 0.6, 0.8, 1)
BIN_LABELS = ("0-0.2", "0.2-0.4", "0.4-0.6", "0.6-0.8", "0.8-1")

type Ranking = Sequence[Hashable]


def compute_overlap(reference: Ranking, computed: Ranking) -> float:
    return len(set(reference) & set(computed[: len(reference)])) / len(reference)


def compute_footrule(reference: Ranking, computed: Ranking) -> float:
    """Return 1 minus the normalized Spearman's footrule of the common items, or NaN if under 2."""
    common = [item for item in reference if item in computed[: len(reference)]]
    computed = [item for item in computed if item in common]
    if len(common) < 2:
        return math.nan
    distance = sum(abs(rank - computed.index(item)) for rank, item in enumerate(common))
    return 1 - distance / (len(common) ** 2 // 2)


def compute_g_measure(reference: Ranking, computed: Ranking) -> float:
    """Return the footrule similarity of all items, with rank k + 1 for an item that a list lacks.

    If `computed` has fewer than k items, it is padded with items that `reference` lacks.
    """
    k = len(reference)
    padded = [*computed, *(object() for _ in reference)][:k]
    first, second = ({item: i for i, item in enumerate(items)} for items in (reference, padded))
    distance = sum(abs(first.get(item, k) - second.get(item, k)) for item in first | second)
    return 1 - distance / (k * (k + 1))


MEASURES = {
    "overlap": compute_overlap,
    "footrule": compute_footrule,
    "g_measure": compute_g_measure,
}


def compare_rankings(reference: Ranking, computed: Ranking) -> dict[str, Any]:
    """Return the `MEASURES` and both lists, as columns of `Validation.scores`."""
    measures = {name: measure(reference, computed) for name, measure in MEASURES.items()}
    return {**measures, "listed": reference, "computed": computed}


@dataclass(frozen=True)
class Validation:
    """The result of `Affinity.validate`.

    Attributes
    ----------
    scores
        A row for each author and profile: `author_id`, `name`, `profile`, `overlap`, `footrule`,
        `g_measure`, and the author IDs in the `listed` and the `computed` ranking.
    """

    scores: pd.DataFrame

    @property
    def summary(self) -> pd.DataFrame:
        """The mean of each measure for each profile."""
        return self.scores.groupby("profile", sort=False)[list(MEASURES)].mean().reset_index()

    @property
    def distributions(self) -> pd.DataFrame:
        """The quartiles and a five-bin histogram of each measure for each profile."""
        return pd.DataFrame(
            {"measure": measure, "profile": profile, **_describe_distribution(rows[measure])}
            for measure in MEASURES
            for profile, rows in self.scores.groupby("profile", sort=False)
        )


def _describe_distribution(values: pd.Series) -> dict[str, float]:
    defined = values.dropna().round(9)
    quartiles = zip(("q1", "median", "q3"), defined.quantile([0.25, 0.5, 0.75]), strict=True)
    counts = zip(BIN_LABELS, np.histogram(defined, BIN_EDGES)[0].tolist(), strict=True)
    return {**dict(quartiles), **dict(counts), "undefined": len(values) - len(defined)}


def build_cross_table(researchers: pd.DataFrame, communities: pd.DataFrame) -> pd.DataFrame:
    """Return the contingency table of the affinity groups and each method's communities."""
    key = ["method", "community"]
    members = communities.merge(researchers[researchers["group"] > 0], on="author_id")
    rows = members.groupby(["group", *key]).size().reset_index(name="researchers")
    rows = rows.merge(communities.groupby(key).size().reset_index(name="members"), on=key)
    return rows.assign(
        share_of_group=rows["researchers"] / rows["group"].map(researchers["group"].value_counts()),
        share_of_community=rows["researchers"] / rows["members"],
    )
