import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from collegia.affinity.neighbours import decode_keys, find_neighbours
from collegia.affinity.vectors import Vectors


def generate_corpus(seed, size):
    """Return profiles with Zipf-distributed terms, and an author-paper matrix."""
    rng = np.random.default_rng(seed)
    has_term = rng.random((size, 300)) < 3 / np.arange(4, 304)
    profiles = normalize(has_term * rng.random(has_term.shape) * np.log(np.arange(4, 304)))
    incidence = rng.random((size, size)) < 2 / size
    return profiles.astype(np.float32), incidence.astype(np.float32)


@pytest.mark.parametrize("method", ["exact", "pruned"])
@pytest.mark.parametrize(("seed", "size"), [(0, 3), (1, 40), (2, 300)])
def test_the_sparse_graph_equals_a_dense_computation(seed, size, method, monkeypatch):
    monkeypatch.setattr("collegia.affinity.neighbours.MAX_EXACT_ROWS", size - (method == "pruned"))
    profiles, incidence = generate_corpus(seed, size)
    vectors = Vectors.from_tfidf(csr_array(profiles))
    neighbours, search = find_neighbours(vectors, csr_array(incidence), 5, threads=2)
    assert search["method"] == method
    cosines = (profiles @ profiles.T) * (1 - np.eye(size))
    for keys, dense in (
        (neighbours.select_nearest(5), cosines),
        (neighbours.select_non_coauthors(5), cosines * (incidence @ incidence.T == 0)),
    ):
        sources, targets, similarities = decode_keys(keys, min_similarity=0.05)
        expected = -np.sort(-dense)[:, :5]
        assert similarities == pytest.approx(expected[expected >= 0.05], abs=2e-6)
        assert similarities == pytest.approx(dense[sources, targets], abs=2e-6)
