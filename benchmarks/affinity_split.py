"""A temporal split of ACL: training papers up to a year, and test papers of the next two years."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from benchmarks.harness import get_data_directory, get_scratch_directory
from benchmarks.runs import COLLEGIA, measure_command
from collegia.affinity.index import Index, build_author_paper_matrix, build_index
from collegia.affinity.link_prediction import LinkPredictor
from collegia.affinity.ranking import score_expertise
from collegia.affinity.tfidf import get_profile_texts
from collegia.tables.corpus import AUTHORS, AUTHORSHIPS, PAPERS
from collegia.tables.store import ResultStore
from collegia.text.stop_words import load_stop_words

TEST_YEAR = 2019
SAMPLE_SIZE = 2000
BATCH_SIZE = 50

# Maps query indices or author indices to one row of scores over all authors for each.
Scorer = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Split:
    """`query_authors` is queries x authors, and `new_coauthors` is authors x authors."""

    index: Index
    training_papers: pa.Table
    queries: pa.ChunkedArray
    query_authors: csr_array
    test_authors: np.ndarray
    new_coauthors: csr_array


@cache
def build_acl_corpus() -> Path:
    source = get_data_directory() / "acl/papers.parquet"
    directory = get_scratch_directory() / "affinity"
    measure_command(*COLLEGIA, "run", source, "--only", "corpus", "-d", directory)
    return directory / "results"


def split_corpus(year: int, papers: pa.Table | None = None) -> Split:
    """Sample test papers by training authors, and training authors with a new such co-author."""
    store = ResultStore(build_acl_corpus())
    authors, authorships = store.read_arrow(AUTHORS), store.read_arrow(AUTHORSHIPS)
    papers = store.read_arrow(PAPERS) if papers is None else papers
    years = papers["year"].to_numpy()
    train, test = papers.filter(years <= year), papers.filter((year < years) & (years <= year + 2))
    train_ids = authorships["author_id"].filter(
        pc.is_in(authorships["paper_id"], train["paper_id"])
    )
    authors = authors.filter(pc.is_in(authors["author_id"], train_ids))
    index = build_index(train, authors, authorships, "T+K+A", load_stop_words())
    before, after = index.catalogue.incidence, build_author_paper_matrix(test, authors, authorships)
    new_edges = ((after @ after.T) > 0) > ((before @ before.T) > 0)
    queries, test_authors = map(_sample_nonzero, (after.sum(axis=0), new_edges.sum(axis=1)))
    texts = get_profile_texts(test.take(queries), "T+K+A")
    return Split(index, train, texts, after.T.tocsr()[queries], test_authors, new_edges.tocsr())


def _sample_nonzero(counts: np.ndarray) -> np.ndarray:
    return np.sort(np.random.default_rng(1).permutation(np.flatnonzero(counts))[:SAMPLE_SIZE])


def make_expert_scorer(index: Index, texts: pa.ChunkedArray) -> Scorer:
    queries = index.encode_queries(texts)
    return lambda rows: score_expertise(index, queries[rows])[0].T


def make_link_scorer(index: Index, *, text_only: bool = False) -> Scorer:
    predictor = LinkPredictor(index.catalogue)

    def score_author(author: int) -> np.ndarray:
        cosines = index.compute_similarities(author)
        if text_only:
            return cosines
        return predictor.score_links(predictor.compute_features(author), cosines)

    return lambda authors: np.array([score_author(author) for author in authors])


def compute_reciprocal_ranks(split: Split, scorer: Scorer) -> np.ndarray:
    """Return each query's best and mean reciprocal rank of its authors. Ties get the mean rank."""
    results = []
    for query, scores in _iter_scores(np.arange(len(split.queries)), scorer):
        true_scores = scores[split.query_authors[[query]].indices, None]
        ranks = (scores > true_scores).sum(axis=1) + ((scores == true_scores).sum(axis=1) + 1) / 2
        results.append((1 / ranks.min(), (1 / ranks).mean()))
    return np.array(results)


def compute_recalls(split: Split, scorer: Scorer) -> np.ndarray:
    """Return each test author's recall at 10 of new co-authors. Ties are broken at random."""
    catalogue, recalls = split.index.catalogue, []
    shuffled = np.random.default_rng(1).permutation(len(catalogue.authors))
    for author, all_scores in _iter_scores(split.test_authors, scorer):
        candidates = shuffled[~catalogue.mask_coauthors(np.array([author]))[shuffled]]
        scores = all_scores[candidates]
        top = np.flatnonzero(scores >= np.partition(scores, -10)[-10])
        top = top[np.argsort(-scores[top], kind="stable")[:10]]
        recalls.append(np.isin(split.new_coauthors[[author]].indices, candidates[top]).mean())
    return np.array(recalls)


def format_mean(values: np.ndarray) -> str:
    """Format the mean with its standard error."""
    return f"{values.mean():.3f} ± {values.std() / len(values) ** 0.5:.3f}"


def _iter_scores(rows: np.ndarray, scorer: Scorer) -> Iterator[tuple[int, np.ndarray]]:
    for batch in np.array_split(rows, len(rows) // BATCH_SIZE + 1):
        yield from zip(batch, scorer(batch), strict=True)
