"""Researchers' textual affinity. Groups count from 1, largest first; group 0 is the unlinked.

A period's tables in `periods/P/affinity/`, and the documents' in `affinity/documents/`, have the
same columns.
"""

import pyarrow as pa

from collegia.tables import paths
from collegia.tables.communities import COMMUNITY
from collegia.tables.table import FLOAT, INT, INTS, TEXT, TEXTS, Table

# Each pair once, with source < target.
AFFINITY_EDGES = Table(
    paths.AFFINITY_EDGES,
    {"source": TEXT, "target": TEXT, "similarity": FLOAT},
    order=("source", "target"),
)

NODE = {
    "group": INT,
    "betweenness": FLOAT,
    "eigenvector": FLOAT,
    "betweenness_percentile": FLOAT,
    "eigenvector_percentile": FLOAT,
    "keywords": TEXTS,
}

RESEARCHERS = Table(
    paths.RESEARCHERS, {"author_id": TEXT, **NODE, "unit": TEXT}, order=("author_id",)
)

DOCUMENTS = Table(paths.DOCUMENTS, {"paper_id": TEXT, **NODE}, order=("paper_id",))

GROUPS = Table(paths.GROUPS, {"group": INT, "size": INT, "keywords": TEXTS}, order=("group",))

GROUP_EDGES = Table(
    paths.GROUP_EDGES,
    {"source": INT, "target": INT, "similarity": FLOAT, "links": INT},
    order=("source", "target"),
)

# Each researcher's nearest others with whom they have never published.
MISSING_COLLABORATIONS = Table(
    paths.MISSING_COLLABORATIONS,
    {
        "source": TEXT,
        "rank": INT,
        "target": TEXT,
        "similarity": FLOAT,
        "terms": TEXTS,
        "source_paper": TEXT,
        "target_paper": TEXT,
    },
    order=("source", "rank"),
)

# The researchers that each affinity group shares with each co-authorship community.
CROSS_TABLE = Table(
    paths.CROSS_TABLE,
    {
        "group": INT,
        **COMMUNITY,
        "researchers": INT,
        "share_of_group": FLOAT,
        "share_of_community": FLOAT,
    },
    order=("group", "method", "community"),
)

# The index. Papers, people and terms are numbered by their rows, from 0.
INDEX_PAPERS = Table(
    paths.INDEX_PAPERS,
    {"paper_id": TEXT, "year": INT, "title": TEXT, "terms": TEXTS},
)

# `length` is that of the sum of the person's tf-idf vectors.
INDEX_PEOPLE = Table(
    paths.INDEX_PEOPLE,
    {"author_id": TEXT, "name": TEXT, "spellings": TEXTS, "papers": INTS, "length": FLOAT},
)

INDEX_TERMS = Table(paths.INDEX_TERMS, {"term": TEXT, "label": TEXT, "papers": INT})

# The papers of one term after another.
INDEX_POSTINGS = Table(paths.INDEX_POSTINGS, {"paper": INT, "weight": pa.float32()})

INDEX_EMBEDDINGS = Table(paths.INDEX_EMBEDDINGS, {"vector": pa.list_(pa.float32())})
