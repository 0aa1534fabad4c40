import numpy as np
import pytest

from collegia.config.schema import get_defaults
from collegia.topics.author_topic import GibbsChain
from collegia.topics.checkpoint import Checkpoint
from collegia.topics.fitting import fit_model
from collegia.topics.model import compute_perplexity, split_tokens
from collegia.topics.weights import sum_rows_by_group
from tests.topics.corpora import (
    AUTHOR_COUNT,
    AUTHORS_PER_TOPIC,
    TOPIC_COUNT,
    WORDS_PER_TOPIC,
    make_planted_corpus,
)

SETTINGS = get_defaults()["topics"] | {"count": 2 * TOPIC_COUNT, "sweeps": 90}


@pytest.mark.parametrize("model", ["author-topic", "lda"])
def test_planted_topics_and_their_authors_are_recovered(model):
    documents = make_planted_corpus(300)
    settings = SETTINGS | {"model": model, "holdout": 0.1, "alpha": 0.1}
    counts, statistics = fit_model(documents, settings, seed=1)
    confusion = counts.word_counts.reshape(TOPIC_COUNT, WORDS_PER_TOPIC, -1).sum(axis=1)
    assert confusion.max(axis=0).sum() > 0.98 * confusion.sum()
    n_ak = sum_rows_by_group(counts.authorship_counts, documents.authors, AUTHOR_COUNT).toarray()
    topics = confusion.argmax(axis=0)[n_ak.argmax(axis=1)]
    accuracy = (topics == np.arange(AUTHOR_COUNT) // AUTHORS_PER_TOPIC).mean()
    assert accuracy >= (0.9 if model == "lda" else 1)
    assert (statistics["tokens"], statistics["heldout_tokens"]) == (27_000, 3000)
    # A document has about two topics, and a uniform model would give 200.
    assert WORDS_PER_TOPIC < statistics["heldout_perplexity"] < 100


def test_annealing_small_priors_lowers_perplexity_on_short_texts(monkeypatch):
    priors = {"alpha": 1e-3, "beta": 1e-3}
    settings = SETTINGS | priors | {"count": TOPIC_COUNT, "sweeps": 30, "holdout": 0.1}
    documents = make_planted_corpus(300, length=10)

    def compute_median_perplexity():
        fits = [fit_model(documents, settings, seed)[1] for seed in range(5)]
        return np.median([statistics["heldout_perplexity"] for statistics in fits])

    annealed_perplexity = compute_median_perplexity()
    monkeypatch.setattr("collegia.topics.hyperparameters.ANNEALING_SHARE", 0)
    assert annealed_perplexity < 0.9 * compute_median_perplexity()


def test_perplexity_follows_its_definition():
    _, heldout = split_tokens(make_planted_corpus(12), 0.2, seed=0)
    rng = np.random.default_rng(0)
    phi, theta = rng.dirichlet(np.ones(200), 3).T, rng.dirichlet(np.ones(3), 40)
    log_likelihoods = [
        np.log(phi[word] @ theta[heldout.authors[heldout.authorship_documents == row]].mean(axis=0))
        for word, row in zip(heldout.words, heldout.token_documents, strict=True)
    ]
    assert compute_perplexity(heldout, phi, theta) == pytest.approx(
        np.exp(-np.mean(log_likelihoods))
    )


def test_an_interrupted_fit_resumes_with_the_same_result(tmp_path, monkeypatch):
    documents, run_sweep, sweeps = make_planted_corpus(1000), GibbsChain.run_sweep, []
    expected, _ = fit_model(documents, SETTINGS, seed=1)

    def record_sweep(chain, *priors):
        sweeps.append(chain.sweeps)
        if len(sweeps) == 75:
            raise KeyboardInterrupt
        run_sweep(chain, *priors)

    monkeypatch.setattr(GibbsChain, "run_sweep", record_sweep)
    checkpoint = Checkpoint(tmp_path / "state.npz", interval_seconds=0)
    with pytest.raises(KeyboardInterrupt):
        fit_model(documents, SETTINGS, 1, 1, checkpoint)
    resumed, _ = fit_model(documents, SETTINGS, 1, 2, checkpoint)
    assert sweeps[75:] == list(range(74, 90))
    assert (resumed.word_counts == expected.word_counts).all()
    assert (resumed.authorship_counts != expected.authorship_counts).nnz == 0

    fit_model(documents, SETTINGS | {"sweeps": 2}, 1, 1, checkpoint)
    assert sweeps[-2:] == [0, 1], "another run's checkpoint is ignored"
