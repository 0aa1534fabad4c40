"""The `summary` chunk: the counts, main events and constants that the overview needs."""

from pathlib import PurePath
from typing import Any

import pandas as pd

from collegia import __version__
from collegia.config.periods import WHOLE_CORPUS
from collegia.diachronic.support import WELL_SUPPORTED
from collegia.report import palette
from collegia.report.data import ReportData
from collegia.report.events import EventCatalogue, select_main_events
from collegia.report.explorer.budget import CorpusSubset
from collegia.report.explorer.events import pack_event_details
from collegia.report.explorer.networks import NetworkPacker
from collegia.report.layout.spiral import MAX_FORCE_DIRECTED_MEMBERS, SPIRAL_SCALE
from collegia.tables import paths
from collegia.tables.communities import COMMUNITY_SUMMARY, filter_by_method
from collegia.tables.topics import TOPICS

MAX_LISTED_FILES = 8
MAX_LARGEST_GROUPS = 15
GRAPH_KEYS = "papers", "authors", "links", "isolated_authors", "counting", "max_authors", "degrees"


def build_summary_chunk(
    data: ReportData, events: EventCatalogue, subset: CorpusSubset, networks: NetworkPacker
) -> dict[str, Any]:
    statistics = {name: _summarize_network(data, name) for name in [*data.periods, WHOLE_CORPUS]}
    linked_periods = [name for name in data.periods if statistics[name]["links"]]
    latest = linked_periods[-1] if linked_periods else WHOLE_CORPUS
    period_report = data.store.read_json(paths.PERIODS)
    return {
        "version": __version__,
        "periods": data.periods,
        "methods": data.methods,
        "corpus": _summarize_ingestion(data.store.read_json(paths.INGESTION_REPORT)),
        "outside_periods": period_report["outside_periods"],
        "incomplete_year": period_report.get("incomplete_year"),
        "years": data.store.read_json(paths.GRAPH_COMPARISON)["years"],
        "networks": statistics,
        "latest": latest,
        "well_supported": WELL_SUPPORTED,
        "largest": _summarize_groups(data, latest).head(MAX_LARGEST_GROUPS).to_dict("records"),
        "topics": len(data.read_table(TOPICS, columns=["topic"])),
        "changes": [
            _summarize_events(data, events.list_events(paths.MAIN_METHOD, column), pair, subset)
            for column, pair in enumerate(data.pairs)
        ],
        "colours": {
            "groups": palette.GROUP_COLOURS,
            "neutral": palette.NEUTRAL,
            "units": palette.UNIT_COLOURS,
            "match": palette.MATCH_COLOURS,
            "turnover": palette.TURNOVER_COLOURS,
        },
        "layout": {"spacing": SPIRAL_SCALE, "optimized_members": MAX_FORCE_DIRECTED_MEMBERS},
        "limits": _summarize_limits(subset, networks),
    }


def _summarize_limits(subset: CorpusSubset, networks: NetworkPacker) -> dict[str, Any]:
    """Return the effect of the size budget. Each pair is [included, total]."""
    budget, max_groups = subset.budget, max(map(len, networks.included_ids.values()))
    return {
        "people": [len(subset.people), subset.total_people],
        "papers": [len(subset.papers), subset.total_papers],
        "groups": networks.group_counts.tolist(),
        "links": networks.link_counts.tolist(),
        "links_per_person": budget.links_per_person,
        "detailed_people": budget.detailed_people,
        "detailed_groups": budget.detailed_groups < max_groups and budget.detailed_groups,
    }


def _summarize_ingestion(report: dict[str, Any]) -> dict[str, Any]:
    """Omit the input files' directories, because the page is meant to be shared."""
    names = sorted(PurePath(file["source"]).name for file in report["files"] if file["read"])
    errors = [_strip_directories(**file) for file in report["damaged"][:MAX_LISTED_FILES]]
    listed_names = names if len(report["files"]) <= MAX_LISTED_FILES else []
    return {**report["totals"], "names": listed_names, "parse_errors": errors}


def _strip_directories(source: str, error: str) -> dict[str, str]:
    for directory in PurePath(source).parents[:-1]:
        error = error.replace(f"{directory}/", "")
    name = PurePath(source).name
    return {"name": name, "error": error.removeprefix(f"{name}: ")}


def _summarize_network(data: ReportData, period: str) -> dict[str, Any]:
    graph = data.store.read_json(paths.GRAPH_STATISTICS, period=period)
    communities = data.store.read_json(paths.COMMUNITY_STATISTICS, period=period)
    sizes = data.read_table(COMMUNITY_SUMMARY, period).groupby(["method", "size"]).size()
    methods = {row["method"]: {**row, "sizes": []} for row in communities["methods"]}
    for (method, size), count in sizes.items():
        methods[method]["sizes"].append([size, count])
    return {
        **{key: graph[key] for key in GRAPH_KEYS},
        "capped_papers": len(graph["capped_papers"]),
        "not_computed": data.read_uncomputed_methods(period),
        "methods": methods,
    }


def _summarize_groups(data: ReportData, period: str) -> pd.DataFrame:
    """Return the columns that a link to each community of the main method needs."""
    rows = filter_by_method(data.get_communities(period), paths.MAIN_METHOD).assign(period=period)
    rows = rows.set_index("community", drop=False).rename(columns={"community": "id"})
    return rows[["period", "method", "id", "name", "size", "colour"]]


def _summarize_events(
    data: ReportData, events: pd.DataFrame, pair: tuple[str, str], subset: CorpusSubset
) -> dict[str, Any]:
    main_events = select_main_events(events)
    main = pack_event_details(main_events, subset)
    for side, period in zip(("sources", "targets"), pair, strict=True):
        groups = _summarize_groups(data, period)
        main[side] = [groups.loc[ids].to_dict("records") for ids in main_events[side]]
    types = events["type"]
    return {
        "significant": types[events["significant"]].value_counts().sort_index().to_dict(),
        "others": types[~events["significant"]].value_counts().sort_index().to_dict(),
        "main": main,
    }
