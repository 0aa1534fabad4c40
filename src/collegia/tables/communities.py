"""Each period's communities. Within a period and method they count from 1, largest first."""

from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from collegia.tables import paths
from collegia.tables.table import BOOL, FLOAT, INT, TEXT, TEXTS, Table

if TYPE_CHECKING:
    import pandas as pd

COMMUNITY = {"method": TEXT, "community": INT}

COMMUNITIES = Table(
    paths.COMMUNITIES,
    {**COMMUNITY, "author_id": TEXT, "ff": FLOAT, "salient": BOOL, "overlapping": BOOL},
    order=("method", "community", "author_id"),
)

COMMUNITY_SUMMARY = Table(
    paths.COMMUNITY_SUMMARY,
    {
        **COMMUNITY,
        "size": INT,
        "papers": INT,
        "giant": BOOL,
        "lasting": BOOL,  # more than one paper's byline
    },
    order=("method", "community"),
)

# The papers that a community's members wrote together.
COMMUNITY_PAPERS = Table(
    paths.COMMUNITY_PAPERS,
    {**COMMUNITY, "paper_id": TEXT},
    order=("method", "community", "paper_id"),
)

# Communities found again on resampled papers. Replicates count from 1. The rows are many, and
# are made in the order of the columns, so they are not sorted again.
REPLICATES = Table(
    paths.REPLICATES,
    {"replicate": INT, **COMMUNITY, "author_id": TEXT},
)

# The same file under `diachronic.rule: published`, which matches on salient authors.
SCORED_REPLICATES = Table(REPLICATES.path, {**REPLICATES.columns, "ff": FLOAT, "salient": BOOL})

STABILITY = Table(
    paths.STABILITY,
    {**COMMUNITY, "stability": FLOAT},
    order=("method", "community"),
)

# Names are distinct within a method. `phrases` and `authors` (as short names) are best first.
COMMUNITY_NAMES = Table(
    paths.COMMUNITY_NAMES,
    {**COMMUNITY, "name": TEXT, "phrases": TEXTS, "authors": TEXTS},
    order=("method", "community"),
)

# What one of cdlib's detectors found. Replicate 0 is the period itself.
CDLIB_COMMUNITIES = Table(paths.CDLIB_COMMUNITIES, REPLICATES.columns)


def filter_by_method[Rows: (pd.DataFrame, pa.Table)](rows: Rows, method: str) -> Rows:
    """Return the rows whose `method` column equals `method`."""
    if isinstance(rows, pa.Table):
        return rows.filter(pc.equal(rows["method"], method))
    return rows[rows["method"] == method]
