"""The co-authorship graph: the projection of the paper-author incidence matrix onto the authors."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from collegia._utils.sparse import (
    build_incidence_matrix,
    count_row_entries,
    factorize_labels,
    filter_entries,
    get_entry_rows,
    replace_values,
)


@dataclass(frozen=True)
class Bylines:
    """A papers x authors incidence matrix, sorted by ID on both axes. Capped rows are empty."""

    papers: pd.Index
    authors: pd.Index
    matrix: csr_array

    @classmethod
    def from_frame(cls, frame: pd.DataFrame) -> Self:
        """Build the matrix from the columns `paper_id`, `author_id` and, optionally, `capped`."""
        rows, papers = factorize_labels(frame["paper_id"])
        columns, authors = factorize_labels(frame["author_id"])
        if "capped" in frame:
            is_uncapped = ~frame["capped"].to_numpy(bool)
            rows, columns = rows[is_uncapped], columns[is_uncapped]
        shape = len(papers), len(authors)
        return cls(papers, authors, build_incidence_matrix(rows, columns, shape))

    def filter_papers(self, paper_mask: np.ndarray) -> Self:
        """Return a copy of the same shape, with empty rows where `paper_mask` is false."""
        entry_mask = paper_mask[get_entry_rows(self.matrix)]
        return replace(self, matrix=filter_entries(self.matrix, entry_mask))

    def mask_linked_authors(self) -> np.ndarray:
        """Return a mask of the authors with at least one co-author."""
        return self.matrix.T @ (count_row_entries(self.matrix) > 1) > 0


def build_byline_table(authorships: pd.DataFrame, max_authors: int) -> pd.DataFrame:
    """Return the distinct (paper, author) pairs, `capped` if the paper exceeds `max_authors`."""
    pairs = authorships[["paper_id", "author_id"]].drop_duplicates()
    author_counts = pairs.groupby("paper_id", sort=False)["author_id"].transform("size")
    return pairs.assign(capped=author_counts > max_authors)


def compute_pair_weights(incidence: csr_array, counting: str) -> np.ndarray:
    """Return the weight that each paper (row of `incidence`) adds to each of its author pairs."""
    sizes = count_row_entries(incidence)
    return 1 / np.maximum(sizes - 1, 1) if counting == "fractional" else np.ones(len(sizes))


def build_coauthorship_matrix(incidence: csr_array, counting: str) -> csr_array:
    """Return the weighted adjacency matrix of the co-authorship graph.

    Parameters
    ----------
    incidence
        The binary papers x authors matrix.
    counting
        A paper with n authors adds 1 to each of its author pairs under `full`, and 1 / (n - 1)
        under `fractional`, which adds 1 to each author's strength. Under `binary` every edge has
        weight 1.

    Returns
    -------
    csr_array
        A symmetric authors x authors matrix with sorted indices and an empty diagonal.

    References
    ----------
    Newman (2001). Scientific collaboration networks. II. Physical Review E 64, 016132.

    Examples
    --------
    >>> incidence = csr_array([[1, 1, 1], [1, 1, 0]])
    >>> build_coauthorship_matrix(incidence, "fractional").toarray()[0].tolist()
    [0.0, 1.5, 0.5]
    """
    increments = np.repeat(compute_pair_weights(incidence, counting), count_row_entries(incidence))
    product = incidence.T.tocsr() @ replace_values(incidence, increments)
    # The product is symmetric, and transposition is the fastest way to sort its indices.
    adjacency = filter_entries(product, get_entry_rows(product) != product.indices).T.tocsr()
    if counting == "binary":
        adjacency.data[:] = 1
    return adjacency


def label_components(adjacency: csr_array) -> np.ndarray:
    """Return each node's component, numbered from 0 by decreasing size and then by lowest node."""
    # Strong components of a symmetric matrix are the connected ones, and need no transposition.
    _, labels = connected_components(adjacency, connection="strong")
    _, lowest_nodes, sizes = np.unique(labels, return_index=True, return_counts=True)
    return np.argsort(np.lexsort((lowest_nodes, -sizes)))[labels]


def build_graph_tables(
    byline_table: pd.DataFrame, counting: str
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the node and edge tables. Capped papers add no edges, but count in nodes' `papers`."""
    bylines = Bylines.from_frame(byline_table)
    adjacency = build_coauthorship_matrix(bylines.matrix, counting)
    nodes = {
        "author_id": bylines.authors,
        "papers": byline_table["author_id"].value_counts().reindex(bylines.authors).to_numpy(),
        "degree": count_row_entries(adjacency),
        # Every `counting` gives integer strengths, but a sum of fractions has rounding error.
        "strength": adjacency.sum(axis=1).round(),
        "component": label_components(adjacency) + 1,
    }
    sources = get_entry_rows(adjacency)
    is_upper = sources < adjacency.indices
    edges = {
        "source": bylines.authors.take(sources[is_upper]),
        "target": bylines.authors.take(adjacency.indices[is_upper]),
        "weight": adjacency.data[is_upper],
        "papers": build_coauthorship_matrix(bylines.matrix, "full").data[is_upper].astype(np.int32),
    }
    return pd.DataFrame(nodes), pd.DataFrame(edges)
