"""The embeddings extra on a subset of ACL that two cores can embed: its main conference from 2013.

`python -m benchmarks.affinity_embeddings 2017` splits at the year on which the share was tuned.
"""

import hashlib
import sys
from importlib.util import find_spec

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.affinity_quality import build_methods, compare_methods
from benchmarks.affinity_split import (
    TEST_YEAR,
    build_acl_corpus,
    make_expert_scorer,
    make_link_scorer,
    split_corpus,
)
from benchmarks.harness import get_scratch_directory
from collegia.affinity.tfidf import get_profile_texts
from collegia.affinity.vectors import embed_texts
from collegia.tables.corpus import PAPERS
from collegia.tables.store import ResultStore

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
VENUE, FIRST_YEAR = "acl", 2013
SHARES = (0.1, 0.3, 0.5, 1.0)


def embed_with_cache(texts: pa.ChunkedArray) -> np.ndarray:
    digest = hashlib.sha256(repr((MODEL, texts.to_pylist())).encode()).hexdigest()
    cache_path = get_scratch_directory() / f"embeddings-{digest[:16]}.npy"
    if not cache_path.exists():
        np.save(cache_path, embed_texts(texts, MODEL))
    return np.load(cache_path)


def main(year: int = TEST_YEAR) -> None:
    if not find_spec("sentence_transformers"):
        print("\nThe benchmark of embeddings needs `pip install -e '.[embeddings]'`.")
        return
    papers = ResultStore(build_acl_corpus()).read_arrow(PAPERS)
    is_in_range = (pc.field("year") >= FIRST_YEAR) & (pc.field("year") <= TEST_YEAR + 2)
    papers = papers.filter(is_in_range & (pc.field("venue") == VENUE))
    texts = get_profile_texts(papers, "T+K+A")
    vectors_by_text = dict(zip(texts.to_pylist(), embed_with_cache(texts), strict=True))

    def get_embeddings(column: pa.ChunkedArray) -> np.ndarray:
        return np.array([vectors_by_text[text] for text in column.to_pylist()])

    split = split_corpus(year, papers)
    methods = dict(build_methods(split))
    for share in SHARES:
        vectors = get_embeddings(get_profile_texts(split.training_papers, "T+K+A"))
        index = split.index.attach_embeddings(vectors, get_embeddings, share)
        scorers = make_expert_scorer(index, split.queries), make_link_scorer(index)
        methods[f"collegia, `embedding_share: {share}`"] = scorers
    compare_methods(f"The ACL conference, {FIRST_YEAR}-{year}", split, methods)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
