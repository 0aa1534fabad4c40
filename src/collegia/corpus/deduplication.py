"""Deterministic record linkage: finding the records that describe the same paper."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collegia.names.compatibility import compare_given_names
from collegia.names.normalization import normalize_words

type Row = dict[str, Any]

# The format whose IDs are assigned by the user.
TABLE_FORMAT = "table"
# The prefixes of database IDs, which identify a paper across files.
ACCESSION_PREFIX = re.compile(r"WOS:|2-s2\.0-|pmid:")
# Reference managers generate the other IDs of these formats, so one paper may have several.
GENERATED_ID_FORMATS = frozenset({"bibtex", "ris"})

# Title words that indicate an item's type instead of its subject.
GENERIC_WORDS = frozenset(
    """a about acknowledgement acknowledgment acknowledgments address an and announcement annual
    author authors board book books by chair chairs chief comment commentary comments conclusion
    corner correction corrigendum discussion editor editorial editorials editors erratum for
    foreword from general guest in introduction issue letter letters matter message news note notes
    obituary of on preface president program rejoinder remarks reply report response review reviews
    s section special the this title to untitled volume welcome""".split()  # noqa: SIM905
)
MIN_SPECIFIC_WORDS = 3
TEXT_KEY_LENGTH = 120
# The maximum comparisons per record and pass, so that a block of 100,000 editorials is linear.
WINDOW_SIZE = 60
BATCH_SIZE = 5000


@dataclass(frozen=True, slots=True)
class Features:
    """The normalized fields by which a record is compared."""

    index: int
    source: str
    format: str
    id: str
    database: str  # The ID's accession prefix, if it has one.
    doi: str
    year: int | None
    title_key: str
    title_words: frozenset[str]
    venue: str
    text_key: str  # The start of the abstract, or else of the full text.
    family_names: tuple[frozenset[str], ...]
    first_given_name: str  # Of the first author.
    has_generic_title: bool  # Different papers may share such a title, like "Editorial".


@dataclass(slots=True, eq=False)
class Cluster:
    """Records of one paper. They have at most one DOI, and at most one ID per source file."""

    records: list[Features]
    doi: str
    id_by_source: dict[str, str]

    @classmethod
    def from_record(cls, record: Features) -> Cluster:
        has_generated_id = record.format in GENERATED_ID_FORMATS and not record.database
        return cls([record], record.doi, {record.source: "" if has_generated_id else record.id})

    def can_merge(self, other: Cluster, *, allow_same_source: bool) -> bool:
        if self.doi and other.doi and self.doi != other.doi:
            return False
        ids = self.id_by_source
        return all(
            allow_same_source and (id_ == ids[source] or not id_ or not ids[source])
            for source, id_ in other.id_by_source.items()
            if source in ids
        )

    def merge_cluster(self, other: Cluster) -> None:
        self.records += other.records
        self.doi = self.doi or other.doi
        for source, id_ in other.id_by_source.items():
            self.id_by_source[source] = self.id_by_source.get(source) or id_


def find_duplicates(records: pa.Table) -> list[list[int]]:
    """Cluster the records that describe the same paper, independently of their order.

    Successive passes block the records by ID, DOI, title and the start of the abstract. Within a
    block, each record joins the nearest earlier cluster that satisfies the pass's match rule.

    Parameters
    ----------
    records
        The rows of `RECORDS`.

    Returns
    -------
    list of list of int
        The row indices of each cluster with two or more records.
    """
    candidates = _sort_by_content(list(_extract_candidates(records)))
    clusters = {record.index: Cluster.from_record(record) for record in candidates}
    _link_records(candidates, clusters, attrgetter("id"), _is_id_match)
    _link_records(candidates, clusters, attrgetter("doi"), _is_doi_match)
    # In one file, two editorials with the same editor and year and no abstract are two papers.
    _link_records(
        candidates,
        clusters,
        attrgetter("title_key"),
        _is_title_match,
        allow_same_source=lambda a, b: not a.has_generic_title or bool(a.text_key and b.text_key),
    )
    _link_records(candidates, clusters, attrgetter("text_key"), _is_text_match)
    keys = _build_unidentified_keys(candidates)
    _link_records(candidates, clusters, lambda record: keys.get(record.index), lambda a, b: True)
    duplicates = dict.fromkeys(cluster for cluster in clusters.values() if len(cluster.records) > 1)
    return [[record.index for record in cluster.records] for cluster in duplicates]


def _link_records(
    records: list[Features],
    clusters: dict[int, Cluster],
    get_blocking_key: Callable[[Features], object],
    is_match: Callable[[Features, Features], bool],
    allow_same_source: Callable[[Features, Features], bool] = lambda a, b: True,
) -> None:
    """Run one pass, and update `clusters`, which maps each record's index to its cluster."""
    blocks: dict[object, list[Features]] = defaultdict(list)
    for record in records:
        if not (key := get_blocking_key(record)):
            continue
        cluster, window = clusters[record.index], blocks[key][: -WINDOW_SIZE - 1 : -1]
        if any(clusters[other.index] is cluster for other in window):
            continue
        for other in window:
            target, allowed = clusters[other.index], allow_same_source(record, other)
            if target.can_merge(cluster, allow_same_source=allowed) and is_match(record, other):
                target.merge_cluster(cluster)
                clusters.update({member.index: target for member in cluster.records})
                break
        else:
            blocks[key].append(record)


def _sort_by_content(records: list[Features]) -> list[Features]:
    """Sort likely duplicates together, with the nth copies of a record in all files adjacent."""
    copy_counts: Counter[tuple[str, str]] = Counter()
    get_details = attrgetter("id", "doi", "venue", "text_key", "title_key", "first_given_name")

    def build_sort_key(record: Features) -> tuple[object, ...]:
        family_names = [min(words) for words in record.family_names]
        content = record.year or 0, family_names, *get_details(record)
        copy_key = record.source, repr(content)
        copy_counts[copy_key] += 1
        return content, copy_counts[copy_key], record.format, record.source

    return sorted(records, key=build_sort_key)


def _build_unidentified_keys(records: list[Features]) -> dict[int, object]:
    """Key records without title, ID or DOI. They match only if all such rows of two files do."""
    by_source = defaultdict(list)
    for record in records:
        if not (record.title_key or record.id or record.doi):
            by_source[record.source].append(record)
    file_classes: dict[object, int] = {}
    keys: dict[int, object] = {}
    for file_records in by_source.values():
        copy_counts: Counter[object] = Counter()
        contents = [(record.year, record.family_names, record.text_key) for record in file_records]
        multiset = frozenset(Counter(contents).items())
        file_class = file_classes.setdefault(multiset, len(file_classes))
        for record, content in zip(file_records, contents, strict=True):
            copy_counts[content] += 1
            keys[record.index] = file_class, content, copy_counts[content]
    return keys


# Feature extraction


def _extract_candidates(records: pa.Table) -> Iterator[Features]:
    """Yield the records that share a blocking key with another, or have no title, ID or DOI."""
    # Scopus appends a translation in brackets.
    titles = pc.replace_substring_regex(records["title"], r"^(.{20,}) \[[^\[\]]{20,}\]$", r"\1")
    abstracts, texts = (
        pc.utf8_slice_codeunits(records[name], 0, 2 * TEXT_KEY_LENGTH)
        for name in ("abstract", "text")
    )
    texts = _normalize_texts(pc.if_else(pc.equal(abstracts, ""), texts, abstracts))
    records = (
        records.drop_columns(["abstract", "text", "keywords"])
        .append_column("title_key", _normalize_texts(titles))
        .append_column("text_key", pc.utf8_slice_codeunits(texts, 0, TEXT_KEY_LENGTH))
    )
    keys = [records[name].to_pandas() for name in ("id", "doi", "title_key", "text_key")]
    is_unidentified = np.logical_and.reduce([key == "" for key in keys[:3]])
    is_repeated = np.logical_or.reduce([key.duplicated(keep=False) & (key != "") for key in keys])
    indices = np.flatnonzero(is_unidentified | is_repeated)
    for start in range(0, len(indices), BATCH_SIZE):
        batch = indices[start : start + BATCH_SIZE]
        rows = records.take(batch).to_pylist()
        yield from map(_extract_features, batch.tolist(), rows, strict=True)


def _normalize_texts(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    """Reduce each text to its lower-case letters and digits, without accents."""
    texts = pc.replace_substring(pc.utf8_lower(pc.utf8_normalize(texts, "NFKD")), " ", "")
    return pc.replace_substring_regex(texts, r"[^\pL\pN]+", "")


def _extract_features(index: int, record: Row) -> Features:
    database = ACCESSION_PREFIX.match(record["id"])
    title_words = frozenset(re.findall(r"\w+", record["title"].casefold()))
    given_names = normalize_words(record["authors"][0]["given"]) if record["authors"] else ()
    return Features(
        index=index,
        source=record["source"],
        format=record["format"],
        id=record["id"],
        database=database[0] if database else "",
        doi=record["doi"],
        year=record["year"],
        title_key=record["title_key"],
        title_words=title_words,
        venue=re.sub(r"\W", "", record["venue"].casefold()),
        text_key=record["text_key"],
        family_names=tuple(map(get_family_words, record["authors"])),
        first_given_name=given_names[0] if given_names else "",
        has_generic_title=len(title_words - GENERIC_WORDS) < MIN_SPECIFIC_WORDS,
    )


def get_family_words(author: Row) -> frozenset[str]:
    """Return the words that may be the family name: all of them if the name is `undivided`."""
    return _collect_family_words(author["family"], author["given"] if author["undivided"] else "")


@lru_cache(maxsize=2**17)
def _collect_family_words(family: str, ambiguous_part: str) -> frozenset[str]:
    words = normalize_words(family) + normalize_words(ambiguous_part)
    return frozenset(word for word in words if len(word) > 1) | {"".join(normalize_words(family))}


# Match rules, for two records with the same blocking key


def _is_id_match(a: Features, b: Features) -> bool:
    """An equal ID alone is insufficient: two tables may both number their papers from 1."""
    if a.database or (a.doi and a.doi == b.doi):
        return True
    if a.title_key and b.title_key:
        return (
            a.title_key == b.title_key
            and not _has_author_conflict(a, b)
            and (a.year == b.year if a.has_generic_title else _are_years_within(a, b, 1))
        )
    return a.year == b.year and _is_byline_match(a, b)


def _is_doi_match(a: Features, b: Features) -> bool:
    """The chapters of a book, or the abstracts of a meeting, may all have the volume's DOI."""
    if not a.title_key or not b.title_key or a.title_key == b.title_key:
        return True
    return _has_title_overlap(a, b) or not _has_author_conflict(a, b)


def _is_title_match(a: Features, b: Features) -> bool:
    if _has_author_conflict(a, b):
        return False
    has_same_text = bool(a.text_key) and a.text_key == b.text_key
    has_same_venue = bool(a.venue) and a.venue == b.venue
    if a.has_generic_title:
        if a.year != b.year or not _is_venue_match(a, b) or _has_given_name_conflict(a, b):
            return False
        if a.text_key and b.text_key:
            return has_same_text
        has_distinct_ids = _is_same_origin(a, b) and a.id and b.id and a.id != b.id
        return not has_distinct_ids and _is_byline_match(a, b)
    if a.database and a.database == b.database and a.id != b.id:
        # These are usually a conference abstract and its journal article.
        return a.year == b.year and has_same_venue and a.text_key == b.text_key
    # Some databases date a paper by its online publication, and others by its printed issue.
    may_be_online_first = not _is_same_origin(a, b) and (has_same_text or has_same_venue)
    return _are_years_within(a, b, 1 if may_be_online_first else 0)


def _is_text_match(a: Features, b: Features) -> bool:
    """The titles need only overlap, since databases transcribe symbols and formulas differently."""
    return (
        len(a.text_key) == TEXT_KEY_LENGTH
        and TABLE_FORMAT not in (a.format, b.format)
        and not _is_same_origin(a, b)
        and _has_title_overlap(a, b)
        and _are_years_within(a, b, 1)
        and bool(a.family_names and b.family_names)
        and not _has_author_conflict(a, b)
    )


def _is_same_origin(a: Features, b: Features) -> bool:
    return a.database == b.database and bool(a.database or a.format == b.format)


def _has_title_overlap(a: Features, b: Features) -> bool:
    return 2 * len(a.title_words & b.title_words) > min(len(a.title_words), len(b.title_words))


def _has_given_name_conflict(a: Features, b: Features) -> bool:
    short, long = sorted((a.first_given_name, b.first_given_name), key=len)
    if not short or a.family_names[:1] != b.family_names[:1]:
        return False
    # Two letters may be two initials, so only the first is compared.
    return not compare_given_names((short if len(short) > 2 else short[0],), (long,))


def _has_author_conflict(a: Features, b: Features) -> bool:
    """Return whether the shorter byline has authors, of whom at most half are in the longer."""
    shorter, longer = sorted((a.family_names, b.family_names), key=len)
    words = frozenset().union(*longer)
    shared_count = sum(not family.isdisjoint(words) for family in shorter)
    return bool(shorter) and 2 * shared_count <= len(shorter)


def _is_byline_match(a: Features, b: Features) -> bool:
    return len(a.family_names) == len(b.family_names) and not _has_author_conflict(a, b)


def _are_years_within(a: Features, b: Features, max_difference: int) -> bool:
    return a.year is None or b.year is None or abs(a.year - b.year) <= max_difference


def _is_venue_match(a: Features, b: Features) -> bool:
    """Return whether one venue may abbreviate the other: a subsequence with the same initial."""
    short, long = sorted((a.venue, b.venue), key=len)
    letters = iter(long)
    return long.startswith(short[:1]) and all(letter in letters for letter in short)
