from collections.abc import Mapping
from typing import Any

import numpy as np

from collegia.affinity.graph import Nodes, build_edge_table, list_missing_collaborations
from collegia.affinity.neighbours import find_neighbours
from collegia.affinity.storage import get_graph_path, get_graph_table, read_index
from collegia.config.periods import WHOLE_CORPUS
from collegia.tables import paths
from collegia.tables.affinity import AFFINITY_EDGES, MISSING_COLLABORATIONS
from collegia.tables.store import ResultStore


def link_profiles(
    store: ResultStore,
    period: str = WHOLE_CORPUS,
    *,
    settings: Mapping[str, Any],
    documents: bool = False,
    threads: int = 1,
) -> None:
    """Write the affinity graph of the researchers of `period`, or of the `documents`."""
    store = store.bind_wildcards(period=period)
    nearest_count, min_similarity = settings["neighbours"], settings["min_similarity"]
    missing_count = 0 if documents else settings["missing"]
    index = read_index(store)
    catalogue = index.catalogue
    nodes = Nodes.from_papers(catalogue) if documents else Nodes.from_authors(catalogue, period)
    profiles = index.paper_vectors.build_profiles(nodes.incidence)
    count, is_exact = max(nearest_count, missing_count), settings["search"] == "exact"
    neighbours, search = find_neighbours(
        profiles, nodes.all_time_incidence, count, exact=is_exact, threads=threads
    )

    # Without edges to non-co-authors, the authors of one large paper would be a separate component.
    missing_keys = neighbours.select_non_coauthors(missing_count)
    keys = np.hstack([neighbours.select_nearest(nearest_count), missing_keys])
    edges = build_edge_table(nodes, keys, min_similarity)
    store.write_table(get_graph_table(AFFINITY_EDGES, documents), edges)
    pairs = list_missing_collaborations(
        index, nodes, profiles, missing_keys, min_similarity, threads
    )
    store.write_table(get_graph_table(MISSING_COLLABORATIONS, documents), pairs)
    store.write_json(get_graph_path(paths.AFFINITY_SEARCH, documents), {"search": search})
