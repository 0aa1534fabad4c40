"""The content and geometry of alluvial diagrams, for the explorer and the figures.

Each lineage has a horizontal lane, with a block for its community in each period. Flows join
matched communities. The rest of each side of a block is divided into stubs: authors who arrived in
the corpus or departed from it, and authors who moved from or to a community that is not drawn.

`y` increases downwards, in points. `column` is the index of a period.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, pairwise, product

import numpy as np
import pandas as pd

from collegia._utils.arrays import find_indices
from collegia.report.data import ReportData
from collegia.report.events import EventCatalogue, select_main_events
from collegia.tables.communities import COMMUNITIES, filter_by_method
from collegia.tables.diachronic import MATCHES
from collegia.tables.graphs import NODES

LANES_PER_PAGE = 14
MAX_NEIGHBOURS = 2  # Lineages that are added to a page for the authors they share with another.
MAX_EVENT_PARTS = 3  # Communities on each side of a main event whose lineages are drawn.

MIN_BLOCK_HEIGHT, MAX_BLOCK_HEIGHT = 2.0, 96.0
MAX_TOTAL_HEIGHT = 520.0  # The sum over lanes of their tallest block.
GIANT_BLOCK_HEIGHT = 100.0  # Drawn to scale, a giant community would make the rest illegible.
MIN_LANE_HEIGHT = 30.0  # Fits a label of two lines.
LANE_GAP = 10.0


@dataclass
class Lane:
    lineage: int
    name: str
    colour: str
    y: float = 0.0
    height: float = 0.0


@dataclass
class Block:
    lineage: int
    column: int
    community: int
    size: int
    giant: bool
    arrived: int  # Members with no paper in the previous period.
    departed: int  # Members with no paper in the next period.
    y: float = 0.0
    height: float = 0.0


@dataclass
class Flow:
    column: int
    source: int
    source_lineage: int
    target_column: int  # Exceeds `column + 1` if the lineage has no community in between.
    target: int
    target_lineage: int
    authors: int
    support: float  # NaN if it was not measured.
    # "split" or "merge" if the match is part of a significant one. Otherwise "regroup" if it joins
    # two lineages in an event that is not significant, or "".
    event: str = ""
    source_y: float = 0.0
    source_height: float = 0.0
    target_y: float = 0.0
    target_height: float = 0.0


@dataclass(frozen=True)
class Stub:
    column: int
    community: int
    side: str  # "in" or "out"
    kind: str  # "arrived", "departed" or "moved"
    authors: int
    y: float
    height: float


@dataclass(frozen=True)
class Alluvial:
    height: float
    lanes: list[Lane]
    blocks: list[Block]
    flows: list[Flow]
    stubs: list[Stub]


class AlluvialBuilder:
    """Builds the alluvial diagrams of any method of one run."""

    def __init__(self, data: ReportData, events: EventCatalogue) -> None:
        self._data, self._events = data, events
        self._active_authors = [
            data.read_table(NODES, period, ["author_id"])["author_id"] for period in data.periods
        ]
        self._matches = [data.read_pair_table(MATCHES, *pair) for pair in data.pairs]

    def build_diagrams(self, method: str, max_pages: int = 1) -> list[Alluvial]:
        """Return diagrams of about `LANES_PER_PAGE` lineages each.

        The lineages of the main significant events come first, and then the others by rank.

        Parameters
        ----------
        method
            The community detection method.
        max_pages
            The maximum number of diagrams.
        """
        periods = self._data.periods
        lineages = filter_by_method(self._data.lineages, method).set_index("lineage")
        flows = self._tabulate_flows(method)
        all_pages = _paginate_lineages(
            self._list_main_lineages(method), list(lineages.index), flows
        )
        pages = list(islice(all_pages, max_pages))
        selected_lineages = [lineage for page in pages for lineage in page]
        blocks, members = [], {}
        for column in range(len(periods)):
            for block, authors in self._build_blocks(method, column, selected_lineages):
                members[column, block.community] = authors
                blocks.append(block)
        uncomputed_columns = {
            column
            for column, period in enumerate(periods)
            if method in self._data.read_uncomputed_methods(period)
        }
        diagrams = []
        for page in pages:
            lanes = [Lane(id_, *lineages.loc[id_, ["lineage_name", "colour"]]) for id_ in page]
            page_blocks = [replace(block) for block in blocks if block.lineage in page]
            on_page = flows["source_lineage"].isin(page) & flows["target_lineage"].isin(page)
            page_flows = [Flow(**flow) for flow in flows[on_page].to_dict("records")]
            page_flows += _build_gap_flows(page_blocks, members)
            diagram = _compute_geometry(lanes, page_blocks, page_flows, len(periods))
            diagrams.append(_remove_unknown_moves(diagram, uncomputed_columns))
        return diagrams

    def _list_main_lineages(self, method: str) -> list[int]:
        lineages = []
        for event in select_main_events(self._events.list_events(method)).itertuples():
            sides = zip((event.sources, event.targets), self._data.pairs[event.column], strict=True)
            for communities, period in sides:
                by_community = self._data.get_community_lineages(period, method)
                lineages += by_community[communities[:MAX_EVENT_PARTS]].tolist()
        return lineages

    def _tabulate_flows(self, method: str) -> pd.DataFrame:
        """Return the matches of all pairs of periods, with the fields of `Flow` as columns."""
        tables = []
        for column, matches in enumerate(self._matches):
            rows = filter_by_method(matches, method)
            rows = rows[["source", "target", "shared_authors", "support"]]
            for end, period in zip(("source", "target"), self._data.pairs[column], strict=True):
                lineages = self._data.get_community_lineages(period, method)
                rows[f"{end}_lineage"] = rows[end].map(lineages)
            rows["event"] = _label_flows(rows, self._events.list_events(method, column))
            tables.append(rows.assign(column=column, target_column=column + 1))
        if not tables:
            return pd.DataFrame(columns=["source_lineage", "target_lineage", "authors"])
        return pd.concat(tables).rename(columns={"shared_authors": "authors"})

    def _build_blocks(
        self, method: str, column: int, lineages: list[int]
    ) -> Iterator[tuple[Block, set[str]]]:
        """Yield the block and the members of each community of `lineages` in one period."""
        period = self._data.periods[column]
        communities = filter_by_method(self._data.get_communities(period), method)
        communities = communities[communities["lineage"].isin(lineages)]
        members = self._data.read_table(COMMUNITIES, period, ["method", "community", "author_id"])
        members = filter_by_method(members, method)
        members = members[members["community"].isin(communities["community"])]
        author_ids = members["author_id"].to_numpy()
        arrived = self._mark_inactive_authors(members["author_id"], column - 1)
        departed = self._mark_inactive_authors(members["author_id"], column + 1)
        indices_by_community = members.groupby("community").indices
        for row in communities.itertuples():
            indices = indices_by_community[row.community]
            turnover = int(arrived[indices].sum()), int(departed[indices].sum())
            block = Block(row.lineage, column, row.community, row.size, row.giant, *turnover)
            yield block, set(author_ids[indices])

    def _mark_inactive_authors(self, author_ids: pd.Series, column: int) -> np.ndarray:
        """Mark the authors with no paper in a period, or none if `column` is out of range."""
        if 0 <= column < len(self._active_authors):
            return find_indices(author_ids, self._active_authors[column]) < 0
        return np.zeros(len(author_ids), bool)


def _label_flows(flows: pd.DataFrame, events: pd.DataFrame) -> list[str]:
    """Return `Flow.event` for the matches of one pair of periods. `events` is strongest first."""
    labels: dict[tuple[int, int], str] = {}
    for event in events[events["detected_type"].isin(["split", "merge"])].itertuples():
        for match in product(event.sources, event.targets):
            labels.setdefault(match, event.type if event.significant else "regroup")
    flow_labels = (
        labels.get(match, "") for match in zip(flows["source"], flows["target"], strict=True)
    )
    in_lineage = flows["source_lineage"] == flows["target_lineage"]
    return [
        "" if label == "regroup" and is_internal else label
        for label, is_internal in zip(flow_labels, in_lineage, strict=True)
    ]


def _paginate_lineages(
    first_lineages: list[int], ranked_lineages: list[int], flows: pd.DataFrame
) -> Iterator[list[int]]:
    """Yield pages of lineages in rank order, each with those that share most authors with it.

    The first page starts with all of `first_lineages`.
    """
    neighbours: dict[int, Counter[int]] = defaultdict(Counter)
    for flow in flows[flows["source_lineage"] != flows["target_lineage"]].itertuples():
        neighbours[flow.source_lineage][flow.target_lineage] += flow.authors
        neighbours[flow.target_lineage][flow.source_lineage] += flow.authors
    visited: set[int] = set()
    page = dict.fromkeys(first_lineages)
    for lineage in ranked_lineages:
        if len(page) >= LANES_PER_PAGE:
            yield list(page)
            visited.update(page)
            page = {}
        if lineage not in visited:
            nearest = dict(neighbours[lineage].most_common(MAX_NEIGHBOURS))
            page.update(dict.fromkeys([lineage, *nearest]))
            visited.add(lineage)
    if page:
        yield list(page)


def _build_gap_flows(
    blocks: list[Block], members: dict[tuple[int, int], set[str]]
) -> Iterator[Flow]:
    """Yield a flow across each run of periods in which a lineage has no community."""
    for source, target in pairwise(sorted(blocks, key=lambda block: (block.lineage, block.column))):
        if source.lineage == target.lineage and target.column > source.column + 1:
            start, end = (source.column, source.community), (target.column, target.community)
            author_count = len(members[start] & members[end])
            yield Flow(*start, source.lineage, *end, target.lineage, author_count, support=np.nan)


def _compute_geometry(
    lanes: list[Lane], blocks: list[Block], flows: list[Flow], column_count: int
) -> Alluvial:
    """Set every `y` and `height` in place, and add the stubs. `lanes` is in rank order."""
    by_lineage = {lane.lineage: lane for lane in lanes}
    lanes = [by_lineage[lineage] for lineage in _order_lanes(list(by_lineage), flows)]
    max_sizes = [
        max((b.size for b in blocks if b.lineage == lane.lineage and not b.giant), default=1)
        for lane in lanes
    ]
    scale = min(MAX_BLOCK_HEIGHT / max(max_sizes), MAX_TOTAL_HEIGHT / sum(max_sizes))
    for block in blocks:
        scaled_height = max(block.size * scale, MIN_BLOCK_HEIGHT)
        block.height = GIANT_BLOCK_HEIGHT if block.giant else scaled_height
        lane = by_lineage[block.lineage]
        lane.height = max(lane.height, block.height, MIN_LANE_HEIGHT)
    top = 0.0
    for lane in lanes:
        lane.y, top = top, top + lane.height + LANE_GAP
    stubs: list[Stub] = []
    for block in blocks:
        lane = by_lineage[block.lineage]
        block.y = lane.y + (lane.height - block.height) / 2
        if block.column > 0:
            stubs += _divide_block_side(block, "in", flows, by_lineage)
        if block.column < column_count - 1:
            stubs += _divide_block_side(block, "out", flows, by_lineage)
    return Alluvial(top - LANE_GAP, lanes, blocks, flows, stubs)


def _order_lanes(lineages: list[int], flows: list[Flow]) -> list[int]:
    """Return a greedy minimum linear arrangement: join chains along the heaviest flows first."""
    weights: Counter[frozenset[int]] = Counter()
    for flow in flows:
        if flow.source_lineage != flow.target_lineage:
            weights[frozenset((flow.source_lineage, flow.target_lineage))] += flow.authors

    def compute_cost(chain: list[int]) -> int:
        edges = ((*pair, weight) for pair, weight in weights.items() if pair <= set(chain))
        return sum(weight * abs(chain.index(a) - chain.index(b)) for a, b, weight in edges)

    chains = [[lineage] for lineage in lineages]
    for pair, _ in weights.most_common():
        first, *others = (chain for chain in chains if not pair.isdisjoint(chain))
        for second in others:
            candidates = (a + b for a in (first, first[::-1]) for b in (second, second[::-1]))
            first[:] = min(candidates, key=compute_cost)
            chains.remove(second)
    return [lineage for chain in chains for lineage in chain]


def _divide_block_side(
    block: Block, side: str, flows: list[Flow], lanes: dict[int, Lane]
) -> Iterator[Stub]:
    """Position the flows on one side of `block`, sorted by their other end; yield its stubs."""
    key = block.column, block.community
    if side == "in":
        end, turnover_kind, turnover_count = "target", "arrived", block.arrived
        flows = [flow for flow in flows if (flow.target_column, flow.target) == key]
        flows.sort(key=lambda flow: lanes[flow.source_lineage].y)
    else:
        end, turnover_kind, turnover_count = "source", "departed", block.departed
        flows = [flow for flow in flows if (flow.column, flow.source) == key]
        flows.sort(key=lambda flow: lanes[flow.target_lineage].y)
    # Authors who return after a gap count as neither departed nor arrived.
    returning_count = sum(flow.authors for flow in flows if flow.target_column > flow.column + 1)
    turnover_count = max(0, turnover_count - returning_count)
    flow_count = sum(flow.authors for flow in flows)
    moved_count = max(0, block.size - flow_count - turnover_count)
    # With overlapping communities an author can be in several flows, so the sum can exceed `size`.
    scale = block.height / (flow_count + moved_count + turnover_count)
    y = block.y
    for flow in flows:
        setattr(flow, f"{end}_y", y)
        setattr(flow, f"{end}_height", flow.authors * scale)
        y += flow.authors * scale
    for kind, author_count in (("moved", moved_count), (turnover_kind, turnover_count)):
        if author_count:
            yield Stub(*key, side, kind, author_count, y, author_count * scale)
            y += author_count * scale


def _remove_unknown_moves(diagram: Alluvial, uncomputed_columns: set[int]) -> Alluvial:
    """Remove the `moved` stubs that face a period whose communities were not computed."""
    stubs = [
        stub
        for stub in diagram.stubs
        if stub.kind != "moved"
        or stub.column + (1 if stub.side == "out" else -1) not in uncomputed_columns
    ]
    return replace(diagram, stubs=stubs)
