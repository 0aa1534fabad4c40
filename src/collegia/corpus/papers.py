"""Merging records into papers and author mentions, with the status of every record."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from collegia.corpus.deduplication import BATCH_SIZE, TABLE_FORMAT, Row, find_duplicates
from collegia.corpus.fusion import assign_paper_ids, fuse_records
from collegia.errors import UserError
from collegia.io.fields import clean_doi

logger = logging.getLogger(__name__)

# The statuses of a record. The last two are stored in the report, as reasons for `left_out`.
KEPT, MERGED, EXCLUDED, EMPTY = "kept", "merged", "named in `exclude`", "empty record"
COUNT_KEYS = ("read", "kept", "merged", "left_out")
MAX_LISTED_FILES = 5


@dataclass(frozen=True)
class Corpus:
    papers: pa.Table
    mentions: pa.Table
    report: Row


def merge_records(records: pa.Table, files: pa.Table, exclude: Sequence[str] = ()) -> Corpus:
    """Merge duplicate records into papers, and remove empty records and excluded papers.

    Parameters
    ----------
    records, files
        The rows of `RECORDS` and `FILES`.
    exclude
        Papers to remove, each by its paper ID, or by the ID or DOI of any of its records.

    Returns
    -------
    Corpus
        The rows of `PAPERS` and `MENTIONS`, and the ingestion report. For each file and in total,
        the report satisfies read = kept + merged + left_out.

    Raises
    ------
    UserError
        If no paper remains.
    """
    records = _split_author_ids(records)
    is_empty = _mark_empty_records(records)
    papers, paper_indices, kept_indices = _merge_duplicates(records, is_empty)
    paper_ids = assign_paper_ids(papers)
    is_excluded = _mark_excluded_papers(exclude, paper_ids, records, paper_indices)

    statuses = np.full(len(records), MERGED, object)
    statuses[kept_indices] = KEPT
    statuses[np.isin(paper_indices, np.flatnonzero(is_excluded))] = EXCLUDED
    statuses[is_empty] = EMPTY
    papers = papers.append_column("paper_id", pa.array(paper_ids))
    if is_excluded.any():
        papers = papers.filter(~is_excluded)
    report = _build_report(files, records["source"], statuses, papers)
    if not len(papers):
        raise UserError(_format_empty_corpus_error(report))
    return Corpus(papers, _tabulate_mentions(papers), report)


def _split_author_ids(records: pa.Table) -> pa.Table:
    """Replace each author's `id` and `orcid` by `own_id` (the user's) and `ids` (databases')."""
    bylines = records["authors"].combine_chunks()
    authors = bylines.flatten()
    fields = dict(zip(authors.type.names, authors.flatten(), strict=True))
    ids, orcids = fields.pop("id"), fields.pop("orcid")
    is_table = pc.equal(records["format"], TABLE_FORMAT).combine_chunks()
    is_user_id = is_table.take(bylines.value_parent_indices())
    fields["own_id"] = pc.if_else(is_user_id, ids, "")
    orcids = pc.if_else(pc.equal(orcids, ""), "", pc.binary_join_element_wise("orcid:", orcids, ""))
    fields["ids"] = _list_nonempty_values(pc.if_else(is_user_id, "", ids), orcids)
    offsets = pc.subtract(bylines.offsets, bylines.offsets[0])
    bylines = pa.ListArray.from_arrays(offsets, pa.StructArray.from_arrays(fields.values(), fields))
    return records.drop_columns("authors").append_column("authors", bylines)


def _list_nonempty_values(*columns: pa.Array) -> pa.Array:
    """Return for each row a list of its non-empty values in `columns`."""
    is_nonempty = np.column_stack([pc.not_equal(column, "") for column in columns])
    row_indices, column_indices = np.nonzero(is_nonempty)
    values = pa.concat_arrays(columns).take(column_indices * len(is_nonempty) + row_indices)
    offsets = np.concatenate([[0], is_nonempty.sum(axis=1).cumsum()]).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, values)


def _mark_empty_records(records: pa.Table) -> np.ndarray:
    masks = [pc.equal(records[name], "") for name in ("id", "doi", "title", "abstract", "text")]
    masks += [pc.equal(pc.list_value_length(records["authors"]), 0), pc.is_null(records["year"])]
    return np.logical_and.reduce([mask.to_numpy() for mask in masks])


def _merge_duplicates(
    records: pa.Table, is_empty: np.ndarray
) -> tuple[pa.Table, np.ndarray, np.ndarray]:
    """Return the papers, each record's paper index (or -1), and the indices of `KEPT` records."""
    clusters = [cluster for cluster in find_duplicates(records) if not is_empty[cluster[0]]]
    is_unique = ~is_empty
    is_unique[[index for cluster in clusters for index in cluster]] = False
    paper_indices = np.where(is_unique, is_unique.cumsum() - 1, -1)
    for paper_index, cluster in enumerate(clusters, start=is_unique.sum()):
        paper_indices[cluster] = paper_index
    tables = [records if is_unique.all() else records.filter(is_unique)]
    kept_indices = np.flatnonzero(is_unique).tolist()
    for start in range(0, len(clusters), BATCH_SIZE):
        batch = clusters[start : start + BATCH_SIZE]
        rows = iter(records.take([index for cluster in batch for index in cluster]).to_pylist())
        papers = []
        for cluster in batch:
            duplicates = [next(rows) for _ in cluster]
            papers.append(fuse_records(duplicates))
            sources = [record["source"] for record in duplicates]
            kept_indices.append(cluster[sources.index(papers[-1]["source"])])
        tables.append(pa.Table.from_pylist(papers, records.schema))
    return pa.concat_tables(tables), paper_indices, np.array(kept_indices, int)


def _mark_excluded_papers(
    exclude: Sequence[str], paper_ids: pd.Series, records: pa.Table, paper_indices: np.ndarray
) -> np.ndarray:
    is_excluded = np.array(paper_ids.isin(exclude))
    matched_entries = set(paper_ids[is_excluded])
    for field in ("id", "doi"):
        entries = {clean_doi(entry) if field == "doi" else entry: entry for entry in exclude}
        entries.pop("", None)
        values = records[field].to_pandas()
        is_match = values.isin(entries).to_numpy()
        is_excluded[paper_indices[is_match]] = True
        matched_entries.update(entries[value] for value in values[is_match])
    if unmatched_entries := sorted(set(exclude) - matched_entries):
        logger.warning(
            "`exclude`: no paper has the ID or DOI %s. The IDs are in corpus/papers.parquet.",
            ", ".join(map(repr, unmatched_entries)),
        )
    return is_excluded


def _tabulate_mentions(papers: pa.Table) -> pa.Table:
    bylines = papers["authors"].combine_chunks()
    paper_indices = bylines.value_parent_indices().to_numpy()
    authors = pa.Table.from_struct_array(bylines.flatten())
    byline_indices = np.arange(len(paper_indices)) - np.searchsorted(paper_indices, paper_indices)
    positions = pa.array(byline_indices + authors["places_skipped"].to_numpy())
    paper_ids = papers["paper_id"].take(paper_indices)
    return authors.append_column("paper_id", paper_ids).append_column("position", positions)


def _build_report(
    files: pa.Table, sources: pa.ChunkedArray, statuses: np.ndarray, papers: pa.Table
) -> Row:
    """Return the ingestion report. `sources` and `statuses` have one value per record."""
    status_counts: dict[str, Counter[str]] = defaultdict(Counter)
    for (source, status), count in Counter(zip(sources.to_pylist(), statuses, strict=True)).items():
        status_counts[source][status] = count
    entries = [
        _summarize_file(file, status_counts.pop(file["source"], Counter()))
        for file in files.sort_by("source").to_pylist()
    ]
    reasons: Counter[str] = Counter()
    for entry in entries:
        reasons.update(entry["reasons"])
    errors = [{"source": row["source"], "error": row["error"]} for row in entries if row["error"]]
    author_counts = pc.list_value_length(papers["authors"]).to_numpy()
    totals = {
        "files": len(entries),
        "damaged_files": len(errors),
        **{key: sum(entry[key] for entry in entries) for key in COUNT_KEYS},
        "reasons": dict(sorted(reasons.items())),
        "papers": len(papers),
        "papers_without_authors": int((author_counts == 0).sum()),
        "papers_without_year": papers["year"].null_count,
    }
    return {"totals": totals, "damaged": errors, "files": entries}


def _summarize_file(file: Row, status_counts: Counter[str]) -> Row:
    kept_count, merged_count = status_counts.pop(KEPT, 0), status_counts.pop(MERGED, 0)
    skipped_counts = Counter({entry["reason"]: entry["count"] for entry in file["skipped"]})
    reasons = status_counts + skipped_counts
    return {
        "source": file["source"],
        "format": file["format"],
        "read": kept_count + merged_count + reasons.total(),
        "kept": kept_count,
        "merged": merged_count,
        "left_out": reasons.total(),
        "reasons": dict(sorted(reasons.items())),
        # A reason with a count of 0 explains why a whole file, such as a manifest, was skipped.
        "passed_over": next((reason for reason, count in skipped_counts.items() if not count), ""),
        "error": file["error"],
    }


def _format_empty_corpus_error(report: Row) -> str:
    totals = report["totals"]
    lines = [f"No usable record in the input ({totals['files']:,} files)."]
    lines += [f"{file['source']}: {file['error']}" for file in report["damaged"][:MAX_LISTED_FILES]]
    lines += [f"{count:,} left out: {reason}" for reason, count in totals["reasons"].items()]
    return "\n  ".join(lines) + "\nCheck the inputs; `collegia read FILE` prints a file's records."
