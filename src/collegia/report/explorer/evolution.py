"""The `evolution` chunks: each method's alluvial diagrams, lineages, matches and events."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from collegia.report.alluvial import Alluvial, AlluvialBuilder
from collegia.report.data import ReportData
from collegia.report.events import EventCatalogue
from collegia.report.explorer.budget import CorpusSubset
from collegia.report.explorer.chunks import RaggedArray, get_columns
from collegia.report.explorer.events import pack_events
from collegia.tables.communities import filter_by_method
from collegia.tables.diachronic import MATCHES

MAX_DIAGRAM_PAGES = 12
DiagramsByMethod = Mapping[str, Sequence[Alluvial]]


def build_diagrams(data: ReportData, events: EventCatalogue) -> DiagramsByMethod:
    builder = AlluvialBuilder(data, events)
    return {
        method: builder.build_diagrams(method, MAX_DIAGRAM_PAGES) if data.pairs else []
        for method in data.methods
    }


def iter_evolution_chunks(
    data: ReportData,
    events: EventCatalogue,
    subset: CorpusSubset,
    diagrams: DiagramsByMethod,
    included_ids: Mapping[tuple[str, str], pd.Series],
) -> Iterator[tuple[str, Any]]:
    """`included_ids` has the IDs of the communities in the page, for each (period, method)."""
    matches = {pair: data.read_pair_table(MATCHES, *pair) for pair in data.pairs}
    for method in data.methods:
        chunk: dict[str, Any] = {
            "diagrams": [_pack_diagram(diagram) for diagram in diagrams[method]],
            "lineages": _pack_lineages(data, method, subset.budget.groups),
            "matches": [],
            "events": [],
        }
        for column, pair in enumerate(data.pairs):
            ids = [included_ids[period, method] for period in pair]
            method_matches = filter_by_method(matches[pair], method)
            chunk["matches"].append(_pack_matches(method_matches, ids, subset))
            chunk["events"].append(pack_events(events.list_events(method, column), ids, subset))
        yield f"evolution/{method}", chunk


def _pack_lineages(data: ReportData, method: str, max_lineages: int) -> dict[str, Any]:
    lineages = filter_by_method(data.lineages, method)
    steps = filter_by_method(data.lineage_communities, method)
    steps = steps.assign(column=pd.Index(data.periods).get_indexer(steps["period"]))
    extents = steps.groupby("lineage").agg(
        first=("column", "first"), last=("column", "last"), community=("community", "last")
    )
    included = lineages[lineages["lasting"]].head(max_lineages).join(extents, on="lineage")
    included = included.rename(columns={"lineage": "id", "lineage_name": "name"})
    columns = get_columns(included, "id", "name", "colour", *extents)
    return {"total": len(lineages), "columns": columns}


def _round_measures(frame: pd.DataFrame) -> pd.DataFrame:
    """Round all columns but `support`, which rounding could raise to `WELL_SUPPORTED`."""
    return frame.round({column: 2 for column in frame if column != "support"})


def _pack_diagram(diagram: Alluvial) -> dict[str, Any]:
    chunk: dict[str, Any] = {"height": diagram.height}
    for name in ("lanes", "blocks", "flows", "stubs"):
        chunk[name] = get_columns(_round_measures(pd.DataFrame(map(vars, getattr(diagram, name)))))
    return chunk


def _pack_matches(
    matches: pd.DataFrame, included_ids: Sequence[pd.Series], subset: CorpusSubset
) -> dict[str, Any]:
    source_ids, target_ids = included_ids
    matches = matches[matches["source"].isin(source_ids) & matches["target"].isin(target_ids)]
    matches = matches.reset_index(drop=True)
    kernel = matches["kernel"].explode().dropna()
    people = subset.find_people(kernel.astype(str))
    rows = np.where(people >= 0, kernel.index, -1)
    measures = _round_measures(matches.drop(columns=["method", "kernel"]))
    return {
        "columns": get_columns(measures.assign(kernel_size=matches["kernel"].map(len).astype(int))),
        "kernel": RaggedArray.from_rows(rows, len(matches), person=people),
    }
