"""Fitting the topic model that the settings select, and choosing the number of topics."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from collegia._utils.seeds import derive_seed
from collegia.topics.checkpoint import Checkpoint
from collegia.topics.documents import Documents
from collegia.topics.hyperparameters import resolve_hyperparameters
from collegia.topics.model import TopicCounts, split_tokens


def fit_model(
    documents: Documents,
    settings: Mapping[str, Any],
    seed: int,
    threads: int = 1,
    checkpoint: Checkpoint | None = None,
) -> tuple[TopicCounts, dict[str, Any]]:
    """Fit the author-topic model or LDA. A corpus without tokens has 0 topics.

    Parameters
    ----------
    documents
        The corpus.
    settings
        The `topics` settings `model`, `count`, `alpha`, `beta`, `sweeps` and `holdout`.
    seed
        Determines the held-out tokens and the chain.
    threads, checkpoint
        Used by the author-topic model only. Neither affects the result.

    Returns
    -------
    counts : TopicCounts
        The averaged counts, with the largest topic first.
    statistics : dict
        The resolved settings, the corpus size and any held-out perplexity, as in `fit.json`.
    """
    if is_lda := settings["model"] == "lda":
        documents = documents.make_authors_distinct()
    parameters = resolve_hyperparameters(documents, settings)
    heldout = None
    if (share := settings["holdout"]) and len(documents.words) > 1:
        documents, heldout = split_tokens(documents, share, derive_seed(seed, "holdout"))

    # numba and tomotopy are slow to import, so each is imported only if it is used.
    seed = derive_seed(seed, "topics")
    if not len(documents.words):
        parameters = replace(parameters, topic_count=0, sweeps=0)
        counts = TopicCounts(np.zeros((documents.vocabulary_size, 0)), csr_array((0, 0)), 0)
    elif is_lda:
        from collegia.topics.lda import fit_lda

        counts = fit_lda(documents, parameters, seed)
    else:
        from collegia.topics.author_topic import fit_author_topic

        counts = fit_author_topic(documents, parameters, seed, threads, checkpoint)

    statistics = {
        "model": settings["model"],
        "count": parameters.topic_count,
        **{name: getattr(parameters, name) for name in ("alpha", "beta", "sweeps")},
        "papers": len(documents.lengths),
        "vocabulary": documents.vocabulary_size,
        "tokens": len(documents.words),
        "sampling_seconds": counts.sampling_seconds,
    }
    if heldout:
        perplexity = counts.evaluate_perplexity(heldout, parameters.alpha, parameters.beta)
        statistics["heldout_tokens"] = len(heldout.words)
        statistics["heldout_perplexity"] = round(perplexity, 3)
    return counts.sort_topics(), statistics


def select_topic_count(trials: Sequence[Mapping[str, Any]]) -> int:
    """Return the `count` with the lowest `heldout_perplexity`. Ties go to the smaller count.

    >>> select_topic_count([{"count": k, "heldout_perplexity": p} for k, p in [(5, 9), (8, 7)]])
    8
    """
    return int(min((trial.get("heldout_perplexity", 0), trial["count"]) for trial in trials)[1])
