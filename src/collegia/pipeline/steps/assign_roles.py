from collections.abc import Sequence
from itertools import pairwise

import pyarrow as pa

from collegia.communities.status import read_uncomputed_methods
from collegia.diachronic.roles import EdgeList, build_role_table, list_kernel_members
from collegia.diachronic.snapshots import read_snapshots
from collegia.tables import paths
from collegia.tables.communities import filter_by_method
from collegia.tables.diachronic import MATCHES, ROLES
from collegia.tables.graphs import EDGES
from collegia.tables.store import ResultStore


def assign_roles(store: ResultStore, *, periods: Sequence[str], methods: Sequence[str]) -> None:
    """Write each community member's role in each of `periods`, under each of `methods`."""
    matches = [store.read_arrow(MATCHES, source=s, target=t) for s, t in pairwise(periods)]
    uncomputed_methods = [
        read_uncomputed_methods(store.get_input_path(paths.COMMUNITY_STATISTICS, period=period))
        for period in periods
    ]
    tables = []
    for index, period in enumerate(periods):
        [snapshots] = read_snapshots(store, [period], methods, with_replicates=False)
        author_ids = snapshots[paths.MAIN_METHOD].author_ids
        graph = EdgeList.from_table(store.read_arrow(EDGES, period=period), author_ids)
        kernels = list_kernel_members(matches, index)
        incomplete_methods = set().union(*uncomputed_methods[max(index - 1, 0) : index + 2])
        for method, snapshot in snapshots.items():
            members, complete = filter_by_method(kernels, method), method not in incomplete_methods
            tables.append(build_role_table(snapshot, graph, members, kernels_complete=complete))
    store.write_table(ROLES, pa.concat_tables(tables or [ROLES.schema.empty_table()]))
