"""Fuzz tests: a mutated file yields valid records or a `UserError`, never another exception."""

from random import Random

import pytest

from collegia.errors import UserError
from collegia.io.format import ReadOptions
from collegia.io.formats.registry import FORMATS
from collegia.io.record_table import build_record_batch
from collegia.io.records import Record
from collegia.io.source import DiskDirectory, OverlayDirectory, Source
from tests.io.formats.samples import TABLE, TEXTS, to_objects, to_parquet, to_workbook

MUTATION_COUNT = 150
INSERTIONS = [
    *(character.encode() for character in "\"',;|\t\n\r{}()[]\\$@#%&=_-./:\0\ufeff²"),
    *(b" and ", b", Jr.", b" et al.", b"&#0;", b"&#xD800;", b"\xff", b"\nER\n", b"9" * 30, b", , "),
]
CONTENTS = {name: text.encode() for name, text in TEXTS.items()} | {
    "workbook": to_workbook(papers=TABLE),
    "parquet": to_parquet(to_objects(TABLE)),
}


def mutate_content(content, random):
    for _ in range(random.randint(1, 5)):
        start = random.randrange(len(content) + 1)
        end = (
            start + random.choice([0, 0, 1, 3, 20, 200]) if random.random() < 0.97 else len(content)
        )
        copy_start = random.randrange(len(content) + 1)
        replacement = random.choice(
            [b"", content[copy_start : copy_start + 30], *random.sample(INSERTIONS, 3)]
        )
        content = content[:start] + replacement + content[end:]
    return content


def read_entries(content):
    source = Source(OverlayDirectory(DiskDirectory("."), "input", content), "input")
    entries = []
    try:
        for format in FORMATS:
            if format.detect(source, ReadOptions()):
                for entry in format.read(source, ReadOptions()):
                    entries.append(entry)
                break
    except UserError as error:
        assert str(error).count(".") >= 2, "expected a cause and a remedy"
    return entries


@pytest.mark.parametrize("name", CONTENTS)
def test_mutated_file_yields_valid_records_or_a_user_error(name):
    random = Random(name)
    entries = [
        entry
        for _ in range(MUTATION_COUNT)
        for entry in read_entries(mutate_content(CONTENTS[name], random))
    ]
    records = [entry for entry in entries if isinstance(entry, Record)]
    assert build_record_batch(entries).num_rows == len(records)
    assert len(records) > MUTATION_COUNT / 2 or name not in TEXTS
    for record in records:
        assert record.year is None or 1500 <= record.year < 2100
        assert record.title == " ".join(record.title.split())
        assert all(author.family for author in record.authors)
