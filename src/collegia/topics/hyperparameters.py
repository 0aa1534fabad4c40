"""The hyperparameters of a topic model, their `auto` values, and the sampling schedule."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from collegia.topics.documents import Documents

AUTO_TOPIC_COUNTS = (1, 2, 3, 4, 6, 8, 10, 15, 20, 30, 40, 50, 60, 80, 100)
DOCUMENTS_PER_TOPIC = 3
# The concentration Kα, in tokens, is this share of the median author's tokens, within these bounds.
CONCENTRATION_SHARE = 0.05
MIN_CONCENTRATION, MAX_CONCENTRATION = 0.5, 50
AUTO_BETA = 0.02
TARGET_DRAW_COUNT = 1e9
MIN_SWEEPS, MAX_SWEEPS = 200, 500
# Under smaller priors the chain mixes slowly, so they are annealed from these values.
INITIAL_ALPHA, INITIAL_BETA = 0.3, 0.1
ANNEALING_SHARE = 0.6


@dataclass(frozen=True)
class Hyperparameters:
    """The number of topics, the symmetric Dirichlet priors, and the number of Gibbs sweeps."""

    topic_count: int
    alpha: float
    beta: float
    sweeps: int

    def anneal_priors(self, completed_sweeps: int) -> tuple[float, float]:
        """Return alpha and beta for the next sweep. Small priors are annealed geometrically.

        >>> parameters = Hyperparameters(10, 0.003, 0.5, sweeps=100)
        >>> [round(parameters.anneal_priors(sweep)[0], 5) for sweep in (0, 30, 60, 99)]
        [0.3, 0.03, 0.003, 0.003]
        """
        duration = int(ANNEALING_SHARE * self.sweeps)
        exponent = 1 - completed_sweeps / duration if completed_sweeps < duration else 0
        return (
            self.alpha * max(1, INITIAL_ALPHA / self.alpha) ** exponent,
            self.beta * max(1, INITIAL_BETA / self.beta) ** exponent,
        )

    def select_sample_sweeps(self, max_samples: int) -> range:
        """Return the sweeps to average: evenly spaced, after a burn-in of two thirds of `sweeps`.

        >>> list(Hyperparameters(10, 0.1, 0.1, sweeps=90).select_sample_sweeps(3))
        [90, 80, 70]
        """
        duration = max(1, self.sweeps // 3)
        return range(self.sweeps, self.sweeps - duration, -math.ceil(duration / max_samples))


def resolve_hyperparameters(documents: Documents, settings: Mapping[str, Any]) -> Hyperparameters:
    """Read `count`, `alpha`, `beta` and `sweeps` from `settings`, and compute any that is auto."""

    def get_setting(name: str, auto_value: float) -> Any:
        return auto_value if settings[name] == "auto" else settings[name]

    token_count = max(1, len(documents.words))
    topic_count = get_setting("count", _choose_topic_count(token_count, len(documents.lengths)))
    auto_sweeps = np.clip(round(TARGET_DRAW_COUNT / token_count, -1), MIN_SWEEPS, MAX_SWEEPS)
    return Hyperparameters(
        topic_count,
        alpha=get_setting("alpha", float(f"{_choose_concentration(documents) / topic_count:.2g}")),
        beta=get_setting("beta", AUTO_BETA),
        sweeps=get_setting("sweeps", int(auto_sweeps)),
    )


def _choose_topic_count(token_count: int, document_count: int) -> int:
    """Return the round number nearest to 0.6 times the cube root of `token_count`.

    >>> sizes = [(9, 1), (25_000, 3_600), (2_300_000, 1_740), (10**8, 10**6)]
    >>> [_choose_topic_count(*size) for size in sizes]
    [1, 20, 80, 100]
    """
    limit = (document_count + DOCUMENTS_PER_TOPIC) / DOCUMENTS_PER_TOPIC
    target = min(0.6 * token_count ** (1 / 3), limit)
    return min(AUTO_TOPIC_COUNTS, key=lambda count: abs(count - target))


def _choose_concentration(documents: Documents) -> float:
    token_shares = (documents.lengths / documents.author_counts)[documents.authorship_documents]
    median = np.median(np.bincount(documents.authors, token_shares, minlength=1))
    return float(np.clip(CONCENTRATION_SHARE * median, MIN_CONCENTRATION, MAX_CONCENTRATION))
