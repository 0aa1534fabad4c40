"""The events in the `evolution` and `summary` chunks, with the papers behind them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from collegia.report.event_text import format_q_value
from collegia.report.explorer.budget import PAPERS_PER_EVENT, CorpusSubset
from collegia.report.explorer.chunks import RaggedArray, get_columns

PAPER_COLUMNS = ("papers_before", "papers_after")
INTEGER_COLUMNS = ["count_before", "count_after", "total_before", "total_after", "part"]


def list_evidence_papers(events: pd.DataFrame) -> list[str]:
    """Return the IDs of the first papers of each significant event, in the order of `events`."""
    rows = events.loc[events["significant"], list(PAPER_COLUMNS)]
    paper_lists = (ids[:PAPERS_PER_EVENT] for ids in rows.to_numpy().ravel())
    return list(dict.fromkeys(paper_id for ids in paper_lists for paper_id in ids))


def pack_events(
    events: pd.DataFrame, included_ids: Sequence[pd.Series], subset: CorpusSubset
) -> dict[str, Any]:
    """Pack the `events` of one pair of periods whose communities are all in `included_ids`."""
    events = events.reset_index(drop=True)
    totals = {"total": len(events), "significant_total": events["significant"].sum()}
    for side, side_ids in zip(("sources", "targets"), included_ids, strict=True):
        ids = _explode_lists(events[side], int)
        events = events.drop(ids.index[~ids.isin(side_ids)])
    events = events.reset_index(drop=True)
    chunk: dict[str, Any] = {**totals, **pack_event_details(events, subset)}
    for side in ("sources", "targets"):
        ids = _explode_lists(events[side], int)
        chunk[side] = RaggedArray.from_rows(ids.index, len(events), id=ids)
    return chunk


def pack_event_details(events: pd.DataFrame, subset: CorpusSubset) -> dict[str, Any]:
    """Pack all of `events` but their communities, with as many papers as the budget allows."""
    events = events.reset_index(drop=True)
    chunk: dict[str, Any] = {
        "columns": {
            **get_columns(events, "type", "significant", "evidence", "gap_period"),
            **get_columns(events[INTEGER_COLUMNS].fillna(0).astype(int)),
            # As text, because a chunk's floats have only three decimals.
            "q_value": events["q_value"].map(format_q_value).astype(str),
        }
    }
    for name in PAPER_COLUMNS:
        paper_ids = _explode_lists(events[name], str)
        papers = pd.Series(subset.find_papers(paper_ids), paper_ids.index)
        papers = papers[papers >= 0].groupby(level=0).head(subset.budget.papers_per_event)
        papers = papers.iloc[np.argsort(papers.to_numpy(), kind="stable")]
        chunk[name] = RaggedArray.from_rows(papers.index, len(events), paper=papers)
    return chunk


def _explode_lists(lists: pd.Series, dtype: type) -> pd.Series:
    return lists.explode().dropna().astype(dtype)
