from typing import Any

import pandas as pd
import pyarrow as pa

from collegia.graphs.periods import mask_period
from collegia.tables import paths
from collegia.tables.corpus import AUTHORSHIPS, PAPERS
from collegia.tables.store import ResultStore
from collegia.tables.text import TOKENS, VOCABULARY
from collegia.tables.topics import AUTHOR_EVIDENCE, WORD_EVIDENCE
from collegia.topics.checkpoint import Checkpoint
from collegia.topics.documents import Documents, build_documents
from collegia.topics.fitting import fit_model, select_topic_count
from collegia.topics.weights import to_sparse, to_weight_columns


def fit_topics(
    store: ResultStore,
    period: str,
    *,
    settings: dict[str, Any],
    seed: int,
    threads: int = 1,
    code: str = "",
) -> None:
    """Fit a topic model to `period`. A checkpoint is reused only with the same `code` hash."""
    store = store.bind_wildcards(period=period)
    documents, authorships = read_documents(store, period)
    candidates = settings["count"] if isinstance(settings["count"], list) else []
    trials = [store.read_json(paths.TOPIC_COUNT_TRIAL, topic_count=count) for count in candidates]
    if trials:
        settings = settings | {"count": select_topic_count(trials)}
    checkpoint = Checkpoint.from_result_path(store.get_path(paths.TOPIC_FIT), code)
    counts, statistics = fit_model(documents, settings, seed, threads, checkpoint)
    if trials:
        keys = "count", "heldout_perplexity"
        statistics["candidates"] = [{key: trial.get(key) for key in keys} for trial in trials]

    store.write_table(WORD_EVIDENCE, pa.table(to_weight_columns(to_sparse(counts.word_counts))))
    columns = to_weight_columns(counts.authorship_counts)
    store.write_table(AUTHOR_EVIDENCE, pa.table({**authorships, **columns}))
    store.write_json(paths.TOPIC_FIT, statistics)
    checkpoint.delete_file()


def read_documents(store: ResultStore, period: str) -> tuple[Documents, pd.DataFrame]:
    """Return the result of `build_documents` for the papers of `period`."""
    tokens = filter_period(store.read_arrow(TOKENS), store, period)
    authorships = store.read_frame(AUTHORSHIPS, ["paper_id", "author_id"])
    return build_documents(tokens, authorships, len(store.read_arrow(VOCABULARY)))


def filter_period(table: pa.Table, store: ResultStore, period: str) -> pa.Table:
    """Keep the rows in `period` of a `table` that is aligned with `PAPERS`."""
    years = store.read_arrow(PAPERS, ["year"])["year"].to_numpy().astype(float)
    in_period = mask_period(years, period)
    return table if in_period.all() else table.filter(in_period)
