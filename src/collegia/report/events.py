"""The events that reports show: their order, their wording, and the gaps in their lineages."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from collegia.report.data import ReportData
from collegia.tables.communities import filter_by_method
from collegia.tables.diachronic import EVENTS
from collegia.tables.paths import MAIN_METHOD
from collegia.tables.table import TEXT

MAX_MAIN_EVENTS = 7  # One of each type in `EVENT_TEMPLATES` always fits.
MAX_NAME_LENGTH = 48
# The phrases after the first in a name of the form "phrase, phrase (authors)".
EXTRA_PHRASES = re.compile(r"^([^,(]+),[^(]+(?= \()")

# For each side of an event: the types that can border a gap in a lineage, the status that they
# then have, and the shift from that community to the one at the other end of the gap.
GAP_SIDES = {
    "sources": (["vanish", "disperse"], "dormant", -1),
    "targets": (["appear"], "resume", 1),
}
EVENT_TEMPLATES = {
    "split": "{sources} split into {targets}",
    "merge": "{sources} merged into {targets}",
    "appear": "{targets} appeared",
    "vanish": "{sources} ended",
    "disperse": "{sources} dispersed",
    "dormant": "{sources} became dormant until {gap_period}",
    "resume": "{targets} resumed, last seen in {gap_period}",
}


def _flatten_evidence(events: pa.Table) -> pa.Table:
    """Replace the struct `evidence` by its fields. Its `summary` takes the name `evidence`."""
    events = events.flatten()
    names = [name.removeprefix("evidence.") for name in events.column_names]
    return events.rename_columns(["evidence" if name == "summary" else name for name in names])


FLAT_EVENT_SCHEMA = pa.schema(
    [
        *_flatten_evidence(EVENTS.schema.empty_table()).schema,
        ("lineage_status", TEXT),
        ("gap_period", TEXT),
    ]
)


class EventCatalogue:
    """The events of all pairs of periods and all methods of one run."""

    def __init__(self, data: ReportData) -> None:
        self._data = data

    def read_pair_events(self, column: int) -> pa.Table:
        """Return the events after the period with index `column`, with the evidence flattened.

        `lineage_status` is `dormant` or `resume` for an event that borders a gap in its lineage,
        and `gap_period` is then the lineage's period at the other end. Otherwise both are null.
        """
        source, target = self._data.pairs[column]
        events = _flatten_evidence(
            self._data.store.read_arrow(EVENTS, source=source, target=target)
        )
        statuses, gap_periods = np.full((2, len(events)), None)
        for (side, (types, status, shift)), index in zip(
            GAP_SIDES.items(), (column, column + 1), strict=True
        ):
            [rows] = np.nonzero(pc.is_in(events["type"], pa.array(types)).to_numpy())
            communities = pc.list_flatten(events[side].take(rows)).to_numpy()
            keys = {"method": events["method"].take(rows).to_pandas(), "community": communities}
            gaps = self._gaps_by_shift[shift]
            periods = pd.DataFrame(keys).merge(gaps[gaps["column"] == index], how="left")["period"]
            has_gap = periods.notna().to_numpy()
            statuses[rows[has_gap]], gap_periods[rows[has_gap]] = status, periods[has_gap]
        events = events.append_column("lineage_status", pa.array(statuses, TEXT))
        return events.append_column("gap_period", pa.array(gap_periods, TEXT))

    @cached_property
    def _gaps_by_shift(self) -> dict[int, pd.DataFrame]:
        """The communities that border a gap, with the `period` at its other end."""
        steps = self._data.lineage_communities[["method", "lineage", "community", "period"]]
        steps = steps.assign(column=pd.Index(self._data.periods).get_indexer(steps["period"]))
        steps = steps.sort_values("column", kind="stable")
        gaps = {}
        for _, _, shift in GAP_SIDES.values():
            others = steps.groupby(["method", "lineage"])[["column", "period"]].shift(shift)
            has_gap = (others["column"] - steps["column"]).abs() > 1
            gaps[shift] = steps.assign(period=others["period"])[has_gap]
        return gaps

    @cached_property
    def _listed_events(self) -> pd.DataFrame:
        frames = []
        for column in range(len(self._data.pairs)):
            events = self.read_pair_events(column).filter(
                pc.field("lasting") | pc.field("significant")
            )
            frames.append(events.to_pandas().assign(column=column))
        if not frames:
            frames.append(FLAT_EVENT_SCHEMA.empty_table().to_pandas().assign(column=0))
        rows = pd.concat(frames, ignore_index=True)
        rows["type"] = rows["lineage_status"].fillna(rows["type"])
        return _sort_by_strength(rows)

    def list_events(self, method: str, column: int | None = None) -> pd.DataFrame:
        """Return the lasting or significant events, strongest first, of one pair or of all.

        `type` is replaced by `lineage_status` where there is one, and `column` is the index of
        the earlier period.
        """
        rows = filter_by_method(self._listed_events, method)
        return rows if column is None else rows[rows["column"] == column]

    def summarize_events(self, fdr: float) -> dict[str, Any]:
        """Return the main method's counts of significant events, and its main events as text."""
        events = self.list_events(MAIN_METHOD)
        counts = events.loc[events["significant"], "type"].value_counts().sort_index()
        main_events = [
            {
                "source_period": self._data.pairs[event.column][0],
                "target_period": self._data.pairs[event.column][1],
                "type": event.type,
                "description": self._describe_event(event),
                "evidence": event.evidence,
                "q_value": event.q_value,
            }
            for event in select_main_events(events).itertuples()
        ]
        return {
            "method": MAIN_METHOD,
            "fdr": fdr,
            "pairs": len(self._data.pairs),
            "significant": counts.to_dict(),
            "events": main_events,
        }

    def _describe_event(self, event: Any) -> str:
        """Return a clause such as "A split into B and C" for a significant row of `list_events`."""
        names = {}
        for side, period in zip(GAP_SIDES, self._data.pairs[event.column], strict=True):
            communities = filter_by_method(self._data.get_communities(period), event.method)
            side_names = communities.set_index("community")["name"][getattr(event, side)]
            names[side] = _format_names(side_names.tolist())
        return EVENT_TEMPLATES[event.type].format(**names, gap_period=event.gap_period)


def _sort_by_strength(events: pd.DataFrame) -> pd.DataFrame:
    """Sort by q-value, and ties by the Poisson z-score of the counts. Continuations come last."""
    before, after = events["count_before"].fillna(0), events["count_after"].fillna(0)
    changes = (before - after).abs() / np.sqrt((before + after).clip(lower=1))
    return events.iloc[np.lexsort((-changes, events["q_value"].fillna(np.inf)))]


def select_main_events(events: pd.DataFrame) -> pd.DataFrame:
    """Select the strongest significant events round-robin by type, and keep their order."""
    events = events[events["significant"]]
    ranks = events.groupby("type").cumcount().to_numpy()
    return events.iloc[np.sort(np.argsort(ranks, kind="stable")[:MAX_MAIN_EVENTS])]


def _format_names(names: Sequence[str]) -> str:
    """Shorten and quote at most two `names`, and count the rest.

    >>> _format_names(["parsing, tagging (Abe, Berg)", "Cruz, Dahl", "Egan"])
    '“parsing (Abe, Berg)”, “Cruz, Dahl” and 1 more'
    """
    short_names = (EXTRA_PHRASES.sub(r"\1", name) for name in names[:2])
    quoted = [
        f"“{name if len(name) <= MAX_NAME_LENGTH else name[: MAX_NAME_LENGTH - 1] + '…'}”"
        for name in short_names
    ]
    if len(names) > 2:
        return f"{', '.join(quoted)} and {len(names) - 2:,} more"
    return " and ".join(quoted)
