"""Topics, and whose they are. Topics count from 1, largest first."""

import pyarrow as pa

from collegia.tables import paths
from collegia.tables.communities import COMMUNITY
from collegia.tables.table import BOOL, FLOAT, INT, INTS, TEXT, TEXTS, Table

RANKED_TOPIC = {"rank": INT, "topic": INT, "probability": FLOAT}
# A row of a sparse matrix that has a column for each topic.
TOPIC_WEIGHTS = {"topics": INTS, "weights": pa.list_(pa.float32())}

# The fitted model: how many tokens of each word, in the vocabulary's order, each topic holds...
WORD_EVIDENCE = Table(paths.WORD_EVIDENCE, TOPIC_WEIGHTS)

# ...and how many of each paper's, author by author. A paper that names nobody has a null author.
AUTHOR_EVIDENCE = Table(
    paths.AUTHOR_EVIDENCE, {"paper_id": TEXT, "author_id": TEXT, **TOPIC_WEIGHTS}
)

TOPICS = Table(
    paths.TOPICS,
    {
        "topic": INT,
        "label": TEXT,
        "share": FLOAT,  # the token share
        "coherence": FLOAT,
        "leading_authors": TEXTS,  # author IDs
        "leading_papers": TEXTS,  # paper IDs
    },
    order=("topic",),
)

TOPIC_WORDS = Table(
    paths.TOPIC_WORDS,
    {"topic": INT, "rank": INT, "word": TEXT, "probability": FLOAT},
    order=("topic", "rank"),
)

AUTHOR_TOPICS = Table(
    paths.AUTHOR_TOPICS,
    {"author_id": TEXT, **RANKED_TOPIC},
    order=("author_id", "rank"),
)

PAPER_TOPICS = Table(
    paths.PAPER_TOPICS,
    {"paper_id": TEXT, **RANKED_TOPIC},
    order=("paper_id", "rank"),
)

# Every paper, with a mixture that does not depend on its having an abstract (`covered`), or with
# none. Trends and drift average them.
COMPARABLE_MIXTURES = Table(
    paths.COMPARABLE_MIXTURES, {"paper_id": TEXT, "covered": BOOL, **TOPIC_WEIGHTS}
)

# `share` is the paper share: the mean over the mixtures of `papers` papers, with its 95% confidence
# interval. `coverage` is the fraction of all papers that have an abstract or full text. `basis` is
# `abstracts` if only those papers are counted, or `titles` if all are, by their titles.
PAPER_SHARE = {
    "topic": INT,
    "share": FLOAT,
    "coverage": FLOAT,
    "basis": TEXT,
    "share_low": FLOAT,
    "share_high": FLOAT,
    "papers": INT,
}
TOPIC_TRENDS = Table(paths.TOPIC_TRENDS, {"period": TEXT, **PAPER_SHARE}, order=("period", "topic"))
YEARLY_TRENDS = Table(paths.YEARLY_TRENDS, {"year": INT, **PAPER_SHARE}, order=("year", "topic"))

# One row per topic, or no rows if YEARLY_TRENDS has fewer than two years.
TREND_TESTS = Table(
    paths.TREND_TESTS,
    {
        "topic": INT,
        "slope": FLOAT,  # the change in paper share per year
        "p_value": FLOAT,
        "q_value": FLOAT,
        "significant": BOOL,
        "direction": TEXT,  # `rising` or `falling` if significant, otherwise `none`
        "fdr": FLOAT,
    },
    order=("topic",),
)

PERIOD_AUTHOR_TOPICS = Table(paths.PERIOD_AUTHOR_TOPICS, AUTHOR_TOPICS.columns, AUTHOR_TOPICS.order)

# In the order of the period's edges, then by rank.
EDGE_TOPICS = Table(paths.EDGE_TOPICS, {"source": TEXT, "target": TEXT, **RANKED_TOPIC})

COMMUNITY_TOPICS = Table(
    paths.COMMUNITY_TOPICS,
    {**COMMUNITY, **RANKED_TOPIC, "frequency": INT},
    order=("method", "community", "rank"),
)
