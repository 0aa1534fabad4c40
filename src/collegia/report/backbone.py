"""Graph coarsening and sparsification, for networks that are too dense to draw in full."""

import numpy as np
import pandas as pd

from collegia._utils.arrays import find_indices


def aggregate_edges(edges: pd.DataFrame, members: pd.DataFrame) -> pd.DataFrame:
    """Sum the edge weights between communities. `members` gives each author one, or 0 for none."""
    communities = np.r_[members["community"], 0].astype(int)
    endpoints = [
        communities[find_indices(edges[end], members["author_id"])] for end in ("source", "target")
    ]
    pairs = pd.DataFrame({"source": np.minimum(*endpoints), "target": np.maximum(*endpoints)})
    pairs["weight"] = edges["weight"].to_numpy()
    pairs = pairs[(pairs["source"] > 0) & (pairs["source"] != pairs["target"])]
    return pairs.groupby(["source", "target"], as_index=False).sum()


def select_strongest_edges(edges: pd.DataFrame, edges_per_node: int) -> pd.DataFrame:
    """Return the edges that are among the `edges_per_node` strongest of either endpoint.

    Edges are ranked by the column `priority` if it exists, else by `weight`, and then by row.

    >>> triangle = pd.DataFrame({"source": [1, 1, 2], "target": [2, 3, 3], "weight": [5, 4, 1]})
    >>> select_strongest_edges(triangle, 1)["weight"].tolist()
    [5, 4]
    """
    order = np.argsort(-edges.get("priority", edges["weight"]).to_numpy(), kind="stable")
    endpoints = pd.Series(edges[["source", "target"]].to_numpy()[order].ravel())
    ranks = endpoints.groupby(endpoints).cumcount().to_numpy().reshape(-1, 2).min(axis=1)
    return edges.iloc[np.sort(order[ranks < edges_per_node])]
