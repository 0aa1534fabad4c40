"""The public estimator."""

import pickle

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from collegia import AuthorTopicModel
from collegia.config.schema import get_defaults
from collegia.topics.fitting import fit_model
from collegia.topics.model import estimate_phi
from tests.topics.corpora import (
    AUTHOR_COUNT,
    AUTHORS_PER_TOPIC,
    TOPIC_COUNT,
    WORDS_PER_TOPIC,
    make_planted_corpus,
)


def to_string_lists(corpus):
    """Return the tokens and names, zero-padded so that they sort in the order of their IDs."""
    texts = np.split(corpus.words, corpus.lengths.cumsum()[:-1])
    bylines = np.split(corpus.authors, corpus.author_counts.cumsum()[:-1])
    return (
        [[f"w{word:03}" for word in text] for text in texts],
        [[f"a{author:02}" for author in byline] for byline in bylines],
    )


DOCUMENTS, AUTHORS = to_string_lists(make_planted_corpus(330))


@pytest.fixture(scope="module")
def model():
    """The best of three chains, since about one in five stays in a local mode."""
    corpus = DOCUMENTS[:300], AUTHORS[:300]
    models = [AuthorTopicModel(TOPIC_COUNT, seed=seed).fit(*corpus) for seed in (1, 2, 3)]
    return min(models, key=lambda model: model.compute_perplexity(*corpus))


def get_planted_topic(word):
    return int(word[1:]) // WORDS_PER_TOPIC


def compute_planted_shares(model, documents):
    """Return each planted topic's share of each document, in the order of the model's topics."""
    order = [get_planted_topic(word) for word in model.topic_words.idxmax(axis="columns")]
    topics = np.array([[get_planted_topic(word) for word in text] for text in documents])
    return (topics[:, :, None] == order).mean(axis=1)


def test_planted_topics_are_recovered(model):
    for author in range(AUTHOR_COUNT):
        topics = model.get_author_topics(f"a{author:02}")
        words = model.get_top_words(topics.index[0], WORDS_PER_TOPIC)
        assert set(map(get_planted_topic, words.index)) == {author // AUTHORS_PER_TOPIC}
        assert topics.iloc[0] > 0.8 and words.sum() > 0.98
        assert topics.is_monotonic_decreasing and words.is_monotonic_decreasing
    expected = compute_planted_shares(model, DOCUMENTS[:300])
    assert model.document_topics.to_numpy() == pytest.approx(expected, abs=0.03)


def test_distributions_are_labelled_and_normalized(model):
    topics = [1, 2, 3, 4, 5]
    assert model.topic_words.index.tolist() == model.author_topics.columns.tolist() == topics
    assert model.topic_words.columns.tolist() == model.vocabulary == sorted(model.vocabulary)
    assert model.author_topics.index.tolist() == model.authors
    assert model.document_topics.sum().is_monotonic_decreasing
    for frame in (model.topic_words, model.author_topics, model.document_topics):
        assert frame.sum(axis="columns").to_numpy() == pytest.approx(1)


def test_the_fit_equals_that_of_the_pipeline():
    corpus = make_planted_corpus(30)
    bylines = np.split(corpus.authors, corpus.author_counts.cumsum()[:-1])
    # As in the pipeline, author IDs are consecutive, and sorted within a document.
    corpus.authors[:] = np.unique_inverse(np.concatenate(list(map(np.sort, bylines))))[1]
    counts, statistics = fit_model(corpus, get_defaults()["topics"], seed=7)
    model = AuthorTopicModel(seed=7).fit(*to_string_lists(corpus))
    expected = [statistics[name] for name in ("count", "alpha", "beta", "sweeps")]
    assert list(model.hyperparameters.values()) == expected
    assert (estimate_phi(counts.word_counts, statistics["beta"]) == model.topic_words.T).all(
        axis=None
    )


def test_the_fit_depends_on_the_seed_and_not_on_the_thread_count():
    corpus = to_string_lists(make_planted_corpus(900))
    first, second, third = (
        AuthorTopicModel(TOPIC_COUNT, sweeps=6, seed=seed, threads=threads).fit(*corpus)
        for seed, threads in [(1, 1), (1, 4), (2, 1)]
    )
    assert first.document_topics.equals(second.document_topics)
    assert not first.document_topics.equals(third.document_topics)


def test_new_documents_get_their_planted_mixtures(model, monkeypatch):
    mixtures = model.transform(DOCUMENTS[300:])
    expected = compute_planted_shares(model, DOCUMENTS[300:])
    assert mixtures.to_numpy() == pytest.approx(expected, abs=0.03)
    monkeypatch.setattr("collegia.topics.author_topic_model.ENTRIES_PER_BATCH", 500)
    assert_frame_equal(model.transform(DOCUMENTS[300:]), mixtures)


def test_documents_without_known_words_get_their_authors_topics(model):
    mixtures = model.transform([["unknown"], [], []], [["a00"], ["a00", "a00", "Nobody"], []])
    theta = model.author_topics.loc["a00"].to_numpy()
    assert mixtures.to_numpy() == pytest.approx(np.array([theta, (theta + 0.2) / 2, [0.2] * 5]))
    assert model.transform([]).shape == (0, TOPIC_COUNT)


def test_heldout_perplexity_follows_its_definition(model):
    documents, authors, phi = DOCUMENTS[300:], AUTHORS[300:], model.topic_words
    probabilities = [
        model.author_topics.loc[byline].mean() @ phi[text]
        for text, byline in zip(documents, authors, strict=True)
    ]
    perplexity = model.compute_perplexity([[*text, "unknown"] for text in documents], authors)
    assert perplexity == pytest.approx(np.exp(-np.log(np.concatenate(probabilities)).mean()))
    assert WORDS_PER_TOPIC < perplexity < 100 < model.compute_perplexity(documents, [[]] * 30)
    with pytest.raises(ValueError, match="in the vocabulary"):
        model.compute_perplexity([["unknown"]], [["a00"]])


def test_any_iterables_and_repeated_authors_give_the_same_fit(model):
    documents = pd.Series(map(np.array, DOCUMENTS[:300]), index=np.arange(300) + 1000)
    authors = (iter(byline[::-1] + byline) for byline in AUTHORS[:300])
    other = AuthorTopicModel(np.int64(TOPIC_COUNT), seed=model.seed).fit(documents, authors)
    assert_frame_equal(other.author_topics, model.author_topics, check_exact=True)
    assert other.document_topics.index.equals(documents.index)


def test_empty_documents_and_anonymous_documents_are_accepted():
    documents, authors = [[], ["a", "b"] * 20, ["c"] * 30, []], [["Ito"], ["Roy"], [], []]
    model = AuthorTopicModel(2).fit(documents, authors)
    assert model.authors == ["Ito", "Roy"]
    assert model.get_author_topics("Ito").tolist() == [0.5, 0.5]
    assert model.document_topics.loc[[0, 3]].to_numpy().tolist() == [[0.5, 0.5]] * 2
    assert model.document_topics.loc[2].max() > 0.9
    assert model.fit([["a"]], [[]]).author_topics.shape == (0, 2)
    assert model.vocabulary == ["a"]


def test_a_pickled_model_gives_the_same_results(model):
    restored = pickle.loads(pickle.dumps(model))
    assert_frame_equal(restored.transform(DOCUMENTS[300:]), model.transform(DOCUMENTS[300:]))
    assert repr(restored) == repr(model)


@pytest.mark.parametrize("name", ["topic_words", "author_topics", "document_topics"])
def test_editing_a_result_does_not_change_the_model(model, name):
    frame = getattr(model, name)
    frame.iloc[0, 0] = -1
    assert getattr(model, name).iloc[0, 0] >= 0


@pytest.mark.parametrize(
    ("documents", "authors", "error", "message"),
    [
        (["a b"], [["Roy"]], TypeError, r"documents\[0\] must be a list of strings, not str"),
        ([["a"]], ["Roy"], TypeError, r"authors\[0\] must be a list of strings, not str"),
        ([["a"]], [np.nan], TypeError, r"not float: use \[\] for none"),
        ([[(0, 2)]], [["Roy"]], TypeError, "must contain strings, not tuple"),
        ("a b", [["Roy"]], TypeError, "documents must have one list .* type str"),
        ([["a"]], {"Roy": [0]}, TypeError, "authors must have one list .* type dict"),
        ([["a"]], None, TypeError, "authors must have one list .* type NoneType"),
        ([["a"], ["b"]], [["Roy"]], ValueError, "same length, not 2 and 1"),
        ([[]], [["Roy"]], ValueError, "at least one token"),
        ([], [], ValueError, "at least one token"),
    ],
)
def test_invalid_corpora_are_rejected(documents, authors, error, message):
    with pytest.raises(error, match=message):
        AuthorTopicModel(2).fit(documents, authors)


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("topic_count", 0, ValueError),
        ("topic_count", 2.5, TypeError),
        ("topic_count", True, TypeError),
        ("alpha", np.nan, ValueError),
        ("alpha", "symmetric", ValueError),
        ("beta", 0, ValueError),
        ("sweeps", 0, ValueError),
        ("seed", None, TypeError),
        ("threads", 0, ValueError),
    ],
)
def test_invalid_parameters_are_rejected(name, value, error):
    with pytest.raises(error, match=f"^{name} must be"):
        AuthorTopicModel(**{name: value})


def test_unknown_topics_and_authors_are_rejected(model):
    with pytest.raises(ValueError, match="topic must be from 1 to 5, not 0"):
        model.get_top_words(0)
    with pytest.raises(ValueError, match="'Nobody' is not in the training data"):
        model.get_author_topics("Nobody")


def test_an_unfitted_model_is_rejected():
    model = AuthorTopicModel(2)
    assert not hasattr(model, "topic_words")
    with pytest.raises(ValueError, match="not fitted"):
        model.transform([["a"]])
