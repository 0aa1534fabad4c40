"""The results of a run, as DataFrames and networkx graphs."""

import re
from difflib import get_close_matches
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd
import pyarrow as pa

from collegia._utils.storage import PathLike
from collegia.config.periods import WHOLE_CORPUS, normalize_period_name
from collegia.errors import UserError
from collegia.outputs.periods import check_period, read_period_names
from collegia.tables import paths
from collegia.tables.communities import (
    CDLIB_COMMUNITIES,
    COMMUNITIES,
    COMMUNITY_NAMES,
    filter_by_method,
)
from collegia.tables.corpus import AUTHORS
from collegia.tables.graphs import EDGES, NODES
from collegia.tables.registry import list_tables
from collegia.tables.store import ResultStore
from collegia.tables.table import Table

if TYPE_CHECKING:
    import networkx as nx

    from collegia.affinity.queries import Affinity


def open_results(directory: PathLike = ".") -> Results:
    """Open the results of an earlier run.

    Parameters
    ----------
    directory
        The run's directory, or its `results` directory.

    Raises
    ------
    UserError
        If `directory` holds no results.
    """
    for candidate in Path(directory, paths.RESULTS), Path(directory):
        store = ResultStore(candidate.absolute())
        if store.get_path(paths.PAPERS).exists():
            return Results(store.directory)
    raise UserError(
        f"{Path(directory).absolute()} holds no results, or its last run failed before it had a "
        "corpus. Build them with `collegia.run`."
    )


class Results:
    """The results of a run, as `run` and `open_results` return them. Tables are read on request."""

    def __init__(self, directory: Path) -> None:
        self._store = ResultStore(directory)

    def __repr__(self) -> str:
        return f"Results({str(self.directory)!r}, periods={self.periods}, methods={self.methods})"

    @property
    def directory(self) -> Path:
        """The `results` directory."""
        return self._store.directory

    @property
    def periods(self) -> list[str]:
        """The names of the run's periods, in order. The whole corpus, `all`, is not among them."""
        return read_period_names(self._store)

    @property
    def methods(self) -> list[str]:
        """The community detection methods, Infomap first. Empty until communities are built."""
        for period in (WHOLE_CORPUS, *self.periods):
            if self._store.get_path(paths.COMMUNITY_STATISTICS, period=period).exists():
                statistics = self._store.read_json(paths.COMMUNITY_STATISTICS, period=period)
                names = [row["method"] for row in statistics["methods"]]
                return list(dict.fromkeys([*names, *statistics.get("not_computed", {})]))
        return []

    @cached_property
    def affinity(self) -> Affinity:
        """The queries for experts and similar researchers."""
        from collegia.affinity.queries import Affinity

        return Affinity(self.directory)

    def get_table(self, name: str, period: str | None = None) -> pd.DataFrame:
        """Return a stored table.

        Parameters
        ----------
        name
            The stem of the table's file, such as `communities`. Where two tables share a stem, it
            means the one that the column dictionary lists first; the other needs its directory,
            as in `affinity/edges`.
        period
            For a table that each period has, the period: by default `all`. For a table with a
            `period` column, a filter on it. For `matches` and `events`, a pair `S__T` or a period,
            which selects its pairs; by default every pair, with the columns `source_period` and
            `target_period` first.

        Raises
        ------
        UserError
            If there is no such table or period, or the table has not been built.
        """
        table = self._find_table(name, period)
        if "{source}" in table.path:
            return self._read_pairs(table, period)
        period_name = self._resolve_period(period)
        if "{period}" in table.path or "{scope}" in table.path:
            return self._read_table(table, period=period_name)
        rows = self._read_table(table)
        if period is not None and "period" in rows:
            return rows[rows["period"] == period_name].reset_index(drop=True)
        if period_name != WHOLE_CORPUS:
            raise UserError(f"The table {name!r} covers the whole corpus. Omit `period`.")
        return rows

    def get_graph(self, period: str = WHOLE_CORPUS, method: str = paths.MAIN_METHOD) -> nx.Graph:
        """Return the co-authorship graph of a period.

        Parameters
        ----------
        period
            One of `periods`, or `all`.
        method
            One of `methods`, whose communities the nodes carry.

        Returns
        -------
        networkx.Graph
            Nodes are author IDs, with `name` and the columns of `nodes`. Once communities are
            built they also have `community` (0 for none), `community_name` and `salient`. Under a
            method other than Infomap, `communities` lists all of an author's communities, and
            `community` is the one with the highest feature F-measure. Edges have `weight` and
            `papers`.
        """
        import networkx as nx

        period = self._resolve_period(period)
        nodes = self._read_table(NODES, period=period).set_index("author_id")
        nodes.insert(0, "name", self._read_table(AUTHORS).set_index("author_id")["name"])
        if method != paths.MAIN_METHOD or self._store.get_path(COMMUNITIES, period=period).exists():
            nodes = self._add_communities(nodes, period, method)
        graph = nx.Graph(period=period)
        graph.add_nodes_from(nodes.to_dict("index").items())
        edges = self._read_table(EDGES, period=period).to_dict("list")
        graph.add_edges_from(
            (source, target, {"weight": weight, "papers": paper_count})
            for source, target, weight, paper_count in zip(*edges.values(), strict=True)
        )
        return graph

    def get_history(self, author: str, method: str = paths.MAIN_METHOD) -> pd.DataFrame:
        """Return the history of an author's groups, as `collegia history --csv` prints it.

        Parameters
        ----------
        author
            A name or an author ID.
        method
            One of `methods`. Where communities overlap, the author's group in a period is the one
            in which the author has the highest feature F-measure.

        Returns
        -------
        DataFrame
            The rows of each `lineage` that the author was in, the latest lineage first, and each in
            chronological order. It is empty if the author is in no community. `kind` is one of:

            - `community`: the group in `period`, with its `community`, `name`, `size`, `giant`
              and `salient_authors`. `member` is whether the author is in it.
            - `dormant` or `not computed`: a `period` in which it has no community.
            - `event`: an event from `source_period` to `period`, with its `type`, `detected_type`,
              `q_value` and `significant`, and the names of its `sources` and `targets`. `evidence`
              summarizes `count_before` and `count_after`, the papers counted among `total_before`
              and `total_after`. `papers_before`, `titles_before` and `years_before` list them, and
              so do the columns that end in `_after`. In a split or merge, they join the community
              named `part` to the others.

        Raises
        ------
        UserError
            If `author` matches no author or several, `method` was not computed, or the diachronic
            results are missing or out of date.
        """
        from collegia.diachronic.history import read_history

        dtypes = {pa.int32(): pd.Int32Dtype(), pa.bool_(): pd.BooleanDtype()}
        return read_history(self.directory, author, method).rows.to_pandas(types_mapper=dtypes.get)

    def _add_communities(self, nodes: pd.DataFrame, period: str, method: str) -> pd.DataFrame:
        if method not in self.methods:
            raise UserError(f"{method!r} is not among the run's methods: {self.methods}.")
        statistics = self._store.read_json(paths.COMMUNITY_STATISTICS, period=period)
        if reason := statistics.get("not_computed", {}).get(method):
            raise UserError(f"{method} was not computed for the period {period}: {reason}")
        members = filter_by_method(self._read_table(COMMUNITIES, period=period), method)
        names = filter_by_method(self._read_table(COMMUNITY_NAMES, period=period), method)
        members = members.merge(names).sort_values("ff", ascending=False, kind="stable")
        primary = members.drop_duplicates("author_id").set_index("author_id")
        nodes = nodes.assign(
            community=primary["community"].reindex(nodes.index, fill_value=0),
            community_name=primary["name"].reindex(nodes.index, fill_value=""),
            salient=primary["salient"].reindex(nodes.index, fill_value=False),
        )
        if method != paths.MAIN_METHOD:
            communities: dict[str, list[int]] = {author_id: [] for author_id in nodes.index}
            for author_id, community in zip(
                members["author_id"], members["community"], strict=True
            ):
                communities[author_id].append(community)
            nodes["communities"] = list(map(sorted, communities.values()))
        return nodes

    def _find_table(self, name: str, period: str | None) -> Table:
        name = name.removesuffix(".parquet")
        if (method := name.removeprefix("cdlib/")) != paths.MAIN_METHOD:
            table = CDLIB_COMMUNITIES.with_path(CDLIB_COMMUNITIES.path.replace("{method}", method))
            if re.fullmatch(r"\w+", method) and self._store.get_path(table).exists():
                return table
        tables = _index_tables()
        # `author_topics` exists for each period, and for the whole corpus's topic model.
        candidates = [f"periods/{name}", name] if period else [name]
        for candidate in filter(tables.__contains__, candidates):
            return tables[candidate]
        suggestions = get_close_matches(name, tables, n=1)
        hint = f"Did you mean {suggestions[0]!r}?" if suggestions else "See docs/reference/."
        raise UserError(f"There is no table {name!r}. {hint}")

    def _resolve_period(self, period: str | None) -> str:
        if period in (None, WHOLE_CORPUS):
            return WHOLE_CORPUS
        name = normalize_period_name(str(period))
        check_period(self._store, name)
        return name

    def _read_pairs(self, table: Table, period: str | None) -> pd.DataFrame:
        pairs = list(pairwise(self.periods))
        if period not in (None, WHOLE_CORPUS):
            names = [self._resolve_period(name) for name in str(period).split("__")]
            pairs = [pair for pair in pairs if names in ([*pair], [pair[0]], [pair[1]])]
            if not pairs and len(names) > 1:
                raise UserError(f"{period} is not a pair of consecutive periods: {self.periods}.")
        frames = [
            self._read_table(table, source=source, target=target).assign(
                source_period=source, target_period=target
            )
            for source, target in pairs
        ]
        rows = pd.concat(frames, ignore_index=True) if frames else table.create_empty_frame()
        return rows.reindex(columns=["source_period", "target_period", *table.columns])

    def _read_table(self, table: Table, **wildcards: str) -> pd.DataFrame:
        return self._store.read_frame(table, **wildcards)


@cache
def _index_tables() -> dict[str, Table]:
    """Index each table by `directory/stem`, and by its stem unless an earlier table has it."""
    tables: dict[str, Table] = {}
    for table in list_tables():
        path = re.sub(r"\{scope\}|\{period\}/|pairs/\{source\}__\{target\}/", "", table.path)
        parts = path.removesuffix(".parquet").split("/")[1:]
        if "{method}" not in parts:
            for start in range(len(parts)):
                tables.setdefault("/".join(parts[start:]), table)
    return tables
