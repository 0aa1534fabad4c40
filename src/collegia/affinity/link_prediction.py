"""Prediction of future co-authorships, from profile similarity and two-step random walks."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from collegia._utils.sparse import (
    count_column_entries,
    divide_rows,
    filter_entries,
    get_entry_rows,
    replace_values,
)
from collegia.affinity.index import Catalogue

PROXIMITY_WEIGHT = 0.5
HALF_SATURATION_SIMILARITY = 0.02


@dataclass(frozen=True)
class LinkFeatures:
    """Co-authorship features between one author and every author."""

    joint_papers: np.ndarray
    shared_coauthors: np.ndarray
    proximity: np.ndarray


class LinkPredictor:
    """Score authors as future co-authors of one author.

    Text alone is a weak predictor, since most new co-authors are co-authors of co-authors. So

        score = activity · (s + sqrt(proximity) · s / (s + 0.02) / 2)

    where s is the cosine of the two profiles, and proximity is the probability of a two-step random
    walk along recency-weighted co-authorships, divided by its maximum over non-co-authors. The
    factor s / (s + 0.02) is near 1 except for unrelated profiles, for which it cancels proximity.

    Parameters
    ----------
    catalogue
        The papers and authors of the index.
    """

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        author_counts = count_column_entries(catalogue.incidence).clip(1)
        self._paper_weights = catalogue.recency_weights / author_counts

    def compute_features(self, author: int) -> LinkFeatures:
        papers = self._catalogue.incidence[[author]]
        joint_papers = (papers @ self._catalogue.paper_authors).toarray()[0].astype(int)
        first_step = self._compute_transitions(np.array([author]))
        second_step = self._compute_transitions(first_step.indices)
        probabilities = (second_step.T @ first_step.data) * (joint_papers == 0)
        proximity = probabilities / (probabilities.max() or 1)
        return LinkFeatures(joint_papers, count_column_entries(second_step), proximity)

    def score_links(self, features: LinkFeatures, similarities: np.ndarray) -> np.ndarray:
        saturation = similarities / (similarities + HALF_SATURATION_SIMILARITY)
        bonus = PROXIMITY_WEIGHT * np.sqrt(features.proximity) * saturation
        return self._catalogue.activity_weights * (similarities + bonus)

    def _compute_transitions(self, authors: np.ndarray) -> csr_array:
        """Return the transition probabilities from each of `authors` to their co-authors."""
        papers = self._catalogue.incidence[authors]
        papers = replace_values(papers, self._paper_weights[papers.indices])
        weights = papers @ self._catalogue.paper_authors
        weights = filter_entries(weights, weights.indices != authors[get_entry_rows(weights)])
        return divide_rows(weights, weights.sum(axis=1))
