"""The `groups` and `links` chunks of the affinity network and of each period and method."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from collegia._utils.arrays import find_indices
from collegia.config.periods import WHOLE_CORPUS
from collegia.report.backbone import aggregate_edges, select_strongest_edges
from collegia.report.data import CHANGE_COLUMNS, ReportData
from collegia.report.explorer.budget import CorpusSubset
from collegia.report.explorer.chunks import RaggedArray, get_columns
from collegia.report.explorer.evolution import DiagramsByMethod
from collegia.report.layout.spiral import MAX_FORCE_DIRECTED_MEMBERS
from collegia.tables.affinity import AFFINITY_EDGES, GROUP_EDGES
from collegia.tables.communities import COMMUNITIES, filter_by_method
from collegia.tables.graphs import EDGES, NODES
from collegia.tables.report import AFFINITY_METHOD, AUTHOR_POSITIONS, GROUP_POSITIONS
from collegia.tables.topics import COMMUNITY_TOPICS

MAX_GROUP_TOPICS = 4
MAX_GROUP_PHRASES = 6
SALIENT_FLAG, OVERLAPPING_FLAG = 1, 2
NETWORK_KEY = ["period", "method"]
GROUP_COLUMNS = ("id", "name", "size", "papers", "lasting", "giant", "lineage", "colour")
MEASURE_COLUMNS = ["stability", *CHANGE_COLUMNS]


class NetworkPacker:
    """Builds the chunks of all networks, and records what the size budget admitted.

    After `iter_chunks`, `included_ids` has the group IDs of each (period, method), and
    `group_counts` and `link_counts` are [included, total].
    """

    def __init__(self, data: ReportData, subset: CorpusSubset, diagrams: DiagramsByMethod) -> None:
        self._data, self._subset, self._diagrams = data, subset, diagrams
        columns = [*NETWORK_KEY, "community", "author_id", "home", "seat"]
        self._member_positions = _PositionIndex(data.read_table(AUTHOR_POSITIONS, columns=columns))
        self._group_positions = _PositionIndex(data.read_table(GROUP_POSITIONS))
        self.included_ids: dict[tuple[str, str], pd.Series] = {}
        self.group_counts, self.link_counts = np.zeros(2, int), np.zeros(2, int)

    def iter_chunks(self) -> Iterator[tuple[str, Any]]:
        for period in [*self._data.periods, WHOLE_CORPUS]:
            yield from self._iter_coauthorship_chunks(period)
        yield from self._iter_affinity_chunks()

    def _iter_coauthorship_chunks(self, period: str) -> Iterator[tuple[str, Any]]:
        data = self._data
        communities = data.read_communities_with_stability(period)
        memberships = data.read_table(COMMUNITIES, period).assign(
            flags=lambda m: SALIENT_FLAG * m["salient"] + OVERLAPPING_FLAG * m["overlapping"],
            ff=lambda m: m["ff"].where(m["salient"], 0),
        )
        topics = data.read_table(COMMUNITY_TOPICS, period, ["method", "community", "rank", "topic"])
        topics = topics[topics["rank"] <= MAX_GROUP_TOPICS]
        edges = data.read_table(EDGES, period)
        for method in data.methods:
            positions = self._member_positions.get_rows(period, method)
            links = aggregate_edges(edges, positions[positions["home"]])
            members = filter_by_method(memberships, method)
            members = positions.merge(members, on=["community", "author_id"])
            groups = filter_by_method(communities, method)
            # The groups in the alluvial diagrams are exempt from the size budget.
            blocks = (block for diagram in self._diagrams[method] for block in diagram.blocks)
            drawn_ids = [b.community for b in blocks if data.periods[b.column] == period]
            groups = groups.assign(required=groups["community"].isin(drawn_ids))
            chunk = self._pack_groups(period, method, groups, members, links)
            ids = pd.Index(self.included_ids[period, method])
            group_topics = filter_by_method(topics, method)
            rows = ids.get_indexer(group_topics["community"])
            chunk["topics"] = RaggedArray.from_rows(rows, len(ids), topic=group_topics["topic"])
            yield f"groups/{period}/{method}", chunk
        yield f"links/{period}", self._pack_links(period, edges)

    def _iter_affinity_chunks(self) -> Iterator[tuple[str, Any]]:
        groups = self._data.read_affinity_groups().assign(lineage=0, papers=0, required=False)
        groups = groups.assign(**dict.fromkeys(MEASURE_COLUMNS, np.nan))
        positions = self._member_positions.get_rows(WHOLE_CORPUS, AFFINITY_METHOD)
        links = self._data.read_table(GROUP_EDGES).rename(columns={"similarity": "weight"})
        # Rank by total similarity, since the mean over very few links is often high.
        links["priority"] = links["weight"] * links["links"]
        members = positions.assign(ff=0, flags=0)
        chunk = self._pack_groups(WHOLE_CORPUS, AFFINITY_METHOD, groups, members, links)
        yield f"groups/{WHOLE_CORPUS}/{AFFINITY_METHOD}", chunk
        edges = self._data.read_table(AFFINITY_EDGES).rename(columns={"similarity": "weight"})
        yield f"links/{AFFINITY_METHOD}", self._pack_links(WHOLE_CORPUS, edges)

    def _pack_groups(
        self,
        period: str,
        method: str,
        groups: pd.DataFrame,
        members: pd.DataFrame,
        links: pd.DataFrame,
    ) -> dict[str, Any]:
        budget, total = self._subset.budget, len(groups)
        groups = groups[(np.arange(total) < budget.groups) | groups["required"]]
        groups = groups.merge(self._group_positions.get_rows(period, method), on="community")
        groups["id"] = self.included_ids[period, method] = groups["community"]
        self.group_counts += len(groups), total
        grouped_count = (members["home"] & (members["community"] > 0)).sum()
        members = members.assign(person=self._subset.find_people(members["author_id"]))
        members = members[members["person"] >= 0]
        # The order of the outer members is arbitrary, and ascending indices compress better.
        spiral_indices = members["seat"].clip(upper=MAX_FORCE_DIRECTED_MEMBERS)
        members = members.iloc[np.lexsort((members["person"], spiral_indices))]
        phrases = groups["phrases"].head(budget.detailed_groups)
        phrases = phrases.map(lambda texts: "\n".join(texts[:MAX_GROUP_PHRASES]))
        ids, core_count = pd.Index(groups["id"]), int(groups["core"].sum())
        member_columns = get_columns(members, "person", "ff", "flags")
        member_rows = ids.get_indexer(members["community"])
        return {
            "total": total,
            "core": core_count,
            "grouped": grouped_count,
            "columns": {
                **get_columns(groups, *GROUP_COLUMNS),
                **get_columns(groups[["x", "y", "radius"]].round(1)),
                **get_columns(groups[MEASURE_COLUMNS].astype(float).round(2)),
                "phrases": phrases.astype(str).reindex(groups.index, fill_value=""),
            },
            "members": RaggedArray.from_rows(member_rows, len(ids), **member_columns),
            "links": _pack_backbone(links, ids, core_count),
        }

    def _pack_links(self, period: str, edges: pd.DataFrame) -> dict[str, Any]:
        endpoints = [self._subset.find_people(edges[end]) for end in ("source", "target")]
        links = pd.DataFrame({"source": np.minimum(*endpoints), "target": np.maximum(*endpoints)})
        links = links.assign(weight=edges["weight"].to_numpy())[links["source"] >= 0]
        links = links.sort_values(["source", "target"])
        links = select_strongest_edges(links, self._subset.budget.links_per_person)
        self.link_counts += len(links), len(edges)
        nodes = self._data.read_table(NODES, period, ["author_id", "papers"])
        rows = find_indices(self._subset.people["author_id"], nodes["author_id"])
        paper_counts = np.r_[nodes["papers"], 0][rows]
        return {"total": len(edges), "papers": paper_counts, **get_columns(_round_weights(links))}


def _round_weights(links: pd.DataFrame) -> pd.DataFrame:
    """Round to two decimals, or three below 0.1: a paper with 300 authors weighs 0.003, not 0."""
    weights = links["weight"]
    small_weights = weights.round(3).clip(lower=0.001)
    return links.assign(weight=weights.round(2).where(weights >= 0.1, small_weights))


class _PositionIndex:
    def __init__(self, positions: pd.DataFrame) -> None:
        self._positions = positions.drop(columns=NETWORK_KEY)
        self._indices_by_network = positions.groupby(NETWORK_KEY).indices

    def get_rows(self, period: str, method: str) -> pd.DataFrame:
        return self._positions.iloc[self._indices_by_network.get((period, method), [])]


def _pack_backbone(links: pd.DataFrame, ids: pd.Index, core_count: int) -> dict[str, pd.Series]:
    """Pack the core's backbone and each peripheral group's strongest link, as rows of `ids`."""
    links = links.assign(**{end: ids.get_indexer(links[end]) for end in ("source", "target")})
    links = links[(links["source"] >= 0) & (links["target"] >= 0)]
    links = links.assign(max_row=np.maximum(links["source"], links["target"]))
    is_core = links["max_row"] < core_count
    peripheral = links[~is_core].sort_values("weight", ascending=False, kind="stable")
    peripheral = peripheral.drop_duplicates("max_row").sort_values("max_row")
    backbone = pd.concat([select_strongest_edges(links[is_core], 2), peripheral])
    return get_columns(_round_weights(backbone), "source", "target", "weight")
