"""A run's networks as node and edge tables, with every attribute that is exported."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from collegia._utils.arrays import find_indices
from collegia._utils.spreadsheet import LIST_SEPARATOR
from collegia.config.periods import WHOLE_CORPUS
from collegia.report.data import ReportData
from collegia.report.palette import NEUTRAL
from collegia.tables.affinity import AFFINITY_EDGES, RESEARCHERS
from collegia.tables.communities import COMMUNITIES, filter_by_method
from collegia.tables.corpus import AUTHORS, PAPERS
from collegia.tables.graphs import BYLINES, EDGES, NODES
from collegia.tables.paths import MAIN_METHOD
from collegia.tables.report import AFFINITY_METHOD, AUTHOR_POSITIONS

RESERVED_COLUMNS = ("id", "label", "x", "y", "size", "colour")
GEPHI_SCALE = 10  # A node's size is about 10 in Gephi, and about 1 in the stored layout.


@dataclass(frozen=True)
class Network:
    nodes: pd.DataFrame  # `RESERVED_COLUMNS` and the attributes
    edges: pd.DataFrame  # `source`, `target` and `weight`

    @property
    def attributes(self) -> list[str]:
        return [name for name in self.nodes if name not in RESERVED_COLUMNS]

    def find_endpoint_indices(self, node_ids: pd.Series) -> np.ndarray:
        """Return two rows: the index in `node_ids` of each edge's source, and of its target."""
        return np.stack([find_indices(self.edges[end], node_ids) for end in ("source", "target")])


class NetworkReader:
    """Joins each network's stored tables into a `Network`."""

    def __init__(self, data: ReportData) -> None:
        self._data = data
        names = data.read_table(AUTHORS, columns=["author_id", "name"])
        units = data.read_table(RESEARCHERS, columns=["author_id", "unit"])
        units = units[units["unit"] != ""]
        self._labels = names.rename(columns={"name": "label"}).merge(units, how="left")
        self._papers = data.read_table(PAPERS, columns=["paper_id", "year"])
        self._positions = data.store.read_arrow(AUTHOR_POSITIONS)

    def read_coauthorship(self, period: str) -> Network:
        """`community` is Infomap's, and every other method has an attribute of its own name."""
        members = self._data.read_table(COMMUNITIES, period)
        main = filter_by_method(members, MAIN_METHOD)[["author_id", "community", "ff", "salient"]]
        nodes = self._read_nodes(period, MAIN_METHOD).merge(main, how="left")
        groups = filter_by_method(self._data.get_communities(period), MAIN_METHOD)
        columns = ["community", "name", "colour", *["lineage"] * (period != WHOLE_CORPUS)]
        nodes = nodes.merge(groups[columns], how="left")
        uncomputed_methods = self._data.read_uncomputed_methods(period)
        for method in self._data.methods[1:]:
            if method in uncomputed_methods:
                nodes[method] = "not computed"
            else:
                nodes[method] = _list_communities(filter_by_method(members, method), nodes)
        nodes["salient"] = nodes["salient"].eq(True)
        edges = self._data.read_table(EDGES, period, ["source", "target", "weight"])
        return _build_network(nodes, edges)

    def read_affinity_graph(self) -> Network:
        columns = ["author_id", "group", "betweenness", "eigenvector"]
        researchers = self._data.read_table(RESEARCHERS, columns=columns)
        nodes = self._read_nodes(WHOLE_CORPUS, AFFINITY_METHOD).merge(researchers)
        groups = self._data.read_affinity_groups()[["community", "name", "colour"]]
        nodes["community"] = nodes.pop("group").replace(0, np.nan)
        edges = self._data.read_table(AFFINITY_EDGES).rename(columns={"similarity": "weight"})
        return _build_network(nodes.merge(groups, how="left"), edges)

    def _read_nodes(self, period: str, method: str) -> pd.DataFrame:
        nodes = self._data.read_table(NODES, period, ["author_id", "papers"])
        bylines = self._data.read_table(BYLINES, period, ["paper_id", "author_id"])
        paper_indices = find_indices(bylines["paper_id"], self._papers["paper_id"])
        years = pd.Series(self._papers["year"].to_numpy()[paper_indices])
        node_indices = find_indices(bylines["author_id"], nodes["author_id"])
        nodes["mean_year"] = years.groupby(node_indices).mean().round(1)
        in_network = (pc.field("period") == period) & (pc.field("method") == method)
        positions = self._positions.filter(in_network).select(["author_id", "x", "y"]).to_pandas()
        return nodes.merge(self._labels, how="left").merge(positions, how="left")


def compute_node_sizes(fractions: pd.Series) -> pd.Series:
    """Map values between 0 and 1 to node sizes in Gephi's units."""
    return (GEPHI_SCALE * (0.35 + 0.65 * np.sqrt(fractions))).round(1)


def _list_communities(members: pd.DataFrame, nodes: pd.DataFrame) -> pd.Series:
    """Return each node's communities as one string, or a missing value if it has none."""
    indices = find_indices(members["author_id"], nodes["author_id"])
    communities = pa.array(members["community"].to_numpy()[np.argsort(indices, kind="stable")])
    offsets = np.append(0, np.bincount(indices, minlength=len(nodes)).cumsum())
    lists = pa.ListArray.from_arrays(offsets, communities.cast(pa.string()))
    texts = pc.binary_join(lists, LIST_SEPARATOR).to_pandas()
    return texts.mask(texts == "")


def _build_network(nodes: pd.DataFrame, edges: pd.DataFrame) -> Network:
    dtypes = {name: "Int32" for name in ("community", "lineage") if name in nodes}
    nodes = nodes.astype(dtypes).rename(columns={"author_id": "id", "name": "community_name"})
    nodes = nodes.assign(
        x=(GEPHI_SCALE * nodes["x"]).round(1),
        y=(-GEPHI_SCALE * nodes["y"]).round(1),  # The stored `y` increases downwards.
        size=compute_node_sizes(nodes["papers"] / nodes["papers"].max()),
        colour=nodes["colour"].fillna(NEUTRAL),
    )
    return Network(nodes, edges)
