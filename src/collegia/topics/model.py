"""The counts of a fitted topic model, its estimates of phi and theta, and held-out perplexity."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from collegia.topics.documents import Documents
from collegia.topics.weights import iter_row_batches, sum_rows_by_group


@dataclass(frozen=True)
class TopicCounts:
    """Token counts, averaged over Gibbs samples: words x topics, and authorships x topics."""

    word_counts: np.ndarray
    authorship_counts: csr_array
    sampling_seconds: float

    def sort_topics(self) -> TopicCounts:
        """Order the topics by descending token count."""
        order = np.argsort(-self.word_counts.sum(axis=0), kind="stable")
        authorship_counts = self.authorship_counts[:, order]
        authorship_counts.sort_indices()
        return TopicCounts(self.word_counts[:, order], authorship_counts, self.sampling_seconds)

    def evaluate_perplexity(self, heldout: Documents, alpha: float, beta: float) -> float:
        """Return the perplexity of `heldout`, which has the training documents' authorships."""
        author_count = heldout.authors.max() + 1
        counts = sum_rows_by_group(self.authorship_counts, heldout.authors, author_count).toarray()
        phi, theta = estimate_phi(self.word_counts, beta), estimate_theta(counts, alpha)
        return compute_perplexity(heldout, phi, theta)


def estimate_phi(n_wk: np.ndarray, beta: float) -> np.ndarray:
    """Return P(word | topic) = (n_wk + β) / (n_k + Vβ), as words x topics."""
    return (n_wk + beta) / (n_wk.sum(axis=0) + len(n_wk) * beta)


def estimate_theta(n_ak: np.ndarray, alpha: float) -> np.ndarray:
    """Return P(topic | author) = (n_ak + α) / (n_a + Kα), as authors x topics."""
    return (n_ak + alpha) / (n_ak.sum(axis=1, keepdims=True) + n_ak.shape[1] * alpha)


def average_author_topics(documents: Documents, theta: np.ndarray) -> np.ndarray:
    """Return P(topic | document), the mean `theta` of its authors, as documents x topics."""
    rows, shape = documents.authorship_documents, (len(documents.lengths), len(theta))
    return csr_array((1 / documents.author_counts[rows], (rows, documents.authors)), shape) @ theta


def split_tokens(documents: Documents, share: float, seed: int) -> tuple[Documents, Documents]:
    """Hold out a random `share` of the tokens. Return the training and the held-out tokens."""
    token_count = len(documents.words)
    is_heldout = np.zeros(token_count, bool)
    is_heldout[: min(math.ceil(share * token_count), max(0, token_count - 1))] = True
    np.random.RandomState(seed).shuffle(is_heldout)
    return documents.filter_tokens(~is_heldout), documents.filter_tokens(is_heldout)


def compute_perplexity(documents: Documents, phi: np.ndarray, theta: np.ndarray) -> float:
    """Return exp(-mean log P(w | d)) over the tokens, where P(w | d) = Σ_k phi[w, k] P(k | d)."""
    mixtures, token_documents = average_author_topics(documents, theta), documents.token_documents
    log_likelihood = sum(
        np.log((phi[documents.words[batch]] * mixtures[token_documents[batch]]).sum(axis=1)).sum()
        for batch in iter_row_batches(len(documents.words), phi.shape[1])
    )
    return math.exp(-log_likelihood / len(documents.words))
