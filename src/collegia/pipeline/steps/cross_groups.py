from collegia.affinity.evaluation import build_cross_table
from collegia.tables.affinity import CROSS_TABLE, RESEARCHERS
from collegia.tables.communities import COMMUNITIES
from collegia.tables.store import ResultStore


def cross_groups(store: ResultStore, period: str) -> None:
    """Write the cross-table of the affinity groups and communities of `period`."""
    store = store.bind_wildcards(period=period)
    researchers = store.read_frame(RESEARCHERS, ["author_id", "group"])
    members = store.read_frame(COMMUNITIES, ["method", "community", "author_id"])
    store.write_table(CROSS_TABLE, build_cross_table(researchers, members))
