"""Where networks are drawn. Neighbouring authors are about 2 units apart.

The affinity graph is stored as the method `affinity` of the period `all`.
"""

from collegia.tables import paths
from collegia.tables.communities import COMMUNITY
from collegia.tables.table import BOOL, FLOAT, INT, TEXT, Table

AFFINITY_METHOD = "affinity"

# An author is placed in each of their communities, and is at `home` in the one where they weigh
# most. Under Infomap and affinity, those who have none are placed too, with community 0. Seats
# count from 0 and wind outwards from a disc's centre.
AUTHOR_POSITIONS = Table(
    paths.AUTHOR_POSITIONS,
    {
        "period": TEXT,
        **COMMUNITY,
        "author_id": TEXT,
        "home": BOOL,
        "seat": INT,
        "x": FLOAT,
        "y": FLOAT,
    },
    order=("period", "method", "community", "seat", "author_id"),
)

# Discs that hold their members and never overlap. The `core` is ringed by the lesser groups.
GROUP_POSITIONS = Table(
    paths.GROUP_POSITIONS,
    {"period": TEXT, **COMMUNITY, "x": FLOAT, "y": FLOAT, "radius": FLOAT, "core": BOOL},
    order=("period", "method", "community"),
)
