"""Latent Dirichlet allocation, fitted by tomotopy."""

import time
from collections.abc import Iterator

import numpy as np
import tomotopy
from scipy.sparse import csr_array, diags_array

from collegia._utils.arrays import get_segment_starts
from collegia._utils.progress import Progress
from collegia.topics.documents import Documents
from collegia.topics.hyperparameters import Hyperparameters
from collegia.topics.model import TopicCounts

MAX_SAMPLES = 10


def iter_token_lists(words: np.ndarray, lengths: np.ndarray) -> Iterator[list[str]]:
    """Yield each non-empty document, with its word IDs as strings, which tomotopy requires."""
    strings = np.array([str(word) for word in range(words.max(initial=0) + 1)], object)
    for start, length in zip(get_segment_starts(lengths), lengths, strict=True):
        if length:
            yield strings[words[start : start + length]].tolist()


def build_lda(documents: Documents, parameters: Hyperparameters, seed: int) -> tomotopy.LDAModel:
    """Return an untrained model of `documents`."""
    lda = tomotopy.LDAModel(
        k=parameters.topic_count, alpha=parameters.alpha, eta=parameters.beta, seed=seed
    )
    lda.optim_interval = 0  # Disables the optimization of the priors.
    for tokens in iter_token_lists(documents.words, documents.lengths):
        lda.add_doc(tokens)
    return lda


def fit_lda(documents: Documents, parameters: Hyperparameters, seed: int) -> TopicCounts:
    """Fit LDA by collapsed Gibbs sampling.

    It uses one thread, since tomotopy's result depends on the number of threads.

    Parameters
    ----------
    documents, parameters, seed
        The corpus, the hyperparameters, and tomotopy's seed.

    Returns
    -------
    TopicCounts
        The mean of up to `MAX_SAMPLES` samples. Each document's authors share its counts equally.

    References
    ----------
    Blei, Ng and Jordan (2003). Latent Dirichlet allocation. JMLR 3.
    """
    lda, topic_count = build_lda(documents, parameters, seed), parameters.topic_count
    sample_sweeps = parameters.select_sample_sweeps(MAX_SAMPLES)
    rows, ones = documents.token_documents, np.ones(len(documents.words), np.float32)
    n_wk = np.zeros((documents.vocabulary_size, topic_count))
    n_dk = csr_array((len(documents.lengths), topic_count), dtype=np.float32)
    progress, start_time = Progress("Topic model sweeps", parameters.sweeps), time.perf_counter()
    for sweep in range(1, parameters.sweeps + 1):
        lda.train(1, workers=1)
        if sweep in sample_sweeps:
            topics = np.concatenate([document.topics for document in lda.docs])
            np.add.at(n_wk, (documents.words, topics), 1)
            n_dk += csr_array((ones, (rows, topics)), shape=n_dk.shape)
        progress.advance()
    shares = diags_array((1 / documents.author_counts / len(sample_sweeps)).astype(np.float32))
    authorship_counts = csr_array(shares @ n_dk)[documents.authorship_documents]
    seconds = time.perf_counter() - start_time
    return TopicCounts(n_wk / len(sample_sweeps), authorship_counts, seconds)
