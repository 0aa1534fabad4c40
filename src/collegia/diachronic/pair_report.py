"""The report on two consecutive periods, as in workflow/schemas/diachronic.schema.json."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress, pairwise
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collegia._utils.arrays import FloatArray, IntArray
from collegia.communities.cover import ScoredCover
from collegia.diachronic.comparison import Comparison
from collegia.diachronic.events import Event
from collegia.diachronic.evidence import TESTED_TYPES
from collegia.diachronic.matching import describe_kernels, describe_matches, mask_kernels
from collegia.diachronic.significance import REPORTED_TYPES, Significance
from collegia.diachronic.snapshots import Snapshot
from collegia.tables.communities import filter_by_method
from collegia.tables.diachronic import EVENTS, MATCHES

MAX_SALIENT_AUTHORS = 10
MAX_TOPICS = 3

Record = dict[str, Any]  # a JSON object


@dataclass(frozen=True)
class Labels:
    """Author names and topic labels, by ID."""

    names: dict[str, str]
    topics: dict[int, str]

    @classmethod
    def from_tables(cls, authors: pa.Table, topics: pa.Table) -> Self:
        return cls(_to_dict(authors, "author_id", "name"), _to_dict(topics, "topic", "label"))

    def describe_author(self, author_id: str) -> Record:
        return {"author_id": author_id, "name": self.names[author_id]}

    def describe_topic(self, topic: int) -> Record:
        return {"topic": topic, "label": self.topics[topic]}


def _to_dict(table: pa.Table, key: str, value: str) -> dict[Any, Any]:
    return dict(zip(table[key].to_pylist(), table[value].to_pylist(), strict=True))


def round_values(values: FloatArray) -> list[float | None]:
    """Round to three decimals, and replace NaN by None."""
    return [None if math.isnan(value) else value for value in values.round(3).tolist()]


def describe_communities(
    snapshot: Snapshot, summary: pa.Table, names: pa.Table, topics: pa.Table, labels: Labels
) -> dict[int, Record]:
    """Return each community's size, flags, name, salient authors and topics, by ID."""
    summary, names, topics = (
        filter_by_method(table, snapshot.method) for table in (summary, names, topics)
    )
    name_by_id, cover = _to_dict(names, "community", "name"), snapshot.cover
    order = np.argsort(-cover.ff, kind="stable")
    order = order[cover.salient[order]]
    authors: dict[int, list[Record]] = defaultdict(list)
    top_topics = defaultdict(list)
    author_ids = snapshot.get_author_ids(cover.authors[order])
    for community, author_id in zip(cover.community_ids[order].tolist(), author_ids, strict=True):
        if len(authors[community]) < MAX_SALIENT_AUTHORS:
            authors[community].append(labels.describe_author(author_id))
    topics = topics.filter(pc.field("rank") <= MAX_TOPICS).select(["community", "topic"])
    for row in topics.to_pylist():
        top_topics[row["community"]].append(labels.describe_topic(row["topic"]))
    return {
        row["community"]: {
            **row,
            "name": name_by_id[row["community"]],
            "salient_authors": authors[row["community"]],
            "topics": top_topics[row["community"]],
        }
        for row in summary.select(["community", "size", "lasting", "giant"]).to_pylist()
    }


def build_pair_report(
    comparison: Comparison,
    significance: Significance,
    sources: dict[int, Record],
    targets: dict[int, Record],
    labels: Labels,
) -> Record:
    """Return the report. `sources` and `targets` are results of `describe_communities`.

    Matches and events that involve a lasting community come first, by descending total size.
    """

    def get_sort_key(source_ids: list[int], target_ids: list[int]) -> tuple[bool, int]:
        involved = [sources[s] for s in source_ids] + [targets[t] for t in target_ids]
        return any(c["lasting"] for c in involved), sum(c["size"] for c in involved)

    matches = _list_matches(comparison, labels)
    matches.sort(key=lambda match: get_sort_key([match["source"]], [match["target"]]), reverse=True)
    events = [
        (get_sort_key(event["sources"], event["targets"]), event)
        for event in _list_events(comparison, significance)
    ]
    events.sort(key=lambda item: item[0], reverse=True)
    is_computed = not comparison.uncomputed_periods
    return {
        "source": comparison.source.period,
        "target": comparison.target.period,
        "method": comparison.source.method,
        "rule": comparison.matching.rule,
        "not_computed": comparison.uncomputed_periods,
        "summary": _summarize_comparison(comparison, significance) if is_computed else None,
        "matches": matches,
        "events": [event | {"lasting": lasting} for (lasting, _), event in events],
        "communities": {"source": list(sources.values()), "target": list(targets.values())},
    }


def build_match_table(report: Record) -> pa.Table:
    rows = [
        match | {"method": report["method"], "kernel": [a["author_id"] for a in match["kernel"]]}
        for match in report["matches"]
    ]
    return pa.Table.from_pylist(rows, MATCHES.schema)


def build_event_table(report: Record) -> pa.Table:
    rows = [event | {"method": report["method"]} for event in report["events"]]
    return pa.Table.from_pylist(rows, EVENTS.schema)


def _list_matches(comparison: Comparison, labels: Labels) -> list[Record]:
    """Return a record per match. Its shared authors and kernel are sorted by descending FF."""
    pairs, source, target = comparison.matches, comparison.source.cover, comparison.target.cover
    source_ff, target_ff = source.ff[pairs.source_entries], target.ff[pairs.target_entries]
    order = np.lexsort((pairs.source_entries, -(source_ff + target_ff)))
    author_ids = comparison.source.get_author_ids(source.authors[pairs.source_entries[order]])
    entries = pairs.entry_pairs, mask_kernels(pairs, source, target), source_ff, target_ff
    shared: list[list[str]] = [[] for _ in pairs.source_ids]
    kernels: list[list[Record]] = [[] for _ in pairs.source_ids]
    for author_id, pair, in_kernel, ff_source, ff_target in zip(
        author_ids, *(values[order].tolist() for values in entries), strict=True
    ):
        shared[pair].append(author_id)
        if in_kernel:
            scores = {"ff_source": ff_source, "ff_target": ff_target}
            kernels[pair].append(labels.describe_author(author_id) | scores)
    columns = {
        "source": pairs.source_ids.tolist(),
        "target": pairs.target_ids.tolist(),
        **{key: array.tolist() for key, array in describe_kernels(pairs, source, target).items()},
        "support": round_values(comparison.support.matches),
        **{key: array.tolist() for key, array in describe_matches(pairs, source, target).items()},
        "shared_author_ids": shared,
        "kernel": kernels,
    }
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _list_events(comparison: Comparison, significance: Significance) -> list[Record]:
    return [
        {
            **event._asdict(),
            "type": reported_type,
            "detected_type": event.type,
            "support": support,
            "q_value": None if event.type == "continue" else q_value,
            "significant": is_significant,
            "evidence": None if event.type == "continue" else evidence,
        }
        for event, reported_type, support, q_value, is_significant, evidence in zip(
            comparison.events,
            significance.reported_types,
            round_values(comparison.support.events),
            significance.q_values.tolist(),
            significance.is_significant.tolist(),
            _describe_evidence(comparison.events, significance),
            strict=True,
        )
    ]


def _describe_evidence(events: list[Event], significance: Significance) -> Iterator[Record]:
    evidence, pool = significance.evidence, significance.pool
    paper_ids = pool.paper_ids.take(evidence.papers.indices).tolist()
    in_source = pool.in_source[evidence.papers.indices].tolist()
    in_target = pool.in_target[evidence.papers.indices].tolist()
    suffix = "" if pool.is_exclusive.all() else ", outside the years that the periods share"
    for event, part_id, (start, end), (before, after), totals in zip(
        events,
        evidence.part_ids.tolist(),
        pairwise(evidence.papers.indptr.tolist()),
        evidence.counts.tolist(),
        evidence.totals.tolist(),
        strict=True,
    ):
        noun = "paper" if before == 1 else "papers"
        has_many_parts = max(len(event.sources), len(event.targets)) > 2
        scope = ", between one part and the others" if has_many_parts else ""
        yield {
            "summary": f"{before:,} joint {noun} before, {after:,} after{scope}{suffix}",
            "count_before": before,
            "count_after": after,
            "total_before": totals[0],
            "total_after": totals[1],
            "papers_before": list(compress(paper_ids[start:end], in_source[start:end])),
            "papers_after": list(compress(paper_ids[start:end], in_target[start:end])),
            "part": part_id or None,
        }


def _summarize_comparison(comparison: Comparison, significance: Significance) -> Record:
    """Return the event counts, and the kernel statistics of Dugué et al. (2015)."""
    pairs, source, target = comparison.matches, comparison.source.cover, comparison.target.cover
    in_kernel = mask_kernels(pairs, source, target)
    returning_count = int(np.count_nonzero(source.is_active & target.is_active))
    kernel_author_count = len(np.unique(source.authors[pairs.source_entries[in_kernel]]))
    event_counts = Counter(significance.reported_types)
    significant_types = significance.evidence.event_types[significance.is_significant]
    return {
        "replicates": comparison.support.replicate_count,
        "events": {event_type: event_counts[event_type] for event_type in REPORTED_TYPES},
        "fdr": significance.fdr,
        "permutations": significance.permutation_count,
        "significant": {t.name.lower(): int((significant_types == t).sum()) for t in TESTED_TYPES},
        "returning_authors": returning_count,
        "kernel_authors": kernel_author_count,
        "kernel_share": kernel_author_count / returning_count if returning_count else None,
        "source": _summarize_sizes(source, pairs.source_ids[pairs.entry_pairs[in_kernel]]),
        "target": _summarize_sizes(target, pairs.target_ids[pairs.entry_pairs[in_kernel]]),
    }


def _summarize_sizes(cover: ScoredCover, kernel_ids: IntArray) -> Record:
    sizes, kernel_sizes = cover.sizes[cover.sizes > 0], cover.sizes[np.unique(kernel_ids)]
    return {
        "communities": len(sizes),
        "mean_size": float(sizes.mean()) if len(sizes) else None,
        "kernel_communities": len(kernel_sizes),
        "mean_kernel_size": float(kernel_sizes.mean()) if len(kernel_sizes) else None,
        "sizes": [
            {"size": size, "communities": count, "with_kernel": int((kernel_sizes == size).sum())}
            for size, count in sorted(Counter(sizes.tolist()).items())
        ],
    }
