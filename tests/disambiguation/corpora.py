"""Builders of small corpora for the tests of deduplication and disambiguation."""

import pyarrow as pa

from collegia.corpus.papers import merge_records
from collegia.disambiguation.authors import disambiguate_authors
from collegia.io.record_table import build_record_batch
from collegia.io.records import Record
from collegia.names.parsing import parse_name
from collegia.tables.records import FILES


def parse_author(text):
    """Parse `Name @ affiliation # ID`, where an ID of four groups of digits is an ORCID."""
    text, *ids = map(str.strip, text.split("#"))
    name, *affiliations = map(str.strip, text.split("@"))
    author = parse_name(name, affiliations=affiliations)
    for id_ in ids:
        setattr(author, "orcid" if id_.count("-") == 3 else "id", id_)
    return author


def make_record(author_list, title="", year=2020, source="a.csv", format="table", **fields):
    authors = [parse_author(text) for text in author_list.split(";") if text]
    return Record(authors=authors, title=title, year=year, source=source, format=format, **fields)


def build_corpus(records, exclude=(), files=None):
    sources = sorted({record.source for record in records})
    files = files or [{"source": source, "skipped": [], "error": ""} for source in sources]
    table = pa.Table.from_batches([build_record_batch(records)])
    return merge_records(table, pa.Table.from_pylist(files, FILES.schema), exclude)


def disambiguate_records(records, **options):
    corpus = build_corpus(records)
    mentions = corpus.mentions.sort_by([("paper_id", "ascending"), ("position", "ascending")])
    return disambiguate_authors(mentions, corpus.papers.sort_by("paper_id"), **options)


def number_records(papers):
    """Return records with the IDs p00, p01, ... for `papers`, which are records or author lists."""
    records = [make_record(paper) if isinstance(paper, str) else paper for paper in papers]
    for index, record in enumerate(records):
        record.id = f"p{index:02}"
    return records


def get_first_author_ids(papers, **options):
    """Return the ID of each paper's first author, or None if that author was removed."""
    records = number_records(papers)
    rows = disambiguate_records(records, **options).authorships.to_pylist()
    author_ids = {row["paper_id"]: row["author_id"] for row in rows if row["position"] == 0}
    return [author_ids.get(record.id) for record in records]
