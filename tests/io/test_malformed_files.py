import gzip
import json
from random import Random

import pytest

from collegia.io import chunking
from collegia.io.record_table import build_record_batch
from tests.io.samples import (
    SAMPLES,
    WORKS,
    XML,
    build_mods_record,
    get_title_numbers,
    read_content,
    read_inputs,
)

ONE_MALFORMED_ENTRY = (("a damaged entry", 1),)


def build_collection(entries):
    return '<?xml version="1.0"?>\n<modsCollection>\n' + "".join(entries) + "</modsCollection>\n"


def build_work(number):
    return json.dumps({"arkIstex": "a", "title": str(number)})


@pytest.fixture(params=[2**21, 500], ids=["whole", "chunked"])
def chunk_size(request, monkeypatch):
    monkeypatch.setattr(chunking, "CHUNK_BYTES", request.param)


@pytest.mark.usefixtures("chunk_size")
class TestCollections:
    def test_only_the_malformed_entry_is_skipped(self, tmp_path):
        entries = [build_mods_record(number) for number in range(40)]
        entries[30] = entries[30].replace("</dateIssued>", "")
        records, status = read_content(build_collection(entries), tmp_path)
        assert get_title_numbers(records) == [*range(30), *range(31, 40)]
        assert status.skipped == ONE_MALFORMED_ENTRY
        assert status.error.startswith("Line 64: Invalid XML")

    def test_truncated_file_yields_its_complete_entries(self, tmp_path):
        records, status = read_content(
            build_collection(map(build_mods_record, range(40)))[:-50], tmp_path
        )
        assert (get_title_numbers(records), status.skipped) == (
            list(range(39)),
            ONE_MALFORMED_ENTRY,
        )
        assert status.error

    def test_concatenated_files(self, tmp_path):
        content = build_collection(map(build_mods_record, range(20))) + build_collection(
            map(build_mods_record, range(20, 40))
        )
        records, status = read_content(content, tmp_path)
        assert (get_title_numbers(records), status.error) == (list(range(40)), "")

    def test_malformed_json_line(self, tmp_path):
        lines = [build_work(number) for number in range(60)]
        lines[50] = lines[50][:-5]
        records, status = read_content("\n".join(lines), tmp_path)
        assert (get_title_numbers(records), status.skipped) == (
            [*range(50), *range(51, 60)],
            ONE_MALFORMED_ENTRY,
        )
        assert status.error.startswith("Line 51: Invalid JSON")


@pytest.mark.parametrize("opening", ["[", '{"total": 9, "hits": ['])
@pytest.mark.parametrize("ending", ["", ",", ', {"arkIs'])
def test_truncated_json_yields_its_complete_entries(opening, ending, tmp_path):
    records, status = read_content(
        opening + ", ".join(map(build_work, range(3))) + ending, tmp_path
    )
    assert get_title_numbers(records) == [0, 1, 2]
    assert "Invalid" in status.error


def test_truncated_paper_requires_complete_metadata(tmp_path):
    for end, expected_count in ("<contrib><string-name>", 0), ("</body>", 1):
        records, status = read_content(XML["jats"].partition(end)[0], tmp_path)
        assert len(records) == expected_count
        assert "Invalid" in status.error


def test_invalid_xml_escaping_is_tolerated(tmp_path):
    [record], status = read_content(
        build_mods_record("R&D\x0cin &Agr;&nosuch;&#11;<![CDATA[A&B]]>"), tmp_path
    )
    assert (record.title, status.error) == ("R&D in Α A&B", "")


@pytest.mark.parametrize("name", ["tei.xml", "crossref.json"])
def test_wrong_encoding_is_reported(name, tmp_path):
    content = SAMPLES[name].replace("\\u00fc", "ü").encode("latin-1")
    records, status = read_content(content, tmp_path)
    assert not records
    assert "UTF-8" in status.error


def test_malformed_file_does_not_affect_other_files(tmp_path):
    files = {"a": build_mods_record(1), "b": build_mods_record(2)[:30], "c": build_mods_record(3)}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    records, statuses = read_inputs(tmp_path)
    assert get_title_numbers(records) == [1, 3]
    assert [status.source for status in statuses if status.error] == [f"{tmp_path}/b"]


def mutate_bytes(content, random):
    content = bytearray(content)
    for _ in range(random.randint(1, 3)):
        start = random.randrange(len(content) + 1)
        end = start + random.choice([0, 1, 1, 8, 200, len(content)])
        copy_start = random.randrange(len(content) + 1)
        token = random.choice(b'< > & " { } [ ] , \0 \xff &#0; \\ud800 ]]> <!--'.split())
        content[start:end] = random.choice([b"", token, content[copy_start : copy_start + 60]])
    return bytes(content)


def assert_records_or_reason(records, status):
    build_record_batch(records).validate(full=True)
    assert records or status.error or status.skipped
    # This message indicates an exception that no format reader handled.
    assert "unexpected (" not in status.error


@pytest.mark.parametrize("name", SAMPLES)
def test_mutated_files(name, tmp_path):
    random = Random(name)
    uncompressed = SAMPLES[name].encode()
    for original in [uncompressed] * 120 + [gzip.compress(uncompressed, mtime=0)] * 5:
        assert_records_or_reason(*read_content(mutate_bytes(original, random), tmp_path))


def mutate_types(value, random):
    if random.random() < 0.15:
        return random.choice([None, 0, 1e99, True, "", "\ud800", [], {}, [value], [None], {"a": 1}])
    if isinstance(value, dict):
        return {key: mutate_types(item, random) for key, item in value.items()}
    if isinstance(value, list):
        return [mutate_types(item, random) for item in value]
    return value


@pytest.mark.parametrize("name", WORKS)
def test_json_with_unexpected_value_types(name, tmp_path):
    random = Random(name)
    works = [WORKS[name], *(mutate_types(WORKS[name], random) for _ in range(300))]
    assert_records_or_reason(*read_content(json.dumps(works), tmp_path))
