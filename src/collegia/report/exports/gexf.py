"""GEXF 1.3, for Gephi: static graphs, and one dynamic graph over all periods."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa

from collegia import __version__
from collegia._utils.arrays import find_indices, mark_run_starts
from collegia.config.periods import parse_period
from collegia.report.exports import xml
from collegia.report.exports.networks import Network
from collegia.report.exports.xml import Fragment, format_rows, join_fragments

HEADER = (
    '<gexf xmlns="http://gexf.net/1.3" xmlns:viz="http://gexf.net/1.3/viz" version="1.3">\n'
    f"<meta><creator>collegia {__version__}</creator></meta>\n"
)
NODE_TEMPLATE = '<node id="{id}" label="{label}">'
EDGE_TEMPLATE = '<edge id="{id}" source="{source}" target="{target}" weight="{weight}"'
INTERVAL_TEMPLATE = ' start="{start}" end="{end}"'
DYNAMIC_MODE = 'mode="dynamic" timeformat="integer" timerepresentation="interval"'
DYNAMIC_NODE_ATTRIBUTES = ["papers", "community", "community_name", "lineage", "salient"]


def format_gexf(network: Network) -> Iterator[Fragment]:
    return format_document(
        [declare_attributes(network.nodes[network.attributes], "node")],
        (format_nodes(nodes, network.attributes) for nodes in xml.iterate_batches(network.nodes)),
        map(format_edges, xml.iterate_batches(network.edges)),
    )


def format_document(
    declarations: Iterable[str],
    nodes: Iterable[pa.Array],
    edges: Iterable[pa.Array],
    mode: str = 'mode="static"',
) -> Iterator[Fragment]:
    yield f'{HEADER}<graph defaultedgetype="undirected" {mode}>\n'
    yield from declarations
    yield "<nodes>\n"
    yield from nodes
    yield "</nodes>\n<edges>\n"
    yield from edges
    yield "</edges>\n</graph>\n</gexf>\n"


def declare_attributes(columns: pd.DataFrame, element: str, mode: str = "static") -> str:
    """Declare each column as an attribute of `element`, which is "node" or "edge"."""
    lines = (
        f'<attribute id="{name}" title="{name}" type="{xml.get_type_name(column, "integer")}"/>\n'
        for name, column in columns.items()
    )
    return f'<attributes class="{element}" mode="{mode}">\n{"".join(lines)}</attributes>\n'


def format_nodes(nodes: pd.DataFrame, attributes: Iterable[str]) -> pa.Array:
    return _format_node_elements(
        nodes, "<attvalues>", *_format_values(nodes, attributes), "</attvalues>"
    )


def format_edges(edges: pd.DataFrame) -> pa.Array:
    """Return the edge elements, with the index of `edges` as their IDs."""
    return format_rows(EDGE_TEMPLATE + "/>\n", edges.assign(id=edges.index))


def _format_values(rows: pd.DataFrame, names: Iterable[str], interval: str = "") -> list[pa.Array]:
    templates = (f'<attvalue for="{name}" value="{{{name}}}"{interval}/>' for name in names)
    return [format_rows(template, rows) for template in templates]


def _format_node_elements(nodes: pd.DataFrame, *children: Fragment) -> pa.Array:
    rgb = {colour: list(bytes.fromhex(colour[1:])) for colour in nodes["colour"].unique()}
    channels = pd.DataFrame.from_dict(rgb, "index", columns=list("rgb")).loc[nodes["colour"]]
    return join_fragments(
        format_rows(NODE_TEMPLATE, nodes),
        *children,
        format_rows('<viz:color r="{r}" g="{g}" b="{b}"/>', channels),
        format_rows('<viz:position x="{x}" y="{y}" z="0"/><viz:size value="{size}"/>', nodes),
        "</node>\n",
    )


def format_dynamic_gexf(networks: Mapping[str, Network], nodes: pd.DataFrame) -> Iterator[Fragment]:
    """Return one graph in which each node and edge has a spell for each period that contains it.

    Parameters
    ----------
    networks
        Each named period's network, in order. An edge's `weight` is the sum over them.
    nodes
        The nodes of the whole corpus, which give the labels, positions, sizes and colours.
    """
    node_tables, edge_tables = [], []
    for (start, end), network in zip(
        compute_intervals([*networks]), networks.values(), strict=True
    ):
        keys = find_indices(network.nodes["id"], nodes["id"])
        attributes = network.nodes[DYNAMIC_NODE_ATTRIBUTES]
        node_tables.append(attributes.assign(key=keys, start=start, end=end))
        sources, targets = network.find_endpoint_indices(nodes["id"])
        keys = sources.astype(np.int64) * len(nodes) + targets
        weights = pd.DataFrame({"key": keys, "period_weight": network.edges["weight"]})
        edge_tables.append(weights.assign(start=start, end=end))
    node_spells = pd.concat(node_tables).sort_values("key", kind="stable")
    edge_spells = pd.concat(edge_tables).sort_values("key", kind="stable")
    declarations = [
        declare_attributes(node_spells[DYNAMIC_NODE_ATTRIBUTES], "node", "dynamic"),
        declare_attributes(edge_spells[["period_weight"]], "edge", "dynamic"),
    ]
    node_elements = _format_dynamic_nodes(node_spells, nodes)
    edge_elements = _format_dynamic_edges(edge_spells, nodes["id"])
    return format_document(declarations, node_elements, edge_elements, DYNAMIC_MODE)


def compute_intervals(periods: Sequence[str]) -> list[tuple[int, int]]:
    """Return disjoint intervals, as Gephi requires: each period ends before the next one starts.

    If two periods start in the same year, 1-based period indices replace the years.

    >>> compute_intervals(["2000-2004", "2003-2007"]), compute_intervals(["2000-2004", "2000-2009"])
    ([(2000, 2002), (2003, 2007)], [(1, 1), (2, 2)])
    """
    years = [parse_period(name) for name in periods]
    if any(earlier.start == later.start for earlier, later in pairwise(years)):
        return [(index, index) for index in range(1, len(years) + 1)]
    ends = [min(earlier.end, later.start - 1) for earlier, later in pairwise(years)]
    return [(period.start, end) for period, end in zip(years, [*ends, years[-1].end], strict=True)]


def _format_dynamic_nodes(node_spells: pd.DataFrame, nodes: pd.DataFrame) -> Iterator[pa.Array]:
    for spells, starts, _ in _iterate_spell_batches(node_spells):
        children = _format_spells(spells, starts, DYNAMIC_NODE_ATTRIBUTES)
        yield _format_node_elements(nodes.iloc[spells["key"].to_numpy()[starts]], *children)


def _format_dynamic_edges(edge_spells: pd.DataFrame, node_ids: pd.Series) -> Iterator[pa.Array]:
    for spells, starts, first_id in _iterate_spell_batches(edge_spells):
        sources, targets = np.divmod(spells["key"].to_numpy()[starts], len(node_ids))
        edges = {
            "id": first_id + np.arange(len(starts)),
            "source": node_ids.array[sources],
            "target": node_ids.array[targets],
            "weight": np.add.reduceat(spells["period_weight"].to_numpy(), starts),
        }
        tags = format_rows(EDGE_TEMPLATE + ">", pd.DataFrame(edges))
        yield join_fragments(tags, *_format_spells(spells, starts, ["period_weight"]), "</edge>\n")


def _iterate_spell_batches(spells: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, np.ndarray, int]]:
    """Yield the rows of a batch of keys, each key's first row, and the count of earlier keys."""
    starts = np.append(np.flatnonzero(mark_run_starts(spells["key"].to_numpy())), len(spells))
    for key_offset in range(0, len(starts) - 1, xml.BATCH_SIZE):
        bounds = starts[key_offset : key_offset + xml.BATCH_SIZE + 1]
        yield spells.iloc[bounds[0] : bounds[-1]], bounds[:-1] - bounds[0], key_offset


def _format_spells(spells: pd.DataFrame, starts: np.ndarray, names: list[str]) -> list[Fragment]:
    """Return the `attvalues` of the attributes `names`, and the `spells`, of each key."""
    values = join_fragments(*_format_values(spells, names, INTERVAL_TEMPLATE))
    intervals = format_rows(f"<spell{INTERVAL_TEMPLATE}/>", spells)
    values, intervals = xml.join_segments(values, starts), xml.join_segments(intervals, starts)
    return ["<attvalues>", values, "</attvalues><spells>", intervals, "</spells>"]
