"""The match score of two clusters: the log-odds that they are one person.

The score is a prior from the names plus one weight per compared field. docs/identity.md explains
the terms, and docs/benchmarks/identity.md the data on which the weights were tuned.
"""

import numpy as np
import pandas as pd
from scipy.special import logit

from collegia._utils.sparse import count_row_entries, find_component_roots
from collegia.disambiguation.features import MentionFeatures
from collegia.disambiguation.name_model import NameModel
from collegia.names.compatibility import Difference

NAMESAKE_WEIGHT = 0.6
# The minimum number of people in the population from which a corpus is sampled.
MIN_POPULATION = 1000
MIN_NAMESAKES = 0.005
# An approximately matching spelling may be a different name, however rare both are.
FUZZY_DIFFERENCES = Difference.ONE_LETTER | Difference.SHORTENED_NAME
MIN_FUZZY_NAMESAKES = 0.2

TURNOVER_WEIGHT = 1.5
BASELINE_TURNOVER = 0.2
# Caps on the turnover, for equal forms and for different ones.
MAX_TURNOVER = 0.55
MAX_VARIANT_TURNOVER = 0.3
# Turnover is estimated on forms with fewer expected namesakes than this.
TURNOVER_MAX_NAMESAKES = 0.05
PRIOR_TURNOVER = 0.4
TURNOVER_PSEUDOCOUNT = 100

CLUSTER_SIZE_WEIGHT = 0.1
DISJOINT_COAUTHORS_PENALTY = 0.25
YEAR_GAP_PENALTY = 0.1
# A longer gap between one person's papers is implausible, and is penalized per decade.
MAX_PLAUSIBLE_YEAR_GAP = 25
EXCESS_DECADE_PENALTY = 1.5

DIFFERENCE_PENALTIES = {
    Difference.INITIALS: 1.0,
    Difference.MIDDLE_NAME: 0.7,
    Difference.SUFFIX: 0.7,
    Difference.NAME_ORDER: 0.7,
    Difference.NICKNAME: 1.3,
    Difference.SHORTENED_NAME: 1.0,
    Difference.ONE_LETTER: 1.8,
    Difference.FIRST_NAME_DROPPED: 1.8,
    Difference.SECOND_FAMILY_NAME: 2.0,
    Difference.EXCHANGED_NAMES: 3.0,
}


def compute_match_scores(pairs: pd.DataFrame, turnover: float) -> np.ndarray:
    """Return the log-odds that each pair of clusters is one person.

    Parameters
    ----------
    pairs : pandas.DataFrame
        The columns of `find_candidate_pairs`, one similarity per key of `build_comparators`, the
        cluster sizes `size_a` and `size_b`, and the `year_gap` between the clusters.
    turnover : float
        The result of `estimate_coauthor_turnover`.

    Returns
    -------
    numpy.ndarray
        The prior log-odds plus the sum of `compute_field_weights`.
    """
    return _compute_prior(pairs, turnover) + sum(compute_field_weights(pairs).values())


def compute_field_weights(pairs: pd.DataFrame) -> dict[str, np.ndarray]:
    """Return each field's contribution to the score, keyed by its name in the review table."""

    def is_known(column: str) -> np.ndarray:
        return pairs[column].notna().to_numpy()

    def get_values(column: str) -> np.ndarray:
        return np.nan_to_num(pairs[column].to_numpy(float))

    is_disjoint = (pairs["second_order_coauthors"] == 0).to_numpy()
    year_gaps = get_values("year_gap")
    excess_decades = np.maximum(year_gaps - MAX_PLAUSIBLE_YEAR_GAP, 0) / 10
    return {
        "co-authors": 0.2 * np.log1p(get_values("coauthors"))
        + 0.15 * np.log1p(get_values("coauthor_initials"))
        + 0.2 * np.log1p(get_values("second_order_coauthors"))
        - 1.1 * is_known("coauthors")
        - DISJOINT_COAUTHORS_PENALTY * is_disjoint * np.log(get_values("size_b")),
        "affiliations": 4.0 * np.sqrt(get_values("affiliation"))
        + 3.0 * get_values("paper_affiliations")
        - 2.2 * is_known("affiliation"),
        "venues": 0.4 * np.log1p(get_values("venue")),
        "title words": 3.0 * np.sqrt(get_values("title")),
        "years": -YEAR_GAP_PENALTY * np.log1p(year_gaps) - EXCESS_DECADE_PENALTY * excess_decades,
    }


def estimate_coauthor_turnover(
    coauthor_links: np.ndarray, features: MentionFeatures, names: NameModel
) -> float:
    """Estimate the probability that an additional paper of a person has only new co-authors.

    An uncommon form is assumed to be one person, so each additional connected component of its
    `coauthor_links` counts as one such paper. High turnover makes disjoint teams weak evidence.
    """
    components = find_component_roots(len(names.form_ids), *coauthor_links)
    mask = (names.expected_namesakes < TURNOVER_MAX_NAMESAKES)[names.form_ids]
    mask &= count_row_entries(features.coauthors) > 0
    form_count = len(pd.unique(names.form_ids[mask]))
    successes, trials = len(pd.unique(components[mask])) - form_count, mask.sum() - form_count
    prior_successes = PRIOR_TURNOVER * TURNOVER_PSEUDOCOUNT
    return float((successes + prior_successes) / (trials + TURNOVER_PSEUDOCOUNT))


def _compute_prior(pairs: pd.DataFrame, turnover: float) -> np.ndarray:
    differences = pairs["difference"].to_numpy()
    namesakes = (
        pairs["namesakes"].to_numpy()
        + MIN_POPULATION * pairs["frequency"].to_numpy()
        + np.where(differences & FUZZY_DIFFERENCES.value, MIN_FUZZY_NAMESAKES, MIN_NAMESAKES)
    )
    max_turnover = np.where(differences > Difference.SPACING, MAX_VARIANT_TURNOVER, MAX_TURNOVER)
    return (
        TURNOVER_WEIGHT * (logit(np.minimum(turnover, max_turnover)) - logit(BASELINE_TURNOVER))
        - NAMESAKE_WEIGHT * np.log(namesakes)
        + CLUSTER_SIZE_WEIGHT * np.log(pairs["size_a"].to_numpy())
        - sum(cost * (differences & flag.value > 0) for flag, cost in DIFFERENCE_PENALTIES.items())
    )
