"""Every real sample against formats/expected.tsv."""

import csv
import re

from collegia.io.format import ExcludedRecord, ReadOptions
from collegia.io.reader import InputReader
from collegia.io.records import Record

# The table counts a fourth author, whose given and family names are both empty.
CORRECTIONS = {"crossref-json/fatcat/crossref-works.single.json": {"authors": "3"}}
# Its root element is never closed, but the paper is still read.
MALFORMED_FILES = ["wiley/ADSIngestParser/wiley_jgra_12057.xml"]

MARKUP = re.compile(r"</?(?:\w+:)?(?:i|b|p|sub|sup|inf|italic|title)>|&(?:[a-z]{2,8}|#\d+);")
INVALID_NAME = re.compile(
    r"[\d@;|<>]|\b(?:anonymous|consortium|collaboration|university|et al)\b", re.I
)


def summarize_records(records):
    if not records:
        return {"records": "0"}
    first = records[0]
    return {
        "records": str(len(records)),
        "year": str(first.year),
        "authors": str(len(first.authors)),
        "family": first.authors[0].family if first.authors else "",
        "title": first.title[:40],
    }


def find_invalid_values(record):
    if not (record.title or record.authors or record.id):
        yield "empty"
    if record.year and not 1600 < record.year < 2030:
        yield record.year
    if record.doi and not re.fullmatch(r"10\.\d[\d.]+/[^\sA-Z]+", record.doi):
        yield record.doi
    for text in record.title, record.abstract, record.venue, *record.keywords:
        if MARKUP.search(text) or text != " ".join(text.split()):
            yield text
    for author in record.authors:
        name = f"{author.family} {author.given}"
        if not author.family or len(name) > 80 or INVALID_NAME.search(name):
            yield name
        yield from (text for text in author.affiliations if "@" in text or not text)


def test_all_files_match_expected_table_and_have_valid_values(real_data, formats_directory):
    with (real_data / "formats/expected.tsv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert len(rows) == 172
    differences, invalid_values, malformed_files = [], [], []
    for row in rows:
        path = row["path"]
        reader = InputReader([formats_directory / path], ReadOptions(), list)
        entries = [entry for batch in reader for entry in batch]
        unwrapped = [
            entry.record if isinstance(entry, ExcludedRecord) else entry for entry in entries
        ]
        records = [entry for entry in unwrapped if isinstance(entry, Record)]
        expected = row | CORRECTIONS.get(path, {})
        differences += [
            (path, key, expected[key], value)
            for key, value in summarize_records(records).items()
            if expected[key] not in ("", value)
        ]
        invalid_values += [
            (path, value) for record in records for value in find_invalid_values(record)
        ]
        malformed_files += [path for file in reader.files if file.error]
    assert differences == []
    assert not invalid_values, invalid_values
    assert malformed_files == MALFORMED_FILES
