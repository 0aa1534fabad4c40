import io
import json
import random
import tarfile
from functools import partial

import pytest

from tests.fetch.loopback import ArchiveService, Response, truncate_response
from tests.runs import run_collegia

truncate_late = partial(truncate_response, max_bytes=70_000)


def build_archive(seed):
    generator = random.Random(seed)
    files = {f"nips00/000{n}.txt": generator.randbytes(100_000 + seed).hex() for n in (1, 2)}
    files["idx/a00.txt"] = "Ball, Ann, 1, 2\nLi, Bo, 2\n"
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz", compresslevel=1) as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(f"nipstxt/{name}")
            member.size = len(text)
            tar.addfile(member, io.BytesIO(text.encode()))
    return content.getvalue()


@pytest.fixture
def archive(start_server):
    return start_server(ArchiveService(build_archive(0)))


@pytest.fixture
def target(tmp_path):
    return tmp_path / "nips.tgz"


@pytest.fixture
def fetch_archive(fetch, archive, target):
    return partial(fetch, "nips", "-o", target, "--url", f"{archive.url}/nips.tgz")


def test_interrupted_response_resumes_at_its_offset(fetch_archive, archive, target):
    archive.overrides = {"default": truncate_late}
    fetch_archive("--retries", 0)
    assert target.read_bytes() == archive.content
    assert archive.requests[1].headers["Range"] == "bytes=70000-"
    records = map(json.loads, run_collegia("read", target).stdout.splitlines())
    assert [len(record["authors"]) for record in records] == [1, 2]


def test_download_restarts_without_range_support(fetch_archive, archive, target):
    archive.supports_ranges = False
    archive.overrides = {"default": truncate_late}
    assert "keeps failing" in fetch_archive(status=1)
    archive.overrides = {}
    fetch_archive()
    assert target.read_bytes() == archive.content


@pytest.mark.parametrize("content_changes", [False, True])
def test_second_command_resumes_download(fetch_archive, archive, target, content_changes):
    archive.overrides = {1: truncate_late, "default": Response(status=503)}
    fetch_archive(status=1)
    assert not target.exists()
    archive.overrides = {}
    archive.content = build_archive(500) if content_changes else archive.content
    fetch_archive()
    assert target.read_bytes() == archive.content
    assert archive.requests[-1].headers["Range"] == "bytes=70000-"


@pytest.mark.parametrize(
    "content",
    [b"<html>Moved</html>", build_archive(0)[:-4], build_archive(0)[:-8] + bytes(8)],
    ids=["html", "truncated", "checksum"],
)
def test_invalid_archive_is_rejected(fetch_archive, archive, target, content):
    archive.content = content
    assert "not the complete NIPS archive" in fetch_archive(status=1)
    assert not list(target.parent.iterdir())
