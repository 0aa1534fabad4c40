import json

import pytest

from collegia.errors import UserError
from collegia.io import chunking
from collegia.io.format import ReadOptions
from collegia.io.reader import read_record_table, store_inputs
from collegia.io.source import Source
from collegia.tables.records import FILES, RECORDS
from tests.io import samples
from tests.io.formats.samples import get_family_names
from tests.io.samples import SAMPLES, build_mods_record, get_title_numbers, read_inputs
from tests.io.test_archives import ARCHIVES
from tests.runs import run_collegia


def write_files(directory, files):
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content.encode() if isinstance(content, str) else content)


def test_directories_globs_and_duplicate_inputs(tmp_path):
    names = ["a/1.xml", "a/b [2]/2.xml", "c/3.txt", ".hidden/4.xml", "__MACOSX/5.xml"]
    write_files(tmp_path, {name: build_mods_record(number) for number, name in enumerate(names, 1)})
    (tmp_path / "a/loop").symlink_to(tmp_path / "a")
    assert get_title_numbers(read_inputs(tmp_path)[0]) == [1, 2, 3]
    assert get_title_numbers(read_inputs(tmp_path / "a/b [2]/*.xml")[0]) == [2]
    records, _ = read_inputs(tmp_path / "c", tmp_path / "a/*.xml", tmp_path)
    assert get_title_numbers(records) == [3, 1, 2]
    for pattern in "a/**/*.xml", "a/**", "**/*.xml", "a**":
        assert get_title_numbers(read_inputs(tmp_path / pattern)[0]) == [1, 2]


def test_export_in_results_directory_is_read(tmp_path):
    files = {"1": build_mods_record(1), "results/2": build_mods_record(2), ".snakemake/log": ""}
    write_files(tmp_path, files)
    assert get_title_numbers(read_inputs(tmp_path)[0]) == [1, 2]


@pytest.mark.parametrize(("name", "cause"), [("a", "does not exist"), ("*.a", "matches no files")])
def test_input_without_files_is_an_error(name, cause, tmp_path):
    with pytest.raises(UserError, match=cause):
        read_inputs(tmp_path / name)


def test_tables_do_not_depend_on_core_count(tmp_path, monkeypatch):
    monkeypatch.setattr(chunking, "CHUNK_BYTES", 500)
    monkeypatch.setattr("collegia.io.reader.MIN_PARALLEL_BYTES", 0)
    inputs = tmp_path / "inputs"
    collection = f"<modsCollection>{''.join(map(build_mods_record, range(100)))}</modsCollection>"
    write_files(inputs, {"collection": collection, "unknown": "Notes"} | ARCHIVES | SAMPLES)
    records_path, files_path = tmp_path / "records", tmp_path / "files"
    stored = []
    for cores in 1, 3:
        store_inputs([inputs], ReadOptions(), records_path, files_path, cores)
        stored.append((RECORDS.read_arrow(records_path), FILES.read_arrow(files_path)))
    assert stored[0] == stored[1]
    records, files = stored[0]
    assert read_record_table([inputs]) == records
    expected = 100 + 5 * len(ARCHIVES) + len(SAMPLES)
    assert len(records) == sum(files["records"].to_pylist()) == expected


def test_no_usable_record_is_an_error_and_writes_nothing(tmp_path):
    files = {"truncated": build_mods_record(1)[:30], "empty": "", "page": "<html></html>"}
    write_files(tmp_path / "in", files)
    with pytest.raises(UserError, match=r"(?s)no usable record.*truncated: Line 1.*page.*empty"):
        store_inputs([tmp_path / "in"], ReadOptions(), tmp_path / "records", tmp_path / "files")
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


def test_read_record_table_warns_of_skipped_files(tmp_path, caplog):
    write_files(tmp_path, {"paper": build_mods_record(1), "notes": "Notes"})
    table = read_record_table([tmp_path])
    assert (table.schema, table["title"].to_pylist()) == (RECORDS.schema, ["1"])
    assert caplog.messages == [f"Not in a known format, skipped: {tmp_path}/notes."]
    with pytest.raises(UserError, match="no usable record"):
        read_record_table([tmp_path / "notes"])


NIPS_TEXTS = {"nips00/0001.txt": b"Caf\xe9", "nips00/0012.txt": "Two", "nips00/0020.txt": "Three"}
NIPS_TABLE = "nips00/0001.txt,1987,A,Ray_J;Ball_A\nnips00/0012.txt,1987,B,Ray_J\n"


@pytest.mark.parametrize(
    "index_files",
    [
        {"papers.csv": f"file,year,title,authors\n{NIPS_TABLE}"},
        {"papers.csv": "File\tYear\tTitle\tAuthors\r\n" + NIPS_TABLE.replace(",", "\t")},
        {"idx/a00.txt": "Ray, J, 1, 12\n\nBall, A, 1\n"},
        {"idx/a00.txt": "Other, O, 1", "papers.csv": f"file,year,title,authors\n{NIPS_TABLE}"},
    ],
)
def test_nips_directory(index_files, tmp_path):
    write_files(tmp_path, NIPS_TEXTS | index_files)
    records, files = read_inputs(tmp_path)
    actual = [(record.id, record.year, record.text, get_family_names(record)) for record in records]
    assert actual == [
        ("nips00/0001", 1987, "Café", ["Ray", "Ball"]),
        ("nips00/0012", 1987, "Two", ["Ray"]),
    ]
    unlisted = [file.source for file in files if "neither" in str(file.skipped)]
    assert unlisted == [f"{tmp_path}/nips00/0020.txt"]


def test_real_nips_directory(nips_directory):
    records, files = read_inputs(nips_directory)
    assert len(records) == 1740
    assert all(record.text and record.authors and record.year for record in records)
    assert not any(file.error for file in files)


def test_collegia_read(tmp_path):
    write_files(tmp_path, {"a": SAMPLES["openalex.json"], "b": "<mods>", "c": "<mods/>"})
    process = run_collegia("read", ".", cwd=tmp_path)
    full_record, empty = map(json.loads, process.stdout.splitlines())
    affiliations = [samples.AFFILIATION]
    assert full_record == {
        "id": "W1",
        "year": 2003,
        "title": samples.TITLE,
        "abstract": samples.ABSTRACT,
        "keywords": [],
        "doi": samples.DOI,
        "venue": "",
        "source": "a",
        "authors": [
            {"family": "Müller", "given": "Ann", "id": "openalex:A1", "affiliations": affiliations},
            {"family": "van Dam", "given": "Bo", "id": "", "affiliations": []},
        ],
    }
    assert empty["year"] is None
    assert process.stderr.startswith("b: Line 1: Invalid XML")


def test_collegia_read_takes_a_column_mapping(tmp_path):
    write_files(tmp_path, {"t": '{"Who": "Ray, Jo", "Appeared in": 2003}'})
    assert "no usable record" in run_collegia("read", tmp_path, status=2).stderr
    process = run_collegia("read", tmp_path, "--set", "columns={authors: Who, year: Appeared in}")
    assert json.loads(process.stdout)["year"] == 2003


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_common_encodings_are_decoded(encoding, tmp_path):
    text = "year,authors,title\r\n2003,José Muñoz; Ann Müller,The tides of Montréal\r\n"
    (tmp_path / "table").write_bytes(text.encode(encoding))
    assert Source.from_path(tmp_path / "table").read_text() == text
