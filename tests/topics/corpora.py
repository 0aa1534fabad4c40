"""Synthetic corpora for the sampler. As a script, it prints the hash of one chain's state."""

import hashlib

import numpy as np

from collegia.topics.author_topic import GibbsChain
from collegia.topics.documents import Documents

TOPIC_COUNT, WORDS_PER_TOPIC, AUTHORS_PER_TOPIC = 5, 40, 8
AUTHOR_COUNT = TOPIC_COUNT * AUTHORS_PER_TOPIC


def make_documents(texts, bylines):
    words, authors = (np.concatenate(lists) for lists in (texts, bylines))
    lengths, author_counts = (np.array(list(map(len, lists))) for lists in (texts, bylines))
    return Documents(words, lengths, authors, author_counts, words.max() + 1)


def make_planted_corpus(size, length=100):
    """Each author has one topic, topics have disjoint words, and co-authors are random."""
    rng = np.random.default_rng(0)
    bylines = [rng.choice(AUTHOR_COUNT, rng.integers(1, 5), replace=False) for _ in range(size)]
    texts = [
        rng.choice(byline, length) // AUTHORS_PER_TOPIC * WORDS_PER_TOPIC
        + rng.integers(WORDS_PER_TOPIC, size=length)
        for byline in bylines
    ]
    return make_documents(texts, bylines)


def hash_chain_state(threads):
    """The corpus is large enough for several shards, and for batched sampling."""
    chain = GibbsChain(make_planted_corpus(3500), 20, seed=3, threads=threads)
    assert chain.partition.shard_count > 2
    for _ in range(15):
        chain.run_sweep(0.1, 0.02)
    state = chain.token_topics.tobytes() + chain.token_authorships.tobytes()
    return hashlib.sha256(state).hexdigest()


if __name__ == "__main__":
    print(hash_chain_state(threads=2))
