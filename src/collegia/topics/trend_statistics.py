"""Confidence intervals for mean topic weights, and a permutation test of their slopes."""

import math

import numpy as np
from scipy import fft
from scipy.sparse import csr_array
from scipy.special import betaincinv

CONFIDENCE_LEVEL = 0.95
MIN_PERMUTATIONS = 100_000
# Statistics that differ by less than this are ties. It exceeds the rounding error of the FFT.
TIE_TOLERANCE = 1e-7


def compute_mean_intervals(
    sums: np.ndarray, square_sums: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the lower and upper confidence limits for means of `counts` values in [0, 1].

    Each limit is a quantile of the Bayesian bootstrap of the mean, after adding one value: 0 for
    the lower limit and 1 for the upper. The added 1 allows for the rare large weights that a small
    sample misses. The quantile is that of the beta distribution with the same mean and variance,
    so binary values give the Clopper-Pearson interval.
    """

    def compute_limit(added_value: int, probability: float) -> np.ndarray:
        mean = np.clip((sums + added_value) / (counts + 1), 0, 1)
        variance = ((square_sums + added_value) / (counts + 1) - mean**2) / (counts + 2)
        with np.errstate(divide="ignore", invalid="ignore"):
            concentration = mean * (1 - mean) / variance - 1
            limit = betaincinv(mean * concentration, (1 - mean) * concentration, probability)
        return np.where(np.isnan(limit), mean, limit)  # NaN if all values equal `added_value`.

    tail = (1 - CONFIDENCE_LEVEL) / 2
    return compute_limit(0, tail), compute_limit(1, 1 - tail)


def estimate_slopes(
    years: np.ndarray, weights: csr_array, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the least-squares slope on `years` of each column of `weights`, and its p-value.

    The p-value is twice the smaller tail of the slope under permutations of `years`, which must
    have two distinct values. The permutations are all cyclic shifts of a few random shuffles, so
    one FFT per shuffle evaluates as many permutations as there are papers.
    """
    paper_count, centred_years = len(years), years - years.mean()
    shuffles = np.tile(centred_years, (math.ceil(MIN_PERMUTATIONS / paper_count), 1))
    spectra = fft.rfft(np.random.default_rng(seed).permuted(shuffles, axis=1))
    statistics, columns = centred_years @ weights, weights.T.tocsr()
    tail_counts = np.empty(len(statistics))
    for index, statistic in enumerate(statistics):
        null = fft.irfft(spectra * fft.rfft(columns[[index]].toarray()), paper_count)
        tail_counts[index] = min(
            np.count_nonzero(null >= statistic - TIE_TOLERANCE),
            np.count_nonzero(null <= statistic + TIE_TOLERANCE),
        )
    statistics[np.abs(statistics) < TIE_TOLERANCE] = 0
    p_values = np.minimum(1, 2 * (tail_counts + 1) / (shuffles.size + 1))
    return statistics / np.square(centred_years).sum(), p_values


def compute_q_values(p_values: np.ndarray) -> np.ndarray:
    """Adjust `p_values` by the Benjamini-Hochberg procedure, without the import of scipy.stats."""
    order = np.argsort(-p_values)
    ranks = np.arange(len(order), 0, -1)
    q_values = np.empty(len(order))
    q_values[order] = np.minimum.accumulate(p_values[order] * (len(order) / ranks))
    return q_values
