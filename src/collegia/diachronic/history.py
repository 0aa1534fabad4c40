"""The history of an author's groups, read from the results of a run."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from collegia.communities.status import read_uncomputed_methods
from collegia.errors import UserError
from collegia.names.lookup import AuthorIndex
from collegia.outputs.manifest import get_outdated_path
from collegia.outputs.periods import read_period_names
from collegia.tables import paths
from collegia.tables.communities import (
    COMMUNITIES,
    COMMUNITY_NAMES,
    COMMUNITY_SUMMARY,
    filter_by_method,
)
from collegia.tables.corpus import AUTHORS, AUTHORSHIPS, PAPERS
from collegia.tables.diachronic import EVENTS, LINEAGE_COMMUNITIES
from collegia.tables.graphs import NODES
from collegia.tables.store import ResultStore
from collegia.tables.table import BOOL, FLOAT, INT, INTS, TEXT, TEXTS, Table

logger = logging.getLogger(__name__)

REBUILD_COMMAND = "`collegia run --only diachronic`"
SIDES = ("before", "after")
EVIDENCE_COLUMNS = {"count": INT, "total": INT, "papers": TEXTS, "titles": TEXTS, "years": INTS}
HISTORY_SCHEMA = pa.schema(
    {
        "lineage": INT,
        "lineage_name": TEXT,
        "kind": TEXT,
        "period": TEXT,
        "community": INT,
        "name": TEXT,
        "size": INT,
        "giant": BOOL,
        "salient_authors": TEXTS,
        "member": BOOL,
        "source_period": TEXT,
        "type": TEXT,
        "detected_type": TEXT,
        "q_value": FLOAT,
        "significant": BOOL,
        "sources": TEXTS,
        "targets": TEXTS,
        "evidence": TEXT,
        "part": TEXT,
        **{f"{name}_{side}": dtype for name, dtype in EVIDENCE_COLUMNS.items() for side in SIDES},
    }
)

type Row = dict[str, Any]


class Membership(NamedTuple):
    """An author's group in one period."""

    period: str
    status: str  # `member`, `unaffiliated`, `inactive` or `not computed`
    lineage: int | None = None
    community_count: int = 0


class History(NamedTuple):
    author_id: str
    name: str
    memberships: list[Membership]
    rows: pa.Table  # in `HISTORY_SCHEMA`, which `Results.get_history` describes


def read_history(directory: Path, author: str, method: str = paths.MAIN_METHOD) -> History:
    """Return the history of each lineage that `author`, a name or an ID, was in under `method`.

    `directory` is a run's directory, or its `results` directory. Invalid input raises `UserError`.
    """
    reader = _HistoryReader(_open_store(directory), method)
    author_id, name = reader.resolve_author(author)
    memberships = [reader.find_membership(author_id, period) for period in reader.periods]
    lineages = dict.fromkeys(m.lineage for m in reversed(memberships) if m.lineage)
    rows = [row for lineage in lineages for row in reader.describe_lineage(lineage, author_id)]
    if not rows:
        logger.warning(
            "%r is in no %s community in any period, so there is no history.", name, method
        )
    if any(row["kind"] == "event" and row.get("significant") is None for row in rows):
        logger.warning(
            "These results predate the significance test of events. Rebuild them with %s for "
            "q-values and evidence.",
            REBUILD_COMMAND,
        )
    return History(author_id, name, memberships, pa.Table.from_pylist(rows, HISTORY_SCHEMA))


def _open_store(directory: Path) -> ResultStore:
    stores = ResultStore(directory / paths.RESULTS), ResultStore(directory)
    for store in stores:
        if store.get_path(LINEAGE_COMMUNITIES).exists():
            return store
        if store.get_path(get_outdated_path(paths.LINEAGE_COMMUNITIES)).exists():
            raise UserError(
                f"The diachronic results in {directory.resolve()} are out of date: the inputs or "
                f"settings have changed. Rebuild them with {REBUILD_COMMAND}."
            )
    raise UserError(
        f"{directory.resolve()} has no diachronic results. Give a run's directory with -d, "
        "or build them with `collegia run INPUT --only diachronic`."
    )


def _select_rows(table: pa.Table, **values: object) -> list[Row]:
    """Return the rows of `table` in which each named column equals its value."""
    for column, value in values.items():
        table = table.filter(pc.equal(table[column], value))
    rows: list[Row] = table.to_pylist()
    return rows


class _HistoryReader:
    """One method's results. Each table is read at most once, and only if it is needed."""

    def __init__(self, store: ResultStore, method: str) -> None:
        self._store, self._method = store, method
        self.periods = read_period_names(store)
        self._uncomputed_periods = self._check_method()
        columns = ["method", "period", "community", "lineage", "lineage_name"]
        self._steps = filter_by_method(store.read_arrow(LINEAGE_COMMUNITIES, columns), method)
        self._authors = store.read_arrow(AUTHORS)
        self._get_members = cache(lambda period: self._read_rows(COMMUNITIES, period=period))
        self._get_summary = cache(lambda period: self._read_rows(COMMUNITY_SUMMARY, period=period))
        self._get_names = cache(lambda period: self._read_rows(COMMUNITY_NAMES, period=period))
        self._get_events = cache(lambda s, t: self._read_rows(EVENTS, source=s, target=t))

    def resolve_author(self, text: str) -> tuple[str, str]:
        """Return the ID and the name of the one author that `text` denotes."""
        index = AuthorIndex(self._authors, self._authors["papers"].to_numpy(), self._find_title)
        row = index.resolve_author(text)
        return self._authors["author_id"][row].as_py(), self._authors["name"][row].as_py()

    def find_membership(self, author_id: str, period: str) -> Membership:
        if period in self._uncomputed_periods:
            return Membership(period, "not computed")
        if rows := _select_rows(self._get_members(period), author_id=author_id):
            community = max(rows, key=lambda row: row["ff"])["community"]
            if steps := _select_rows(self._steps, period=period, community=community):
                return Membership(period, "member", steps[0]["lineage"], len(rows))
            raise UserError(
                f"The lineages are out of date: they lack community {community} of {period}. "
                f"Rebuild them with {REBUILD_COMMAND}."
            )
        nodes = self._store.read_arrow(NODES, ["author_id"], period=period)
        is_active = bool(_select_rows(nodes, author_id=author_id))
        return Membership(period, "unaffiliated" if is_active else "inactive")

    def describe_lineage(self, lineage: int, author_id: str) -> Iterator[Row]:
        """Yield the lineage's periods, and before each of them the events that lead to it."""
        steps = _select_rows(self._steps, lineage=lineage)
        communities = {step["period"]: step["community"] for step in steps}
        indices = [index for index, period in enumerate(self.periods) if period in communities]
        span = range(indices[0], indices[-1] + 1)
        for index in range(max(span.start - 1, 0), min(span.stop + 1, len(self.periods))):
            period = self.periods[index]
            key = {"lineage": lineage, "lineage_name": steps[0]["lineage_name"], "period": period}
            if index >= max(span.start, 1):
                is_within_span = index - 1 in span and index in span
                for event in self._find_events(self.periods[index - 1], period, communities):
                    yield key | (_relabel_gap_event(event) if is_within_span else event)
            if period in communities:
                yield key | self._describe_community(period, communities[period], author_id)
            elif period in self._uncomputed_periods:
                yield key | {"kind": "not computed"}
            elif index in span:
                yield key | {"kind": "dormant"}

    def _check_method(self) -> dict[str, str]:
        """Return the reason for each period in which the method was not computed."""
        if not self.periods:
            raise UserError(
                "The run has no periods, so there is no history. Check that the papers have years, "
                "and give periods with `collegia run --periods`."
            )
        reasons = {}
        for period in self.periods:
            path = self._store.get_input_path(paths.COMMUNITY_STATISTICS, period=period)
            uncomputed = read_uncomputed_methods(path)
            statistics = self._store.read_json(paths.COMMUNITY_STATISTICS, period=period)
            methods = dict.fromkeys(
                [*(row["method"] for row in statistics["methods"]), *uncomputed]
            )
            if self._method not in methods:
                raise UserError(
                    f"{self._method!r} is not among the run's methods: {', '.join(methods)}."
                )
            if self._method in uncomputed:
                reasons[period] = uncomputed[self._method]
        if len(reasons) == len(self.periods):
            raise UserError(
                f"{self._method} was not computed for any period: {reasons[self.periods[0]]}"
            )
        return reasons

    def _describe_community(self, period: str, community: int, author_id: str) -> Row:
        members = _select_rows(self._get_members(period), community=community)
        members.sort(key=lambda row: -row["ff"])
        [summary] = _select_rows(self._get_summary(period), community=community)
        salient_ids = [row["author_id"] for row in members if row["salient"]]
        salient_authors = _take_by_key(self._authors, "author_id", salient_ids)
        return {
            "kind": "community",
            "community": community,
            "name": self._find_names(period, [community])[0],
            "size": summary["size"],
            "giant": summary["giant"],
            "salient_authors": salient_authors["name"].to_pylist(),
            "member": any(row["author_id"] == author_id for row in members),
        }

    def _find_events(self, source: str, target: str, communities: Mapping[str, int]) -> list[Row]:
        """Return the events that involve `communities`, significant first and then by q-value."""
        events, indices = self._get_events(source, target), set()
        for column, period in ("sources", source), ("targets", target):
            if period in communities and len(events):
                lists = events[column].combine_chunks()
                mask = pc.equal(lists.flatten(), communities[period])
                indices.update(lists.value_parent_indices().filter(mask).to_pylist())
        rows = []
        for index in sorted(indices):
            [event] = events.slice(index, 1).to_pylist()
            rows.append(row := self._describe_event(event, source, target))
            is_followed = communities.get(source) in event["sources"]
            is_followed &= communities.get(target) in event["targets"]
            if event["type"] == "continue" and not is_followed:
                row["evidence"] = "the match does not carry the core of the earlier group"
        return sorted(rows, key=lambda row: (not row["significant"], row["q_value"] or 0))

    def _describe_event(self, event: Row, source: str, target: str) -> Row:
        # Release 0.1.0 stored no q-value or evidence.
        evidence = event.get("evidence") or {}
        row = {
            **evidence,
            "kind": "event",
            "source_period": source,
            "type": event["type"],
            "detected_type": event.get("detected_type", event["type"]),
            "q_value": event.get("q_value"),
            "significant": event.get("significant"),
            "sources": self._find_names(source, event["sources"]),
            "targets": self._find_names(target, event["targets"]),
            "evidence": evidence.get("summary"),
        }
        if part := evidence.get("part"):
            part_period = target if row["detected_type"] == "split" else source
            [row["part"]] = self._find_names(part_period, [part])
        for side in SIDES if evidence else ():
            papers = _take_by_key(self._papers, "paper_id", evidence[f"papers_{side}"])
            papers = papers.sort_by([("year", "ascending"), ("paper_id", "ascending")])
            for prefix, column in ("papers", "paper_id"), ("titles", "title"), ("years", "year"):
                row[f"{prefix}_{side}"] = papers[column].to_pylist()
        return row

    def _find_names(self, period: str, communities: Sequence[int]) -> list[str]:
        rows = _take_by_key(self._get_names(period), "community", communities)
        names: list[str] = rows["name"].to_pylist()
        return names

    def _find_title(self, author_row: int) -> str | None:
        """Return the title of the author's latest paper."""
        author_id = self._authors["author_id"][author_row].as_py()
        paper_ids = [
            row["paper_id"] for row in _select_rows(self._authorships, author_id=author_id)
        ]
        papers = _take_by_key(self._papers, "paper_id", paper_ids).to_pylist()
        return max(papers, key=lambda paper: paper["year"] or 0)["title"] if papers else None

    def _read_rows(self, table: Table, **wildcards: str) -> pa.Table:
        return filter_by_method(self._store.read_arrow(table, **wildcards), self._method)

    @cached_property
    def _papers(self) -> pa.Table:
        return self._store.read_arrow(PAPERS, ["paper_id", "year", "title"])

    @cached_property
    def _authorships(self) -> pa.Table:
        return self._store.read_arrow(AUTHORSHIPS, ["paper_id", "author_id"])


def _take_by_key(table: pa.Table, column: str, keys: Sequence[object]) -> pa.Table:
    """Return the row of `table` for each of `keys`, which are values of the unique `column`."""
    key_array = pa.array(keys, table.schema.field(column).type)
    # Filtering first hashes the few keys instead of the whole column.
    table = table.filter(pc.is_in(table[column], key_array))
    return table.take(pc.index_in(key_array, table[column].combine_chunks()))


def _relabel_gap_event(event: Row) -> Row:
    """Return an event at the edge of a dormancy with a type that claims no end or beginning."""
    types = {"vanish": "pause", "disperse": "pause", "appear": "resume"}
    return event | {"type": types.get(event["type"], event["type"])}
