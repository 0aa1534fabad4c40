import bz2
import gzip
import io
import lzma
import tarfile
import tempfile
from random import Random
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from collegia.io import limits
from tests.io.samples import (
    ISTEX_ID,
    SAMPLES,
    build_mods_record,
    get_title_numbers,
    read_content,
    read_inputs,
)
from tests.io.test_malformed_files import assert_records_or_reason, mutate_bytes

PAPERS = {f"papers/{9 - number}": build_mods_record(number).encode() for number in range(5)}


def build_zip(members, compression=ZIP_DEFLATED):
    content = io.BytesIO()
    with ZipFile(content, "w", compression) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def build_tar(members, links=()):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w") as archive:
        for name, target in links:
            link = tarfile.TarInfo(name)
            link.type, link.linkname = tarfile.SYMTYPE, target
            archive.addfile(link)
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return content.getvalue()


ARCHIVES = {
    "zip": build_zip(PAPERS),
    "tar": build_tar(PAPERS),
    "tar.gz": gzip.compress(build_tar(PAPERS)),
    "tar.xz": lzma.compress(build_tar(PAPERS), preset=0),
    "tar.bz2": bz2.compress(build_tar(PAPERS)),
    "nested": build_zip(
        {"a": build_tar({name: gzip.compress(data) for name, data in PAPERS.items()})}
    ),
}


@pytest.mark.parametrize("kind", ARCHIVES)
def test_members_are_read_in_archive_order(kind, tmp_path):
    records, _ = read_content(ARCHIVES[kind], tmp_path)
    assert get_title_numbers(records) == list(range(5))
    assert records[0].source.startswith(f"{tmp_path}/input/")


@pytest.mark.parametrize("kind", ARCHIVES)
def test_truncated_archive_is_reported(kind, tmp_path):
    _, status = read_content(ARCHIVES[kind][: min(len(ARCHIVES[kind]) // 2, 2048)], tmp_path)
    assert (status.source, "truncated" in status.error) == (f"{tmp_path}/input", True)


@pytest.mark.parametrize("kind", ARCHIVES)
def test_mutated_archives(kind, tmp_path):
    random = Random(kind)
    for _ in range(100):
        (tmp_path / "input").write_bytes(mutate_bytes(ARCHIVES[kind], random))
        records, statuses = read_inputs(tmp_path / "input")
        assert statuses
        for status in statuses:
            assert_records_or_reason(records[: status.records], status)


def test_istex_download_yields_each_document_once(tmp_path):
    other_id = "CD" * 20
    download = {
        "manifest.json": '{"query": {"q": "waves"}}',
        f"{ISTEX_ID}/{ISTEX_ID}.json": SAMPLES["istex.json"],
        f"{ISTEX_ID}/{ISTEX_ID}.txt": "The full text",
        f"{ISTEX_ID}/{ISTEX_ID}.mods.xml": SAMPLES["mods.xml"],
        f"{other_id}/{other_id}.tei": SAMPLES["tei.xml"][:200],
        f"{other_id}/{other_id}.xml": SAMPLES["rsc.xml"],
    }
    records, _ = read_content(build_zip(download), tmp_path)
    actual = [(record.id, record.format, record.text) for record in records]
    assert actual == [(ISTEX_ID, "mods", "The full text"), (other_id, "rsc", "")]


@pytest.mark.parametrize("build_archive", [build_zip, build_tar])
def test_members_are_never_written_under_their_names(build_archive, tmp_path, monkeypatch):
    temp_directory = tmp_path / "a/temp"
    temp_directory.mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(temp_directory))
    names = ["../../escaped", f"{tmp_path}/absolute"]
    records, _ = read_content(
        build_archive(dict.fromkeys(names, build_mods_record(1).encode())), tmp_path
    )
    assert len(records) == 2
    assert {path.name for path in tmp_path.rglob("*")} == {"a", "temp", "input"}


def test_links_in_archives_are_not_followed(tmp_path):
    (tmp_path / "private").write_text(build_mods_record(7))
    records, _ = read_content(build_tar(PAPERS, [("link", f"{tmp_path}/private")]), tmp_path)
    assert get_title_numbers(records) == list(range(5))


@pytest.mark.parametrize(
    "build_archive",
    [
        gzip.compress,
        lambda data: build_zip({"a": data}),
        lambda data: gzip.compress(build_tar({"a": data})),
        lambda data: build_zip({name: gzip.compress(data[: len(data) // 4]) for name in "abcd"}),
    ],
)
def test_expansion_limit(build_archive, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MIN_BUDGET_BYTES", limits.MIB)
    _, status = read_content(build_archive(b" " * 2 * limits.MIB), tmp_path)
    assert "the limit for an archive" in status.error


def test_nesting_limit(tmp_path):
    content = build_mods_record(1)
    for depth in range(1, limits.MAX_ARCHIVE_DEPTH + 2):
        content = build_zip({"a": content})
        records, status = read_content(content, tmp_path)
        assert len(records) == (depth <= limits.MAX_ARCHIVE_DEPTH)
    assert "nested more than" in status.error
