import numpy as np
import pytest

from tests.affinity.indexes import build_title_index, score_authors

TITLES = {
    "ann": ["Coral reef bleaching", "Coral larvae", "Reef fish and coral"],
    "bo": ["Coral prices", *(f"Medieval trade in {item}" for item in ["wool", "salt", "wine"] * 9)],
    "cy": ["Polyps in warm seas"],
    "di": [""],
}


@pytest.fixture(scope="module")
def index():
    return build_title_index(TITLES, {"and", "in"})


def test_a_specialist_outranks_a_prolific_author(index):
    scores = score_authors(index, "corals")
    assert scores["ann"] > scores["bo"] > scores["cy"] == scores["di"] == 0


def test_embeddings_retrieve_authors_with_no_shared_term(index):
    def embed_texts(column):
        texts = column.to_pylist()
        is_marine = [any(word in text.lower() for word in ("coral", "polyp")) for text in texts]
        is_nonempty = np.array([[bool(text)] for text in texts])
        return np.eye(2, dtype=np.float32)[np.array(is_marine, int)] * is_nonempty

    vectors = embed_texts(index.catalogue.papers["title"])
    hybrid, dense = (index.attach_embeddings(vectors, embed_texts, share) for share in (0.3, 1))
    assert 0 == score_authors(index, "coral")["cy"] < score_authors(hybrid, "coral")["cy"]
    assert dense.compute_similarities(0)[2:].tolist() == pytest.approx([1, 0], abs=1e-5)
