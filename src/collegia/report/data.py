"""The stored results of a run, joined with the names, lineages and colours that reports show."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from collegia.communities.status import read_uncomputed_methods
from collegia.config.periods import WHOLE_CORPUS
from collegia.report.palette import get_group_colour
from collegia.tables import paths
from collegia.tables.affinity import GROUPS
from collegia.tables.communities import COMMUNITY_NAMES, COMMUNITY_SUMMARY, STABILITY
from collegia.tables.diachronic import LINEAGE_COMMUNITIES, rank_lineages
from collegia.tables.store import ResultStore
from collegia.tables.table import Table

# The differences between a community and the previous community of its lineage.
CHANGE_COLUMNS = ["joined", "left", "drift"]


class ReportData:
    """Read access to a run's results, for the layout, the explorer, figures and exports.

    Parameters
    ----------
    store
        The run's results.
    periods
        The named periods in order, without the whole corpus. Other stored periods are ignored.
    methods
        The community detection methods. The attribute `methods` lists the main method first.
    """

    def __init__(self, store: ResultStore, periods: Sequence[str], methods: Sequence[str]) -> None:
        self.store = store
        self.periods = list(periods)
        self.pairs = list(pairwise(periods))
        self.methods = sorted(methods, key=lambda method: method != paths.MAIN_METHOD)
        self._communities_by_period: dict[str, pd.DataFrame] = {}

    def read_table(
        self, table: Table, period: str = WHOLE_CORPUS, columns: Sequence[str] | None = None
    ) -> pd.DataFrame:
        return self.store.read_frame(table, columns, period=period)

    def read_pair_table(self, table: Table, source: str, target: str) -> pd.DataFrame:
        return self.store.read_frame(table, source=source, target=target)

    def read_uncomputed_methods(self, period: str) -> dict[str, str]:
        """Return the reason for each method that was not computed in `period`."""
        path = self.store.get_input_path(paths.COMMUNITY_STATISTICS, period=period)
        return read_uncomputed_methods(path)

    def read_communities_with_stability(self, period: str) -> pd.DataFrame:
        """Return `get_communities` with a column `stability`, which is NaN without replicates."""
        return self.get_communities(period).merge(self.read_table(STABILITY, period), how="left")

    def read_affinity_groups(self) -> pd.DataFrame:
        """Return the affinity groups, largest first, with the main columns of `get_communities`."""
        rows = self.read_table(GROUPS).rename(columns={"group": "community", "keywords": "phrases"})
        subjects = rows["phrases"].map(lambda phrases: ", ".join(phrases[:2])).astype(str)
        names = subjects.where(subjects != "", "Group " + rows["community"].astype(str))
        rows = rows.assign(name=names, lasting=True, giant=False)
        return rows.assign(colour=_select_colours(rows, rows["community"]))

    @cached_property
    def lineage_communities(self) -> pd.DataFrame:
        """The summary of each community of the named periods, with its lineage."""
        summaries = [
            self.read_table(COMMUNITY_SUMMARY, name).assign(period=name) for name in self.periods
        ]
        summary = pd.concat(summaries or [COMMUNITY_SUMMARY.create_empty_frame().assign(period="")])
        key = ["period", "method", "community"]
        columns = [*key, "lineage", "lineage_name", *CHANGE_COLUMNS]
        return summary.merge(self.read_table(LINEAGE_COMMUNITIES, columns=columns), on=key)

    @cached_property
    def lineages(self) -> pd.DataFrame:
        """Each lineage's name, rank and colour: lasting ones first, then by total membership."""
        rows = self.lineage_communities.groupby(["method", "lineage"], as_index=False).agg(
            lineage_name=("lineage_name", "first"),
            members=("size", "sum"),
            lasting=("lasting", "any"),
            giant=("giant", "any"),
        )
        rows = rows.iloc[rank_lineages(rows["lasting"], rows["members"])]
        rows["rank"] = rows.groupby("method").cumcount() + 1
        return rows.assign(colour=_select_colours(rows, rows["rank"]))

    def get_community_lineages(self, period: str, method: str) -> pd.Series:
        """Return each community's lineage. The result is empty for the whole corpus."""
        indices = self._indices_by_network.get((period, method), np.zeros(0, int))
        rows = self.lineage_communities[["community", "lineage"]].iloc[indices]
        return rows.set_index("community")["lineage"]

    @cached_property
    def _indices_by_network(self) -> dict[tuple[str, str], np.ndarray]:
        return self.lineage_communities.groupby(["period", "method"]).indices

    def get_communities(self, period: str) -> pd.DataFrame:
        """Return each community's summary, names, lineage (or 0) and colour.

        Lasting communities come first, in descending order of size.
        """
        if period not in self._communities_by_period:
            self._communities_by_period[period] = self._read_communities(period).sort_values(
                ["lasting", "community"], ascending=[False, True], kind="stable"
            )
        return self._communities_by_period[period]

    def _read_communities(self, period: str) -> pd.DataFrame:
        key = ["method", "community"]
        names = self.read_table(COMMUNITY_NAMES, period)
        rows = self.read_table(COMMUNITY_SUMMARY, period).merge(names, on=key)
        if period == WHOLE_CORPUS:
            colours = _select_colours(rows, rows["community"])
            rows = rows.assign(lineage=0, lineage_name=rows["name"], colour=colours)
            return rows.assign(**dict.fromkeys(CHANGE_COLUMNS, np.nan))
        in_period = self.lineage_communities["period"] == period
        rows = rows.merge(
            self.lineage_communities.loc[in_period, [*key, "lineage", *CHANGE_COLUMNS]]
        )
        return rows.merge(self.lineages[["method", "lineage", "lineage_name", "colour"]])


def _select_colours(groups: pd.DataFrame, ranks: pd.Series) -> pd.Series:
    """Return each group's colour by rank, or grey if it is giant or not lasting."""
    return ranks.where(groups["lasting"] & ~groups["giant"], 0).map(get_group_colour).astype(str)
