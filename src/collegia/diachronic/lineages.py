"""Lineages: chains of matched communities over all periods."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from collegia._utils.arrays import (
    BoolArray,
    FloatArray,
    IntArray,
    mark_first_occurrences,
    search_sorted_keys,
)
from collegia.diachronic.comparison import Comparison, Matching, compare_snapshots
from collegia.diachronic.events import mask_dispersed
from collegia.diachronic.lineage_cores import are_one_group, mask_core_matches
from collegia.diachronic.matching import RULES, TOLERANCE
from collegia.diachronic.snapshots import Snapshot

MAX_GAP = 2  # in computed periods
MIN_RESUMPTION_SHARE = 1 / 3


class Links(NamedTuple):
    """The matches between two periods, as edges of the lineage graph."""

    source_ids: IntArray
    target_ids: IntArray
    source_shares: FloatArray  # of the returning members
    target_shares: FloatArray
    supports: FloatArray
    is_split: BoolArray  # The source's event is a `split`, which a `regroup` is not.
    is_merge: BoolArray  # The target's event is a `merge`.

    @property
    def strengths(self) -> FloatArray:
        return self.source_shares * self.target_shares

    @classmethod
    def from_tables(cls, matches: pa.Table, events: pa.Table) -> Self:
        """Convert one method's rows of the match table and of the event table."""
        names = "source", "target", "returning_share_of_source", "returning_share_of_target"
        sources, targets, *shares = (matches[name].to_numpy() for name in names)
        columns = (events[name].to_pylist() for name in ("type", "sources", "targets"))
        masks = _mask_event_matches(sources, targets, zip(*columns, strict=True))
        return cls(sources, targets, shares[0], shares[1], matches["support"].to_numpy(), *masks)

    @classmethod
    def from_comparison(cls, comparison: Comparison) -> Self:
        pairs = comparison.matches
        shares = pairs.compute_returning_shares(comparison.source.cover, comparison.target.cover)
        events = ((event.type, event.sources, event.targets) for event in comparison.events)
        masks = _mask_event_matches(pairs.source_ids, pairs.target_ids, events)
        return cls(pairs.source_ids, pairs.target_ids, *shares, comparison.support.matches, *masks)

    def filter_links(self, mask: BoolArray) -> Links:
        return Links._make(array[mask] for array in self)


def _mask_event_matches(
    source_ids: IntArray, target_ids: IntArray, events: Iterable[tuple[str, list[int], list[int]]]
) -> tuple[BoolArray, BoolArray]:
    """Return masks of the matches that are in a `split`, and of those that are in a `merge`."""
    split_ids, merge_ids = [], []
    for event_type, sources, targets in events:
        if event_type == "split":
            split_ids += sources
        elif event_type == "merge":
            merge_ids += targets
    return np.isin(source_ids, split_ids), np.isin(target_ids, merge_ids)


class Step(NamedTuple):
    period: int  # an index into the periods
    community: int
    support: float = np.nan  # of the match with the previous step


@dataclass
class Lineage:
    """Each related lineage is a pair of its ID and the first period after the event."""

    id: int
    steps: list[Step]
    origin: str = "unknown"
    end: str = "ongoing"
    split_from: list[tuple[int, int]] = field(default_factory=list)
    offshoots: list[tuple[int, int]] = field(default_factory=list)
    merged_into: list[tuple[int, int]] = field(default_factory=list)
    absorbed: list[tuple[int, int]] = field(default_factory=list)
    regrouped_from: list[tuple[int, int]] = field(default_factory=list)
    regrouped_into: list[tuple[int, int]] = field(default_factory=list)


@dataclass
class LineageGraph:
    """One method's lineages. IDs count from 1 in order of creation, so they are append-only."""

    snapshots: Sequence[Snapshot]
    lineages: list[Lineage] = field(default_factory=list)
    lineage_ids: list[IntArray] = field(default_factory=list)  # by period and community ID

    @cached_property
    def periods(self) -> list[str]:
        return [snapshot.period for snapshot in self.snapshots]

    @cached_property
    def row_offsets(self) -> list[int]:
        """In arrays over all periods, a community's row is its period's offset plus its ID."""
        return [0, *accumulate(len(snapshot.cover.sizes) for snapshot in self.snapshots)][:-1]

    @cached_property
    def row_lineages(self) -> IntArray:
        """The lineage ID of each row, or 0. It is valid only after tracing."""
        return np.concatenate(self.lineage_ids)

    def get_lineage(self, period: int, community: int) -> Lineage:
        return self.lineages[self.lineage_ids[period][community] - 1]

    def get_members(self, step: Step) -> IntArray:
        cover = self.snapshots[step.period].cover
        return cover.authors[slice(*cover.matrix.indptr[step.community - 1 : step.community + 1])]


def build_lineage_graph(
    snapshots: Sequence[Snapshot],
    links: Sequence[Links],
    matching: Matching,
    author_papers: Sequence[csr_array] | None = None,
) -> LineageGraph:
    """Chain the communities of consecutive periods into lineages.

    A lineage has at most one community per period. Among the matches that carry its core, it
    follows one that is the strongest of both its source and its target, so it continues in the main
    part of a split, and through a merge as the main contributor. A lineage with no such match is
    dormant if it resumes: in a community with no lineage that it matches across at most `MAX_GAP`
    computed periods, with `MIN_RESUMPTION_SHARE` of the returning members of each.

    Under the published rule cores are not tested, and only unmatched communities span a gap.

    Parameters
    ----------
    snapshots
        One method's snapshots, in chronological order.
    links
        `links[i]` are the matches between `snapshots[i]` and `snapshots[i + 1]`.
    matching
        The settings for matching across gaps.
    author_papers
        Each period's binary authors x papers matrix. If None, cores are not tested.

    Returns
    -------
    LineageGraph
    """
    graph, is_published = LineageGraph(snapshots), matching.rule == "published"
    author_papers = None if is_published else author_papers
    for period, snapshot in enumerate(snapshots):
        ids = np.zeros(len(snapshot.cover.sizes), np.int64)
        graph.lineage_ids.append(ids)
        if period:
            _extend_lineages(graph, period - 1, period, links[period - 1], author_papers)
        computed_periods = [index for index in range(period) if snapshots[index].computed]
        for earlier in reversed(computed_periods[-1 - MAX_GAP :]):
            if earlier < period - 1 and (
                gap_links := _find_gap_links(graph, earlier, period, links, matching)
            ):
                _extend_lineages(graph, earlier, period, gap_links, author_papers)
        for community in np.flatnonzero((snapshot.cover.sizes > 0) & (ids == 0)).tolist():
            ids[community] = lineage_id = len(graph.lineages) + 1
            graph.lineages.append(Lineage(lineage_id, [Step(period, community)]))
    for period, period_links in enumerate(links):
        _record_relations(graph, period, period_links, is_published=is_published)
        _record_origins(graph, period + 1, period_links)
        _record_ends(graph, period, period_links)
    return graph


def _extend_lineages(
    graph: LineageGraph,
    earlier: int,
    period: int,
    links: Links,
    author_papers: Sequence[csr_array] | None,
) -> None:
    if author_papers is not None:
        links = links.filter_links(
            _mask_core_links(graph, earlier, period, links, author_papers[earlier])
        )
    order = np.lexsort((links.target_ids, links.source_ids, -links.strengths))
    sources, targets = links.source_ids[order], links.target_ids[order]
    best = order[mark_first_occurrences(sources) & mark_first_occurrences(targets)]
    columns = (
        array[best].tolist() for array in (links.source_ids, links.target_ids, links.supports)
    )
    for source, target, support in zip(*columns, strict=True):
        lineage = graph.get_lineage(earlier, source)
        lineage.steps.append(Step(period, target, support))
        graph.lineage_ids[period][target] = lineage.id


def _mask_core_links(
    graph: LineageGraph, earlier: int, period: int, links: Links, author_papers: csr_array
) -> BoolArray:
    """Return a mask of the `links` from `earlier` to `period` that carry their lineage's core."""
    covers = graph.snapshots[earlier].cover, graph.snapshots[period].cover
    mask = mask_core_matches(
        *covers, links.source_ids, links.target_ids, links.source_shares, author_papers
    )
    for index in np.flatnonzero(mask).tolist():
        steps = graph.get_lineage(earlier, links.source_ids[index]).steps
        if len(steps) > 1:
            members = graph.get_members(steps[-1])
            in_core, in_match = (
                search_sorted_keys(graph.get_members(step), members) >= 0
                for step in (steps[-2], Step(period, links.target_ids[index]))
            )
            mask[index] = are_one_group(author_papers, members, in_core, in_match)
    return mask


def _find_gap_links(
    graph: LineageGraph, earlier: int, period: int, links: Sequence[Links], matching: Matching
) -> Links | None:
    """Return the matches along which lineages last seen in `earlier` may resume in `period`."""
    source, target = graph.snapshots[earlier], graph.snapshots[period]
    pairs = RULES[matching.rule](source.cover, target.cover)
    shares = pairs.compute_returning_shares(source.cover, target.cover)
    outgoing, incoming = links[earlier], links[period - 1]
    if matching.rule != "published":
        # A match that may be noise neither ends a group nor starts one.
        outgoing, incoming = (s.filter_links(s.is_split | s.is_merge) for s in (outgoing, incoming))
    later_ids = np.concatenate(graph.lineage_ids[earlier + 1 :])
    has_ended = ~np.isin(pairs.source_ids, outgoing.source_ids)
    has_ended &= ~np.isin(graph.lineage_ids[earlier][pairs.source_ids], later_ids)
    is_new = ~np.isin(pairs.target_ids, incoming.target_ids)
    is_new &= graph.lineage_ids[period][pairs.target_ids] == 0
    mask = has_ended & is_new & (np.minimum(*shares) >= MIN_RESUMPTION_SHARE - TOLERANCE)
    if not mask.any():
        return None
    return Links.from_comparison(compare_snapshots(source, target, matching)).filter_links(mask)


def _record_relations(
    graph: LineageGraph, period: int, links: Links, *, is_published: bool
) -> None:
    """Record splits, merges and regroups. A match between two continuing lineages is none."""
    for index in np.argsort(-links.strengths, kind="stable").tolist():
        parent = graph.get_lineage(period, links.source_ids[index])
        child = graph.get_lineage(period + 1, links.target_ids[index])
        child_starts = all(step.period != period for step in child.steps)
        parent_stops = all(step.period != period + 1 for step in parent.steps)
        is_split = child_starts and (links.is_split[index] or is_published)
        is_merge = parent_stops and (links.is_merge[index] or is_published)
        if is_split:
            child.split_from.append((parent.id, period + 1))
            parent.offshoots.append((child.id, period + 1))
        if is_merge:
            parent.merged_into.append((child.id, period + 1))
            child.absorbed.append((parent.id, period + 1))
        if (child_starts or parent_stops) and not (is_split or is_merge):
            child.regrouped_from.append((parent.id, period + 1))
            parent.regrouped_into.append((child.id, period + 1))


def _record_origins(graph: LineageGraph, period: int, links: Links) -> None:
    """Set the origin of the lineages that start in `period`, from the `links` into it."""
    if not graph.snapshots[period - 1].computed:
        return
    ids = np.flatnonzero(graph.snapshots[period].cover.sizes)
    conditions = _mask_by_event(ids, links.target_ids, links)
    origins = np.select(conditions, ["split", "merge", "regroup"], "appear").tolist()
    for community, origin in zip(ids.tolist(), origins, strict=True):
        lineage = graph.get_lineage(period, community)
        if lineage.steps[0].period == period:
            lineage.origin = origin


def _record_ends(graph: LineageGraph, period: int, links: Links) -> None:
    """Set the end of the lineages that stop in `period`, from the `links` out of it."""
    source, target = (graph.snapshots[index].cover for index in (period, period + 1))
    ids = np.flatnonzero(source.sizes)
    conditions = [
        *_mask_by_event(ids, links.source_ids, links),
        mask_dispersed(source, target)[ids],
    ]
    ends = np.select(conditions, ["split", "merged", "regroup", "disperse"], "vanish").tolist()
    for community, end in zip(ids.tolist(), ends, strict=True):
        lineage = graph.get_lineage(period, community)
        if lineage.steps[-1].period == period:
            lineage.end = end if graph.snapshots[period + 1].computed else "unknown"


def _mask_by_event(ids: IntArray, linked_ids: IntArray, links: Links) -> list[BoolArray]:
    """Return masks of the `ids` in a split, in a merge, and in any match.

    `linked_ids` is `links.source_ids` or `links.target_ids`.
    """
    groups = linked_ids[links.is_split], linked_ids[links.is_merge], linked_ids
    return [np.isin(ids, group) for group in groups]
