"""Every format above each size at which reading takes another code path, on one core and on two."""

import bz2
import gzip
import json
import lzma
import os
import random
from pathlib import Path
from zipfile import ZIP_STORED

import pyarrow.parquet as pq

from collegia.io import chunking, reader, record_table
from collegia.io.format import ReadOptions
from collegia.io.formats.registry import FORMATS
from collegia.tables.records import RECORDS
from tests.io import samples
from tests.io.formats import samples as exports
from tests.io.test_archives import build_tar, build_zip
from tests.io.test_reader import write_files
from tests.runs import run_collegia

# Above the size at which a file is split into chunks.
LARGE_BYTES = 2 * chunking.CHUNK_BYTES + 100_000
# Long records keep the files quick to read. This many exceed LARGE_BYTES.
RECORD_COUNT = 180
ABSTRACT = "We watch" + " many waves" * 2200
# Incompressible, so that an archive stays above the size at which one task reads all of it.
NOISE = random.Random(0).randbytes(chunking.CHUNK_BYTES + 100_000)


def pad_abstract(text):
    return text.replace("We watch", ABSTRACT)


def build_large_table(rows):
    """Keep the rows above the two papers of a sample table, and repeat the first paper."""
    return [*rows[:-2], *[[pad_abstract(str(cell)) for cell in rows[-2]]] * RECORD_COUNT]


def build_collection(root, entry):
    return f"<{root}>\n{f'{entry}\n' * RECORD_COUNT}</{root}>"


def build_large_files():
    """Return each file's content and its expected number of records, by file name."""
    files = {}
    for name, text in exports.TAGGED.items():
        files[name] = (pad_abstract(text) + "\n") * RECORD_COUNT, 2 * RECORD_COUNT
    for tag in "PMC ", "OWN ":
        files[f"medline-{tag.strip()}"] = (
            f"{tag}- 1\nTI  - Waves\nDP  - 2003\nAB  - {ABSTRACT}\n\n" * RECORD_COUNT,
            RECORD_COUNT,
        )
    files["ris-utf16"] = files["ris"][0].encode("utf-16"), 2 * RECORD_COUNT
    for name, rows in exports.TABULAR.items():
        files[name] = exports.to_csv(build_large_table(rows)), RECORD_COUNT
    for name, work in samples.WORKS.items():
        line = json.dumps(work | {"padding": ABSTRACT}) + "\n"
        files[f"{name}.jsonl"] = line * RECORD_COUNT, RECORD_COUNT
    comment = f"<!--{ABSTRACT}-->"
    for name, text in samples.XML.items():
        files[f"{name}.xml"] = text + comment * RECORD_COUNT, 1
    citation = "<MedlineCitation><PMID>1</PMID><Article><ArticleTitle>A</ArticleTitle></Article>"
    article = "<article><front><article-meta><title-group><article-title>A</article-title>"
    article += "</title-group></article-meta></front></article>"
    for root, entry in {
        "modsCollection": samples.build_mods_record(1),
        "PubmedArticleSet": f"<PubmedArticle>{citation}</MedlineCitation></PubmedArticle>",
        "MedlineCitationSet": f"{citation}</MedlineCitation>",
        "dblp": '<article key="a"><author>Jo Ray</author><title>A</title></article>',
        "pmc-articleset": article,
        "articles": article,
    }.items():
        files[root] = build_collection(root, comment + entry), RECORD_COUNT
    return files


def read_on_one_and_two_cores(path):
    """Check that the results are equal and free of errors, and return the records and statuses."""
    records, statuses = samples.read_inputs(path, cores=1)
    assert [status for status in statuses if status.error] == []
    assert samples.read_inputs(path, cores=2) == (records, statuses)
    return records, statuses


def collect_reader_pids(path):
    return set(reader.InputReader([path], ReadOptions(), lambda _: os.getpid(), cores=2))


def test_every_format_above_the_chunking_size(tmp_path):
    files = build_large_files()
    assert [name for name, (content, _) in files.items() if len(content) < LARGE_BYTES] == []
    write_files(tmp_path, {name: content for name, (content, _) in files.items()})
    _, statuses = read_on_one_and_two_cores(tmp_path)
    assert {Path(status.source).name: status.records for status in statuses} == {
        name: count for name, (_, count) in files.items()
    }
    # XML and JSON report their dialects, NIPS has its own test, and records are never chunked.
    untested = {format.name for format in FORMATS} - {status.format for status in statuses}
    assert untested == {"xml", "json", "nips", "records"}


def test_large_and_small_archives_of_a_chunked_file(tmp_path):
    ris = (pad_abstract(exports.TAGGED["ris"]) * RECORD_COUNT).encode()
    members = {"a.ris": ris, "noise.xsd": NOISE}
    archives = {
        "large.zip": build_zip(members, ZIP_STORED),
        "large.tar.gz": gzip.compress(build_tar(members), 1),
        "nested.tar": build_tar({"inner.zip": build_zip(members, ZIP_STORED)}),
        "large.gz": gzip.compress(ris, 0),
        "small.gz": gzip.compress(ris, 1),
        "small.xz": lzma.compress(ris, preset=0),
        "small.bz2": bz2.compress(ris[: len(ris) // RECORD_COUNT]) * RECORD_COUNT,
    }
    write_files(tmp_path, archives)
    records, _ = read_on_one_and_two_cores(tmp_path)
    assert len(records) == len(archives) * 2 * RECORD_COUNT


def test_more_rows_than_a_batch_and_more_files_than_tasks(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "MIN_PARALLEL_BYTES", 0)
    monkeypatch.setattr(reader, "MAX_DOCUMENTS_PER_TASK", 2)
    row_count = 2_100
    assert row_count > reader.MAX_EVENTS_PER_BATCH
    file_count = 3 * reader.TARGET_TASK_COUNT
    rows = [["year", "authors", "title"], *([2003, "Ray, Jo", str(n)] for n in range(row_count))]
    tables = {
        "csv": exports.to_csv(rows),
        "jsonl": exports.to_json_lines(exports.to_objects(rows)),
        "parquet": exports.to_parquet(exports.to_objects(rows)),
        "xlsx": exports.to_workbook(papers=rows),
    }
    write_files(
        tmp_path, tables | {f"z{n:03}": samples.build_mods_record(n) for n in range(file_count)}
    )
    records, _ = read_on_one_and_two_cores(tmp_path)
    assert samples.get_title_numbers(records) == [*range(row_count)] * len(tables) + [
        *range(file_count)
    ]


def test_truncation_just_after_a_chunk_boundary_is_reported(tmp_path, monkeypatch):
    monkeypatch.setattr(chunking, "CHUNK_BYTES", 20)
    record = "TY  - JOUR\nTI  - Waves and tides\nPY  - 2003\n"
    records, status = samples.read_content(f"{record}ER  -\n" * 3 + record, tmp_path)
    assert len(records) == 4
    assert "ends within a record" in status.error


def test_a_large_nips_directory(tmp_path):
    names = [f"{page:04}.txt" for page in range(2 * RECORD_COUNT)]
    write_files(tmp_path / "nips00", dict.fromkeys(names, ABSTRACT))
    rows = "".join(f"nips00/{name},1987,A,Ray_J\n" for name in names)
    write_files(tmp_path, {"papers.csv": "file,year,title,authors\n" + rows})
    records, _ = read_on_one_and_two_cores(tmp_path)
    assert [record.text for record in records] == [ABSTRACT] * len(names)


def test_only_a_large_input_starts_workers(tmp_path):
    write_files(tmp_path, exports.TAGGED)
    assert collect_reader_pids(tmp_path) == {os.getpid()}
    write_files(tmp_path, {"large": pad_abstract(exports.TAGGED["ris"]) * 2 * RECORD_COUNT})
    assert os.getpid() not in collect_reader_pids(tmp_path)


def test_a_workflow_run_on_two_cores_stores_a_large_ris_file(tmp_path, monkeypatch):
    write_files(tmp_path, {"large.ris": pad_abstract(exports.TAGGED["ris"]) * 2 * RECORD_COUNT})
    run_collegia("run", "large.ris", "--only", "corpus", "--cores", 2, cwd=tmp_path, timeout=120)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(record_table, "ROW_GROUP_BYTES", chunking.CHUNK_BYTES)
    reader.store_inputs(["large.ris"], ReadOptions(), "records", "files", cores=1)
    assert pq.ParquetFile("records").num_row_groups > 1
    stored = RECORDS.read_arrow("results/corpus/records.parquet")
    assert len(stored) == 4 * RECORD_COUNT
    assert stored.drop_columns("source") == RECORDS.read_arrow("records").drop_columns("source")
