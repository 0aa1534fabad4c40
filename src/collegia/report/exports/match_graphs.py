"""A GEXF graph for each match of two Infomap communities, with its nodes coloured by role."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from collegia.report.exports import gexf, xml
from collegia.report.exports.networks import GEPHI_SCALE, Network, compute_node_sizes
from collegia.report.layout.spiral import SPIRAL_SCALE, compute_spiral_points
from collegia.report.palette import MATCH_COLOURS

ATTRIBUTES = ["role", "in_source", "in_target", "ff_source", "ff_target"]
ROLE_DIRECTIONS = {"source": -1, "kernel": 0, "target": 1}


def format_match_graphs(
    matches: pd.DataFrame, source: Network, target: Network
) -> Iterator[tuple[str, Iterator[xml.Fragment]]]:
    """Yield a name and a document for each match, with the members and edges of both sides."""
    internal_edges = {"source": _get_internal_edges(source), "target": _get_internal_edges(target)}
    members = {"source": source.nodes, "target": target.nodes}
    sizes = sum(matches[side].map(members[side]["community"].value_counts()) for side in members)
    for _, batch in matches.groupby(np.cumsum(sizes) // xml.BATCH_SIZE):
        batch = batch.reset_index(drop=True).reset_index(names="match")
        nodes = _add_visual_attributes(_tabulate_nodes(batch, members))
        edges = pd.concat(_join_matches(batch, side, internal_edges[side]) for side in members)
        edges = edges.groupby(["match", "source", "target"], as_index=False).sum()
        declarations = [gexf.declare_attributes(nodes[ATTRIBUTES], "node")]
        node_tags, edge_tags = gexf.format_nodes(nodes, ATTRIBUTES), gexf.format_edges(edges)
        node_starts = np.searchsorted(nodes["match"], range(len(batch) + 1))
        edge_starts = np.searchsorted(edges["match"], range(len(batch) + 1))
        names = batch["source"].astype(str) + "-" + batch["target"].astype(str)
        for index, name in enumerate(names):
            match_nodes = node_tags[node_starts[index] : node_starts[index + 1]]
            match_edges = edge_tags[edge_starts[index] : edge_starts[index + 1]]
            yield name, gexf.format_document(declarations, [match_nodes], [match_edges])


def _get_internal_edges(network: Network) -> pd.DataFrame:
    communities = network.nodes["community"].to_numpy(int, na_value=0)
    sources, targets = communities[network.find_endpoint_indices(network.nodes["id"])]
    return network.edges.assign(community=sources)[sources == targets]


def _join_matches(matches: pd.DataFrame, side: str, rows: pd.DataFrame) -> pd.DataFrame:
    """Replace the `community` of `rows` by each `match` that has it on `side`."""
    return matches[["match"]].assign(community=matches[side]).merge(rows).drop(columns="community")


def _tabulate_nodes(matches: pd.DataFrame, members: dict[str, pd.DataFrame]) -> pd.DataFrame:
    source, target = (
        _join_matches(matches, side, nodes[["community", "id", "label", "ff"]])
        for side, nodes in members.items()
    )
    nodes = source.merge(target, "outer", ["match", "id", "label"], suffixes=("_source", "_target"))
    kernel = matches[["match", "kernel"]].explode("kernel").dropna().astype({"kernel": str})
    nodes = nodes.merge(kernel.assign(id=kernel["kernel"]), how="left")
    ff = nodes[["ff_source", "ff_target"]].fillna(-1)
    # A member of both communities who is not in the kernel takes the side with the higher `ff`.
    sides = np.where(ff["ff_source"] >= ff["ff_target"], "source", "target")
    return nodes.assign(
        role=np.where(nodes["kernel"].notna(), "kernel", sides),
        in_source=nodes["ff_source"].notna(),
        in_target=nodes["ff_target"].notna(),
        ff=ff.max(axis=1),
    ).sort_values(["match", "ff"], ascending=[True, False], kind="stable")


def _add_visual_attributes(nodes: pd.DataFrame) -> pd.DataFrame:
    """Lay out each role as a disc, with the kernel between the other two."""
    by_role = nodes.groupby(["match", "role"])
    radii = np.sqrt(by_role["id"].transform("size"))
    kernel_radii = (
        radii.where(nodes["role"] == "kernel", 0).groupby(nodes["match"]).transform("max")
    )
    x, y = compute_spiral_points(by_role.cumcount().to_numpy()).T
    x = x + nodes["role"].map(ROLE_DIRECTIONS) * (kernel_radii + radii + 2)
    max_ff = nodes.groupby("match")["ff"].transform("max").clip(lower=1e-9)
    return nodes.assign(
        x=(GEPHI_SCALE * SPIRAL_SCALE * x).round(1),
        y=(GEPHI_SCALE * SPIRAL_SCALE * y).round(1),
        size=compute_node_sizes(nodes["ff"] / max_ff),
        colour=nodes["role"].map(MATCH_COLOURS),
    )
