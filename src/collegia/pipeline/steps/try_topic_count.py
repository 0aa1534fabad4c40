from typing import Any

from collegia.pipeline.steps.fit_topics import read_documents
from collegia.tables import paths
from collegia.tables.store import ResultStore
from collegia.topics.checkpoint import Checkpoint
from collegia.topics.fitting import fit_model


def try_topic_count(
    store: ResultStore,
    period: str,
    topic_count: int | str,
    *,
    settings: dict[str, Any],
    seed: int,
    threads: int = 1,
    code: str = "",
) -> None:
    """Write the held-out perplexity of a model of `period` with `topic_count` topics."""
    store = store.bind_wildcards(period=period, topic_count=topic_count)
    documents, _ = read_documents(store, period)
    settings = settings | {"count": int(topic_count)}
    checkpoint = Checkpoint.from_result_path(store.get_path(paths.TOPIC_COUNT_TRIAL), code)
    _, statistics = fit_model(documents, settings, seed, threads, checkpoint)
    store.write_json(paths.TOPIC_COUNT_TRIAL, statistics)
    checkpoint.delete_file()
