"""Each period's co-authorship graph."""

from collegia.tables import paths
from collegia.tables.table import BOOL, FLOAT, INT, TEXT, Table

# Each author of each of the period's papers, once. A `capped` paper has too many authors to link.
BYLINES = Table(
    paths.BYLINES,
    {"paper_id": TEXT, "author_id": TEXT, "capped": BOOL},
    order=("paper_id", "author_id"),
)

# Each pair once, with source < target. `papers` counts their joint papers.
EDGES = Table(
    paths.EDGES,
    {"source": TEXT, "target": TEXT, "weight": FLOAT, "papers": INT},
    order=("source", "target"),
)

# Everyone who published in the period, with or without co-authors. Component 1 is the largest.
NODES = Table(
    paths.NODES,
    {"author_id": TEXT, "papers": INT, "degree": INT, "strength": FLOAT, "component": INT},
    order=("author_id",),
)
