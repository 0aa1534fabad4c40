from collections.abc import Sequence

from collegia._utils.seeds import derive_seed
from collegia.tables.corpus import PAPERS
from collegia.tables.store import ResultStore
from collegia.tables.topics import (
    COMPARABLE_MIXTURES,
    TOPIC_TRENDS,
    TOPICS,
    TREND_TESTS,
    YEARLY_TRENDS,
)
from collegia.topics.trends import compute_period_shares, compute_trend_tests, compute_yearly_shares


def trace_topics(store: ResultStore, *, periods: Sequence[str], fdr: float, seed: int) -> None:
    """Write each topic's paper share in each of `periods` and each year, and test its slope."""
    papers = store.read_frame(PAPERS, ["paper_id", "year"])
    topic_count = len(store.read_arrow(TOPICS, ["topic"]))
    arguments = papers, periods, store.read_arrow(COMPARABLE_MIXTURES), topic_count
    store.write_table(TOPIC_TRENDS, compute_period_shares(*arguments))
    store.write_table(YEARLY_TRENDS, compute_yearly_shares(*arguments))
    tests = compute_trend_tests(*arguments, fdr=fdr, seed=derive_seed(seed, "trends"))
    store.write_table(TREND_TESTS, tests)
