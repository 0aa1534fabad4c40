# /// script
# requires-python = "<3.14"
# dependencies = ["gensim==4.4.0", "numpy>=2"]
# ///
"""Trains gensim's author-topic model, and overwrites the input file with each round's result.

gensim does not build on collegia's Python, so uv runs this in a separate environment.
"""

import logging
import sys
import time

import numpy as np
from gensim.models import AuthorTopicModel

PASSES, ROUNDS = 5, 6


def train_model(inputs: dict[str, np.ndarray]) -> dict[str, list[object]]:
    texts = np.split(inputs["words"], np.cumsum(inputs["lengths"])[:-1])
    corpus = [list(zip(*map(np.ndarray.tolist, np.unique_counts(t)), strict=True)) for t in texts]
    authors = range(inputs["authors"].max() + 1)
    documents = inputs["authorship_documents"]
    author2doc = {author: documents[inputs["authors"] == author].tolist() for author in authors}
    model = AuthorTopicModel(
        num_topics=int(inputs["topic_count"]),
        id2word={word: str(word) for word in range(inputs["vocabulary_size"])},
        alpha=float(inputs["alpha"]),
        eta=float(inputs["beta"]),
        passes=PASSES,
        eval_every=0,
        random_state=1,
    )
    seconds, rounds = 0.0, {"phi": [], "theta": [], "seconds": []}
    for round_index in range(ROUNDS):
        start = time.perf_counter()
        model.update(*(() if round_index else (corpus, author2doc)))
        seconds += time.perf_counter() - start
        gamma = model.state.gamma[[model.author2id[author] for author in authors]]
        rounds["phi"].append(model.get_topics().T)
        rounds["theta"].append(gamma / gamma.sum(axis=1, keepdims=True))
        rounds["seconds"].append(seconds)
    return rounds


if __name__ == "__main__":
    logging.getLogger("gensim").setLevel(logging.ERROR)
    np.savez(sys.argv[1], **train_model(dict(np.load(sys.argv[1]))))
