"""The affinity graph: a k-nearest-neighbour graph of researchers or documents."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array, eye_array

from collegia._utils.arrays import find_indices
from collegia._utils.blocks import map_row_blocks
from collegia._utils.sparse import count_row_entries, filter_entries
from collegia.affinity.index import Catalogue, Index
from collegia.affinity.keywords import explain_pairs
from collegia.affinity.neighbours import decode_keys
from collegia.affinity.vectors import Vectors
from collegia.graphs.periods import mask_period

PAIRS_PER_TASK = 10_000


@dataclass(frozen=True)
class Nodes:
    """Sorted node IDs, and two nodes x papers matrices.

    `incidence` has the papers of each profile. `all_time_incidence` has those of all years, since
    co-authors of any period are not a missing collaboration.
    """

    ids: pa.ChunkedArray
    incidence: csr_array
    all_time_incidence: csr_array

    @classmethod
    def from_authors(cls, catalogue: Catalogue, period: str) -> Nodes:
        is_in_period = mask_period(catalogue.years, period)[catalogue.incidence.indices]
        incidence = filter_entries(catalogue.incidence, is_in_period)
        rows = np.flatnonzero(count_row_entries(incidence))
        ids = catalogue.authors["author_id"].take(rows)
        return cls(ids, incidence[rows], catalogue.incidence[rows])

    @classmethod
    def from_papers(cls, catalogue: Catalogue) -> Nodes:
        identity = eye_array(len(catalogue.papers), dtype=np.float32, format="csr")
        return cls(catalogue.papers["paper_id"], identity, identity)


def build_edge_table(nodes: Nodes, keys: np.ndarray, min_similarity: float) -> pa.Table:
    """Return an undirected edge for each pair of which one node is in the other's `keys`."""
    sources, targets, similarities = decode_keys(keys, min_similarity)
    sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
    _, edges = np.unique(sources * len(nodes.ids) + targets, return_index=True)
    columns = {"source": nodes.ids.take(sources[edges]), "target": nodes.ids.take(targets[edges])}
    return pa.table({**columns, "similarity": similarities[edges]})


def build_adjacency_matrix(nodes: Nodes, edges: pa.Table) -> csr_array:
    """Return the symmetric matrix of the similarities in `edges`."""
    coordinates = find_indices(edges["source"], nodes.ids), find_indices(edges["target"], nodes.ids)
    upper = csr_array((edges["similarity"].to_numpy(), coordinates), shape=(len(nodes.ids),) * 2)
    return upper + upper.T


def list_missing_collaborations(
    index: Index,
    nodes: Nodes,
    profiles: Vectors,
    keys: np.ndarray,
    min_similarity: float,
    threads: int = 1,
) -> pa.Table:
    """Return the non-co-authors in `keys`, with each pair's shared terms and supporting papers."""
    sources, targets, similarities = decode_keys(keys, min_similarity)
    pair_indices = np.arange(len(sources))
    ranks = pair_indices - np.searchsorted(sources, sources) + 1
    papers, paper_ids = index.paper_vectors.tfidf, index.catalogue.papers["paper_id"]

    def explain_block(block: np.ndarray) -> pa.Table:
        pairs = sources[block], targets[block]
        terms, source_papers, target_papers = explain_pairs(
            profiles.tfidf, nodes.incidence, papers, index.vocabulary.labels, pairs
        )
        return pa.table(
            {
                "source": nodes.ids.take(pairs[0]),
                "rank": ranks[block],
                "target": nodes.ids.take(pairs[1]),
                "similarity": similarities[block],
                "terms": terms,
                "source_paper": paper_ids.take(source_papers),
                "target_paper": paper_ids.take(target_papers),
            }
        )

    blocks = map_row_blocks(
        "Explaining pairs", explain_block, pair_indices, PAIRS_PER_TASK, threads
    )
    return pa.concat_tables(list(blocks) or [pa.table({})])
