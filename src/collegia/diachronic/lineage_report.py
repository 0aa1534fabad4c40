"""The report on all lineages, as in workflow/schemas/lineages.schema.json."""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import batched, pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import csr_array

from collegia._utils.arrays import BoolArray, IntArray, find_indices
from collegia._utils.sparse import build_incidence_matrix, count_row_entries
from collegia._utils.storage import FORMAT_VERSION, PathLike, write_atomically
from collegia.communities.labels import PaperPhrases, make_distinct_names
from collegia.diachronic.lineage_summary import Turnover, compute_topic_profiles, find_top_authors
from collegia.diachronic.lineages import Lineage, LineageGraph, Step
from collegia.diachronic.pair_report import Labels, Record
from collegia.tables.communities import filter_by_method
from collegia.tables.diachronic import LINEAGE_COMMUNITIES, rank_lineages

BATCH_SIZE = 500
RELATIONS = (
    "split_from",
    "offshoots",
    "merged_into",
    "absorbed",
    "regrouped_from",
    "regrouped_into",
)

_encode_json = json.JSONEncoder(
    ensure_ascii=False, allow_nan=False, check_circular=False, separators=(",", ":")
).encode


@dataclass(frozen=True)
class Corpus:
    """The data on papers and authors. Per-paper arrays are in the order of `phrases.papers`."""

    phrases: PaperPhrases
    mixtures: csr_array
    has_text: BoolArray
    labels: Labels
    short_names: pd.Series


def describe_lineages(
    graph: LineageGraph, summaries: Sequence[pa.Table], papers: Sequence[pa.Table], corpus: Corpus
) -> Iterator[Record]:
    """Yield a record per lineage, in the order of `rank_lineages`.

    `summaries` and `papers` are each period's tables of communities and of their papers.
    """
    rows, summary = _concatenate_periods(graph, summaries)
    row_lineages, id_count = graph.row_lineages, len(graph.lineages) + 1
    step_counts = np.bincount(row_lineages[rows], minlength=id_count)
    member_counts, lasting_counts, giant_counts = (
        np.bincount(row_lineages[rows], summary[column].to_numpy(), id_count)
        for column in ("size", "lasting", "giant")
    )
    rows, paper_table = _concatenate_periods(graph, papers)
    columns = find_indices(paper_table["paper_id"], pa.array(corpus.phrases.papers))
    paper_count = len(corpus.phrases.papers)
    incidence = build_incidence_matrix(rows, columns, (len(row_lineages), paper_count))
    lineage_papers = build_incidence_matrix(row_lineages[rows], columns, (id_count, paper_count))
    # A recurring byline is lasting only with a second paper, since periods may overlap.
    lasting = (lasting_counts > 0) | ((step_counts > 1) & (count_row_entries(lineage_papers) > 1))
    giant = giant_counts > 0
    ranked_ids = rank_lineages(lasting[1:], member_counts[1:]) + 1

    authors, spans = find_top_authors(graph, count_row_entries(incidence))
    author_ids = graph.snapshots[0].get_author_ids(authors)
    short_names = corpus.short_names.reindex(author_ids).tolist()
    phrases = corpus.phrases.find_distinctive_phrases(lineage_papers[ranked_ids])
    ranked_names = [short_names[spans[lineage_id]] for lineage_id in ranked_ids.tolist()]
    names = make_distinct_names(phrases, ranked_names, giant[ranked_ids].tolist())
    serializer = _LineageSerializer(graph, incidence, corpus)
    for lineage_id, name, lineage_phrases in zip(ranked_ids.tolist(), names, phrases, strict=True):
        yield {
            "method": graph.snapshots[0].method,
            "lineage": lineage_id,
            "name": name,
            "phrases": lineage_phrases,
            "authors": list(map(corpus.labels.describe_author, author_ids[spans[lineage_id]])),
            "lasting": lasting.item(lineage_id),
            "giant": giant.item(lineage_id),
            **serializer.describe_history(graph.lineages[lineage_id - 1]),
        }


def _concatenate_periods(
    graph: LineageGraph, tables: Sequence[pa.Table]
) -> tuple[IntArray, pa.Table]:
    """Return the method's part of all `tables`, preceded by its communities' rows in `graph`."""
    parts = [filter_by_method(table, graph.snapshots[0].method) for table in tables]
    offsets = np.repeat(graph.row_offsets, list(map(len, parts)))
    table = pa.concat_tables(parts)
    return offsets + table["community"].to_numpy(), table


class _LineageSerializer:
    def __init__(self, graph: LineageGraph, incidence: csr_array, corpus: Corpus) -> None:
        self.graph, self.labels, self.turnover = graph, corpus.labels, Turnover(graph)
        self.paper_counts = count_row_entries(incidence)
        self.profiles = compute_topic_profiles(graph, incidence, corpus.mixtures, corpus.has_text)

    def describe_history(self, lineage: Lineage) -> Record:
        steps, periods, snapshots = lineage.steps, self.graph.periods, self.graph.snapshots
        first, last = steps[0].period, steps[-1].period
        members = [self.turnover.get_members(step) for step in steps]
        dormancies = list(self._describe_dormancies(steps))
        destinations = []
        if lineage.end not in ("ongoing", "unknown"):
            destinations = self.turnover.group_by_destination(members[-1], last + 1)
        return {
            "peak_size": max(map(len, members)),
            "total_authors": len(set().union(*members)),
            "first_period": periods[first],
            "start_unknown": first > 0 and not snapshots[first - 1].computed,
            "last_period": periods[last],
            "silent_periods": [period for gap in dormancies for period in gap["periods"]],
            "dormancies": dormancies,
            **{
                key: [
                    {"lineage": other, "period": periods[i]} for other, i in getattr(lineage, key)
                ]
                for key in RELATIONS
            },
            "origin": lineage.origin,
            "end": lineage.end,
            "afterwards": destinations,
            "steps": list(map(self._describe_step, [None, *steps], steps, strict=False)),
        }

    def _describe_dormancies(self, steps: Sequence[Step]) -> Iterator[Record]:
        """Yield a record for each gap between `steps` that has a computed period."""
        for previous, step in pairwise(steps):
            gap = range(previous.period + 1, step.period)
            if indices := [index for index in gap if self.graph.snapshots[index].computed]:
                members = self.turnover.get_members(previous)
                yield {
                    "periods": [self.graph.periods[index] for index in indices],
                    "resumed": self.graph.periods[step.period],
                    "members": self.turnover.group_by_destination(members, indices[0]),
                }

    def _describe_step(self, previous: Step | None, step: Step) -> Record:
        row = self.graph.row_offsets[step.period] + step.community
        return {
            "period": self.graph.periods[step.period],
            "community": step.community,
            "papers": self.paper_counts.item(row),
            "support": None if math.isnan(step.support) else round(step.support, 3),
            **self.turnover.compare_steps(previous, step),
            "topics": [
                {**self.labels.describe_topic(topic), "share": share}
                for topic, share in self.profiles.top_topics[row]
            ],
            "drift": self.profiles.drift[row],
            "text_coverage": self.profiles.text_coverage[row],
        }


def write_lineages(header: Record, lineages: Iterable[Record], path: PathLike) -> pa.Table:
    """Write `header` and `lineages` as JSON, and return the table of the lineages' steps.

    The lineages are streamed, one per line, since together they can take gigabytes.
    """
    tables, separator = [LINEAGE_COMMUNITIES.schema.empty_table()], "\n"
    with write_atomically(path) as temporary, temporary.open("w", encoding="utf-8") as file:
        skeleton = {"schema_version": FORMAT_VERSION, **header, "lineages": []}
        file.write(_encode_json(skeleton).removesuffix("]}"))
        for batch in batched(lineages, BATCH_SIZE, strict=False):
            file.write(separator + ",\n".join(map(_encode_json, batch)))
            separator = ",\n"
            rows = [_flatten_step(lineage, step) for lineage in batch for step in lineage["steps"]]
            tables.append(pa.Table.from_pylist(rows, LINEAGE_COMMUNITIES.schema))
        file.write("\n]}\n")
    return pa.concat_tables(tables)


def _flatten_step(lineage: Record, step: Record) -> Record:
    return step | {
        "method": lineage["method"],
        "lineage": lineage["lineage"],
        "lineage_name": lineage["name"],
        "joined": len(step["joined"]),
        "left": sum(len(group["authors"]) for group in step["left"]),
        "topics": [topic["topic"] for topic in step["topics"]],
        "topic_shares": [topic["share"] for topic in step["topics"]],
    }
