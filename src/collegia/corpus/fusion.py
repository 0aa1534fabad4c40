"""Record fusion: one paper from a cluster of duplicates, with an ID derived from its content."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count
from operator import itemgetter

import numpy as np
import pandas as pd
import pyarrow as pa

from collegia.corpus.deduplication import BATCH_SIZE, TABLE_FORMAT, Row, get_family_words
from collegia.names.normalization import normalize_words

HASH_LENGTH = 8


def fuse_records(records: list[Row]) -> Row:
    """Return the record of highest precedence, with the most complete value of each field."""
    first, *others = sorted(records, key=itemgetter("source"))
    if all(record | {"source": first["source"]} == first for record in others):
        return first
    records = sorted(records, key=_compute_precedence)
    year_counts = Counter(record["year"] for record in records if record["year"] is not None)
    texts = {
        field: max((record[field] for record in records), key=_score_text)
        for field in ("title", "abstract", "text", "doi", "venue")
    }
    return {
        **records[0],
        **texts,
        "id": next(filter(None, (record["id"] for record in records)), ""),
        # A tie goes to the later year, which is that of the printed issue.
        "year": max(year_counts, key=lambda year: (year_counts[year], year), default=None),
        "keywords": _deduplicate_keywords(word for row in records for word in row["keywords"]),
        "authors": _fuse_bylines([record["authors"] for record in records]),
    }


def _compute_precedence(record: Row) -> tuple[bool, bool, str, str]:
    is_export = record["format"] != TABLE_FORMAT
    return is_export, not record["id"], _hash_record(record), record["source"]


def _hash_record(record: Row) -> str:
    content = repr([value for field, value in record.items() if field != "source"])
    return hashlib.sha256(content.encode()).hexdigest()


def _score_text(text: str) -> tuple[bool, bool, int]:
    return bool(text), not text.isupper(), len(text)


def _deduplicate_keywords(keywords: Iterable[str]) -> list[str]:
    spellings: dict[str, str] = {}
    for keyword in keywords:
        spellings.setdefault(keyword.casefold(), keyword)
    return list(spellings.values())


def _fuse_bylines(bylines: list[list[Row]]) -> list[Row]:
    """Complete the authors of the longest byline from the other bylines."""
    base = max(bylines, key=len)
    fused = list(base)
    for byline in bylines:
        if byline is not base and byline != base:
            for index, author in _align_bylines(base, byline):
                fused[index] = _fuse_authors(fused[index], author)
    return fused


def _align_bylines(base: list[Row], other: list[Row]) -> Iterator[tuple[int, Row]]:
    """Yield each author of `other` who has an unambiguous index in `base`, with that index."""
    indices_by_word: dict[str, list[int]] = {}
    for index, author in enumerate(base):
        for word in get_family_words(author):
            indices_by_word.setdefault(word, []).append(index)
    for index, author in enumerate(other):
        candidates = {i for word in get_family_words(author) for i in indices_by_word.get(word, ())}
        if len(candidates) > 1:
            initial = author["given"][:1]
            candidates = {i for i in candidates if base[i]["given"][:1] == initial} or candidates
        if index in candidates or len(candidates) == 1:
            yield index if index in candidates else candidates.pop(), author


def _fuse_authors(base: Row, other: Row) -> Row:
    affiliations = base["affiliations"], other["affiliations"]
    return max(base, other, key=_score_name) | {
        "places_skipped": base["places_skipped"],
        "own_id": base["own_id"] or other["own_id"],
        "ids": sorted({*base["ids"], *other["ids"]}),
        "suffix": base["suffix"] or other["suffix"],
        "affiliations": max(affiliations, key=lambda texts: sum(map(len, texts))),
    }


def _score_name(author: Row) -> tuple[int, bool, bool, bool]:
    name = author["family"] + author["given"]
    letter_count = sum(map(str.isalpha, name))
    return letter_count, not author["undivided"], not name.isupper(), not name.isascii()


def assign_paper_ids(papers: pa.Table) -> pd.Series:
    """Return each paper's input ID, else its DOI, else an ID such as `smith2004-1f3a9c0e`.

    Different papers with the same ID become `ID~1`, `ID~2` and so on.
    """
    input_ids, dois = papers["id"].to_pandas(), papers["doi"].to_pandas()
    ids = input_ids.where(input_ids != "", dois).to_numpy(object)
    missing = np.flatnonzero(ids == "")
    rows = _iterate_rows(papers.select(["year", "title", "authors"]), missing)
    ids[missing] = list(map(_generate_id, rows))
    colliding = np.flatnonzero(pd.Series(ids).duplicated(keep=False))
    digests = map(_hash_record, _iterate_rows(papers, colliding))
    reserved_ids = set(ids)
    suffixes = {id_: count(1) for id_ in ids[colliding]}
    for _, index in sorted(zip(digests, colliding, strict=True)):
        candidates = (f"{ids[index]}~{suffix}" for suffix in suffixes[ids[index]])
        ids[index] = next(id_ for id_ in candidates if id_ not in reserved_ids)
    return pd.Series(ids, dtype="str")


def _iterate_rows(table: pa.Table, indices: np.ndarray) -> Iterator[Row]:
    for batch in table.take(indices).to_batches(BATCH_SIZE):
        yield from batch.to_pylist()


def _generate_id(paper: Row) -> str:
    family_names = ["".join(normalize_words(author["family"])) for author in paper["authors"]]
    content = repr((paper["title"].casefold(), family_names)).encode()
    label = f"{family_names[0][:20] if family_names else 'anonymous'}{paper['year'] or ''}"
    return f"{label}-{hashlib.sha256(content).hexdigest()[:HASH_LENGTH]}"
