import pyarrow.compute as pc

from collegia.config.periods import WHOLE_CORPUS
from collegia.tables import paths
from collegia.tables.communities import COMMUNITIES
from collegia.tables.graphs import BYLINES, EDGES
from collegia.tables.store import ResultStore
from collegia.tables.topics import (
    AUTHOR_EVIDENCE,
    COMMUNITY_TOPICS,
    EDGE_TOPICS,
    PERIOD_AUTHOR_TOPICS,
)
from collegia.topics.interests import find_interests, rank_collaboration_topics, sum_author_counts
from collegia.topics.weights import rank_topics


def find_community_topics(
    store: ResultStore, period: str, *, published: bool, own: str = ""
) -> None:
    """Write the topics of the authors, edges and communities of `period`.

    `own` is `own_` to use the model fitted to `period`, and empty to use that of the whole corpus.
    """
    store = store.bind_wildcards(period=period, own=own)
    model_period = period if own else WHOLE_CORPUS
    statistics = store.read_json(paths.TOPIC_FIT, period=model_period)
    paper_ids = store.read_arrow(BYLINES, ["paper_id"])["paper_id"]
    evidence = store.read_arrow(AUTHOR_EVIDENCE, period=model_period)
    evidence = evidence.filter(pc.is_in(evidence["paper_id"], paper_ids))
    author_ids, counts = sum_author_counts(evidence, statistics["count"])
    del evidence  # Lowers the peak memory.
    interests = find_interests(counts, statistics["alpha"], published=published)

    edges = store.read_arrow(EDGES, ["source", "target"])
    members = store.read_arrow(COMMUNITIES, ["method", "community", "author_id"])
    edge_topics, community_topics = rank_collaboration_topics(author_ids, interests, edges, members)
    store.write_table(PERIOD_AUTHOR_TOPICS, rank_topics(interests, author_id=author_ids))
    store.write_table(EDGE_TOPICS, edge_topics)
    store.write_table(COMMUNITY_TOPICS, community_topics)
