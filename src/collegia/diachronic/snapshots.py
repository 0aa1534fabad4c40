"""Snapshots: the cover and the replicates of one method in one period, built from its tables."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from collegia._utils.arrays import IntArray, find_indices
from collegia.communities.cover import ScoredCover, build_sorted_cover
from collegia.communities.status import read_replicate_numbers, read_uncomputed_methods
from collegia.diachronic.overlap import find_counterparts
from collegia.tables import paths
from collegia.tables.communities import COMMUNITIES, REPLICATES, filter_by_method
from collegia.tables.graphs import NODES
from collegia.tables.store import ResultStore


class Replicates(NamedTuple):
    """A period's replicate table, and the replicates in which each method was computed."""

    members: pa.Table
    numbers: Mapping[str, Sequence[int]]


@dataclass(frozen=True)
class Snapshot:
    """The communities of one method in one period. Author indices refer to `author_ids`."""

    period: str
    method: str
    author_ids: pa.Array
    cover: ScoredCover
    replicates: dict[int, ScoredCover] = field(default_factory=dict)  # the computed ones, by number
    computed: bool = True  # If false, `cover` is empty because the communities are unknown.

    def get_replicate(self, number: int) -> ScoredCover:
        """Return a shallow copy, so that its cached properties are freed after use."""
        return replace(self.replicates[number])

    @cached_property
    def counterparts(self) -> dict[int, IntArray]:
        return {n: find_counterparts(self.cover, self.get_replicate(n)) for n in self.replicates}

    def get_author_ids(self, indices: IntArray) -> list[str]:
        return self.author_ids.take(indices).to_pylist()


def read_snapshots(
    store: ResultStore,
    periods: Sequence[str],
    methods: Sequence[str],
    *,
    with_replicates: bool = True,
) -> list[dict[str, Snapshot]]:
    """Return each period's snapshots by method. They all share their author indices."""
    nodes = [store.read_arrow(NODES, ["author_id", "papers"], period=period) for period in periods]
    chunks = [chunk for table in nodes for chunk in table["author_id"].chunks]
    author_ids = pa.chunked_array(chunks, pa.string()).unique().sort()
    snapshots = []
    for period, period_nodes in zip(periods, nodes, strict=True):
        store, replicates = store.bind_wildcards(period=period), None
        if with_replicates:
            numbers = read_replicate_numbers(store.get_input_path(paths.REPLICATE_STATUS))
            replicates = Replicates(store.read_arrow(REPLICATES), numbers)
        uncomputed = read_uncomputed_methods(store.get_input_path(paths.COMMUNITY_STATISTICS))
        tables = period_nodes, store.read_arrow(COMMUNITIES), replicates
        snapshots.append(build_snapshots(period, methods, author_ids, *tables, uncomputed))
    return snapshots


def build_snapshots(
    period: str,
    methods: Iterable[str],
    author_ids: pa.Array,
    nodes: pa.Table,
    members: pa.Table,
    replicates: Replicates | None = None,
    uncomputed_methods: Container[str] = (),
) -> dict[str, Snapshot]:
    """Return the snapshot of each of `methods`. The tables are sorted as they are stored."""
    paper_counts = np.zeros(len(author_ids), np.int64)
    paper_counts[find_indices(nodes["author_id"], author_ids)] = nodes["papers"].to_numpy()
    members = _index_authors(members, author_ids)
    if replicates:
        replicate_members = _index_authors(replicates.members, author_ids)
    snapshots = {}
    for method in methods:
        [cover] = _build_covers(filter_by_method(members, method), [slice(None)], paper_counts)
        replicate_covers = {}
        if replicates:
            rows, numbers = filter_by_method(replicate_members, method), replicates.numbers[method]
            row_numbers = rows["replicate"].to_numpy()
            spans = [slice(*np.searchsorted(row_numbers, [n, n + 1])) for n in numbers]
            covers = _build_covers(rows, spans, paper_counts)
            replicate_covers = dict(zip(numbers, covers, strict=True))
        computed = method not in uncomputed_methods
        snapshots[method] = Snapshot(period, method, author_ids, cover, replicate_covers, computed)
    return snapshots


def _index_authors(members: pa.Table, author_ids: pa.Array) -> pa.Table:
    authors = find_indices(members["author_id"], author_ids)
    return members.drop_columns("author_id").append_column("author", [authors])


def _build_covers(
    members: pa.Table, spans: Iterable[slice], paper_counts: IntArray
) -> Iterator[ScoredCover]:
    """Yield the cover of each span of rows in `members`."""
    if "ff" in members.column_names:
        ff, salient = members["ff"].to_numpy(), members["salient"].to_numpy()
    else:  # Replicates have scores only under the published rule, the only one that reads them.
        ff = salient = np.ones(len(members), bool)
    ids, authors = members["community"].to_numpy(), members["author"].to_numpy()
    for span in spans:
        matrix = build_sorted_cover(ids[span], authors[span], ff[span], len(paper_counts))
        yield ScoredCover(matrix, salient[span], paper_counts)
