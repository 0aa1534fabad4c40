"""The layouts of all networks of a run, aligned with each other."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from collegia._utils.arrays import find_indices
from collegia.config.periods import WHOLE_CORPUS
from collegia.report.data import ReportData
from collegia.report.layout.nested import compute_nested_layout
from collegia.tables.affinity import AFFINITY_EDGES, GROUPS, RESEARCHERS
from collegia.tables.communities import COMMUNITIES, COMMUNITY_SUMMARY, filter_by_method
from collegia.tables.graphs import EDGES, NODES
from collegia.tables.paths import MAIN_METHOD
from collegia.tables.report import AFFINITY_METHOD, AUTHOR_POSITIONS, GROUP_POSITIONS

MAX_CORE_GROUPS = 80  # About as many as one view can label.
XY = ["x", "y"]
type PositionTables = tuple[pd.DataFrame, pd.DataFrame]


def compute_layouts(data: ReportData) -> PositionTables:
    """Lay out the co-authorship network of each period and method, and the affinity graph.

    The whole corpus's Infomap network is the reference layout, and depends only on its edges. In
    the other co-authorship networks, a community targets its lineage's latest position or, if there
    is none, its members' median position in the reference layout.

    Parameters
    ----------
    data
        The run's results.

    Returns
    -------
    authors, groups : pandas.DataFrame
        The rows of `AUTHOR_POSITIONS` and `GROUP_POSITIONS`.
    """
    layouts = [*_compute_coauthorship_layouts(data), *_compute_affinity_layout(data)]
    if not layouts:
        return AUTHOR_POSITIONS.create_empty_frame(), GROUP_POSITIONS.create_empty_frame()
    authors, groups = zip(*layouts, strict=True)
    return pd.concat(authors, ignore_index=True), pd.concat(groups, ignore_index=True)


def _compute_coauthorship_layouts(data: ReportData) -> Iterator[PositionTables]:
    reference = None
    lineage_positions: dict[str, pd.DataFrame] = {}
    for period in [WHOLE_CORPUS, *data.periods]:
        graph = _AuthorGraph(data, period, data.read_table(EDGES, period), "weight")
        cover = data.read_table(COMMUNITIES, period, ["method", "community", "author_id", "ff"])
        summary = data.read_table(COMMUNITY_SUMMARY, period)
        summary = summary.sort_values("lasting", ascending=False, kind="stable")
        for method in data.methods:
            members = filter_by_method(cover, method)
            members = members.sort_values("ff", ascending=False, kind="stable")
            if method == MAIN_METHOD:
                members = graph.add_unassigned_authors(members)
            if members.empty:
                continue
            lineages = data.get_community_lineages(period, method)
            previous = lineage_positions.get(method)
            targets = None if reference is None else _compute_median_positions(members, reference)
            if previous is not None:
                targets = previous.reindex(lineages).set_axis(lineages.index).combine_first(targets)
            group_ids = filter_by_method(summary, method)["community"]
            authors, discs = graph.compute_positions(members, group_ids, targets)
            extent = discs.loc[discs["core"], XY].abs().max() + 1e-9 if len(discs) else 1
            if reference is None:
                reference = (authors.set_index("author_id")[XY] / extent).clip(-1, 1)
            core = discs[discs["core"] & discs["community"].isin(lineages.index)]
            latest = (core[XY] / extent).groupby(core["community"].map(lineages)).first()
            lineage_positions[method] = latest.combine_first(lineage_positions.get(method, latest))
            key = {"period": period, "method": method}
            yield authors.assign(**key), discs.assign(**key)


def _compute_median_positions(members: pd.DataFrame, reference: pd.DataFrame) -> pd.DataFrame:
    positions = reference.to_numpy()[find_indices(members["author_id"], reference.index)]
    return pd.DataFrame(positions, columns=XY).groupby(members["community"].to_numpy()).median()


def _compute_affinity_layout(data: ReportData) -> Iterator[PositionTables]:
    members = data.read_table(RESEARCHERS, columns=["author_id", "group"])
    if members.empty:
        return
    members["community"] = members["group"].fillna(0).astype(int)
    graph = _AuthorGraph(data, WHOLE_CORPUS, data.read_table(AFFINITY_EDGES), "similarity")
    group_ids = data.read_table(GROUPS, columns=["group"])["group"]
    authors, discs = graph.compute_positions(members, group_ids, None)
    key = {"period": WHOLE_CORPUS, "method": AFFINITY_METHOD}
    yield authors.assign(**key), discs.assign(**key)


class _AuthorGraph:
    """A weighted graph over one period's authors, which can be laid out under any grouping."""

    def __init__(self, data: ReportData, period: str, edges: pd.DataFrame, weight: str) -> None:
        nodes = data.read_table(NODES, period, ["author_id", "papers"])
        self.author_ids, self.paper_counts = nodes["author_id"], nodes["papers"].to_numpy()
        endpoints = tuple(find_indices(edges[end], self.author_ids) for end in ("source", "target"))
        directed = csr_array((edges[weight].to_numpy(), endpoints), shape=(len(nodes),) * 2)
        self.adjacency = directed + directed.T

    def add_unassigned_authors(self, members: pd.DataFrame) -> pd.DataFrame:
        """Add the authors who are in no community, as members of community 0."""
        author_ids = self.author_ids[find_indices(self.author_ids, members["author_id"]) < 0]
        unassigned = author_ids.to_frame().assign(community=0)
        return pd.concat([members[["author_id", "community"]], unassigned])

    def compute_positions(
        self, members: pd.DataFrame, group_ids: pd.Series, targets: pd.DataFrame | None
    ) -> PositionTables:
        """`group_ids` is in order of importance. An author's first row in `members` is `home`."""
        nodes = find_indices(members["author_id"], self.author_ids)
        groups = pd.Index(group_ids).get_indexer(members["community"])
        # Each unassigned author becomes a singleton group, after the real groups.
        singleton_count = int((groups < 0).sum())
        groups[groups < 0] = len(group_ids) + np.arange(singleton_count)
        order = np.lexsort((nodes, -self.paper_counts[nodes], groups))
        core_count = min(len(group_ids) or singleton_count, MAX_CORE_GROUPS)
        if targets is not None:
            targets = targets.reindex([*group_ids, *[0] * singleton_count]).to_numpy()
        layout = compute_nested_layout(
            self.adjacency, nodes[order], groups[order], core_count, targets
        )
        authors = members[["author_id", "community"]].assign(home=~pd.Index(nodes).duplicated())
        authors = authors.iloc[order].assign(seat=layout.spiral_indices)
        authors[XY] = layout.positions.round(2)
        discs = pd.DataFrame(layout.centres.round(2), columns=XY)
        discs = discs.assign(radius=layout.radii.round(2), core=discs.index < core_count)
        return authors, discs[: len(group_ids)].assign(community=group_ids.to_numpy())
