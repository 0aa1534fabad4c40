"""The lines that end a run. They come from small JSON files, so that a rerun stays fast."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from collegia._utils.strings import clean_text
from collegia.config.schema import Config
from collegia.outputs.manifest import OUTDATED_DIRECTORY, Manifest
from collegia.pipeline.diagnostics import read_diagnostics
from collegia.pipeline.plan import STAGES
from collegia.report.event_text import format_evidence, format_headline
from collegia.tables import paths
from collegia.tables.store import ResultStore

MAX_LINES = 8


def format_summary(config: Config, stages: Sequence[str] = (), period: str | None = None) -> str:
    """Describe the results of `stages` (by default all), or of one `period`."""
    store, built_stages = ResultStore(), set(stages or STAGES)
    lines = [""]
    if "report" in built_stages and not period:
        lines += _describe_events(store)
    lines += _describe_corpus(store.read_json(paths.INGESTION_REPORT))
    if built_stages - {"corpus", "affinity"}:
        has_communities = bool(built_stages - {"corpus", "graphs", "affinity"})
        names = [period] if period else config["periods"]
        if not isinstance(names, list):
            names = [entry["name"] for entry in store.read_json(paths.PERIODS)["periods"]]
        descriptions = [_describe_period(store, name, has_communities) for name in names]
        lines += _truncate_lines(descriptions, "periods")
    warnings = [f"Note: {message}" for message in read_diagnostics("warning")]
    lines += _truncate_lines(warnings, "notes in logs/")
    if outdated := {path.split("/")[1] for path in Manifest().list_outdated()}:
        lines.append(
            f"Out of date, and moved to {OUTDATED_DIRECTORY}/ until a whole run rebuilds them: "
            f"{', '.join(sorted(outdated))}."
        )
    main_result = _get_main_result(store, max(built_stages, key=STAGES.index), period)
    return "\n".join([*lines, "", f"Open {main_result.resolve()}"])


def _get_main_result(store: ResultStore, stage: str, period: str | None) -> Path:
    period_directory = store.get_path(paths.EDGES, period=period or "all").parent
    if period:
        return period_directory
    if stage == "report":
        return store.get_path(paths.EXPLORER)
    is_per_period = stage in ("graphs", "communities")
    return period_directory.parent if is_per_period else store.directory / stage


def _describe_events(store: ResultStore) -> Iterator[str]:
    # The file is absent if Snakemake's own arguments selected other targets.
    if not store.get_path(paths.MAIN_EVENTS).exists():
        return
    summary = store.read_json(paths.MAIN_EVENTS)
    if not summary["pairs"]:
        return
    yield format_headline(summary)
    for event in summary["events"]:
        yield f"  {clean_text(event['description'])}."
        yield f"    {format_evidence(event)}"
    yield ""


def _describe_corpus(report: dict[str, Any]) -> Iterator[str]:
    totals = report["totals"]
    yield (
        f"Papers: {totals['papers']:,}, from {_format_count(totals['read'], 'record')} in "
        f"{_format_count(totals['files'], 'file')} ({totals['merged']:,} merged as duplicates, "
        f"{totals['left_out']:,} left out)."
    )
    reasons = [f"  Left out: {count:,} × {reason}" for reason, count in totals["reasons"].items()]
    errors = [
        f"  Not read in full: {file['source']}: {file['error']}" for file in report["damaged"]
    ]
    yield from _truncate_lines(reasons, "reasons in corpus/report.json")
    yield from _truncate_lines(errors, "files in corpus/report.json")


def _describe_period(store: ResultStore, period: str, has_communities: bool) -> str:
    graph = store.read_json(paths.GRAPH_STATISTICS, period=period)
    counts = [_format_count(graph[f"{noun}s"], noun) for noun in ("paper", "author", "link")]
    if has_communities:
        methods = store.read_json(paths.COMMUNITY_STATISTICS, period=period)["methods"]
        count = sum(row["communities"] for row in methods if row["method"] == paths.MAIN_METHOD)
        counts.append(_format_count(count, "community", "communities"))
    return f"{period}: {', '.join(counts)}."


def _truncate_lines(lines: list[str], item_name: str) -> list[str]:
    if len(lines) <= MAX_LINES + 1:
        return lines
    return [*lines[:MAX_LINES], f"  ... and {len(lines) - MAX_LINES:,} more {item_name}."]


def _format_count(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
