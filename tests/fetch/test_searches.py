import gzip
import json
from functools import partial

import pyarrow.parquet as pq
import pytest

from collegia.fetch.download import open_download
from tests.fetch.loopback import (
    IstexService,
    OpenAlexService,
    Response,
    keep_response,
    run_server,
    truncate_response,
)
from tests.runs import run_collegia

KEY = "s3cret+key/1"


@pytest.fixture
def target(tmp_path):
    return tmp_path / "my papers" / "papers.jsonl"


@pytest.fixture
def istex(start_server):
    return start_server(IstexService(35))


@pytest.fixture
def openalex(start_server):
    return start_server(OpenAlexService(250))


@pytest.fixture
def fetch_istex(fetch, istex, target):
    return partial(fetch, "istex", "title:étude & more", "-o", target, "--url", istex.url)


@pytest.fixture
def fetch_openalex(fetch, openalex, target):
    return partial(fetch, "openalex", "type:article", "-o", target, "--url", openalex.url)


def read_json_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def sort_by_id(papers):
    return sorted(papers, key=lambda paper: paper["id"])


def test_scroll_returns_all_hits(fetch_istex, istex, target):
    assert "35" in fetch_istex()
    assert read_json_lines(target) == istex.documents
    assert [request.query["q"] for request in istex.requests] == ["title:étude & more"] * 4
    assert list(target.parent.iterdir()) == [target]


@pytest.mark.parametrize(
    "overrides",
    [
        {3: Response(status=404)},
        {2: truncate_response},
        {4: truncate_response},
        {1: Response(status=503), 2: Response(b"<html>Busy</html>"), 4: Response(status=429)},
        {2: lambda response: Response(response.body | {"hits": []})},
        {2: Response(status=404), 5: Response(status=404), 9: Response(status=404)},
    ],
    ids=["expired", "truncated", "last page truncated", "busy", "empty page", "expired thrice"],
)
def test_no_document_is_lost_or_duplicated(fetch_istex, istex, target, overrides):
    istex.overrides = overrides
    fetch_istex()
    assert sort_by_id(read_json_lines(target)) == istex.documents


def test_repeatedly_expiring_scroll_fails_and_resumes(fetch_istex, istex, target):
    istex.overrides = dict.fromkeys(range(2, 100, 2), Response(status=404))
    assert "10 of 35" in fetch_istex(status=1)
    assert not target.exists()
    istex.overrides = {}
    assert "Resuming after 10" in fetch_istex()
    assert read_json_lines(target) == istex.documents


def test_repeatedly_lost_page_fails(fetch_istex, istex, target):
    istex.overrides = dict.fromkeys(range(2, 100, 4), truncate_response)
    assert "25 of 35" in fetch_istex(status=1)
    assert not target.exists()


def test_unreached_total_is_reported(fetch_istex, istex, target):
    istex.overrides = {"default": lambda response: Response(response.body | {"total": 40})}
    assert "counted 40 papers and returned 35" in fetch_istex()
    assert read_json_lines(target) == istex.documents and len(istex.scrolls) == 2


def test_token_is_sent_only_to_configured_host(
    fetch_istex, istex, start_server, target, monkeypatch
):
    other_server = start_server(IstexService(0))
    istex.linked_url = other_server.url
    monkeypatch.setenv("ISTEX_TOKEN", KEY)
    fetch_istex()
    assert {request.headers["Authorization"] for request in istex.requests} == {f"Bearer {KEY}"}
    assert not other_server.requests
    istex.overrides = {
        "default": Response(status=302, headers={"Location": f"{other_server.url}/moved"})
    }
    fetch_istex(status=2)
    assert [request.headers["Authorization"] for request in other_server.requests] == [None]


def test_query_errors_are_not_retried(fetch, istex, target, monkeypatch):
    monkeypatch.setenv("COLLEGIA_ISTEX_URL", istex.url + "/")
    assert "unknown field nofield" in fetch("istex", "nofield:x", "-o", target, status=2)
    assert len(istex.requests) == 1
    assert "empty" in fetch("istex", " ", "-o", target, status=2)
    istex.documents = []
    assert "matches no paper" in fetch("istex", "title:x", "-o", target, status=2)
    assert not list(target.parent.iterdir())


def test_truncated_author_lists_are_completed(fetch_openalex, openalex, target):
    openalex.works[7] = OpenAlexService.build_work(7, author_count=130)
    fetch_openalex()
    openalex.works[7]["is_authors_truncated"] = False
    assert read_json_lines(target) == openalex.works
    assert [request.path for request in openalex.requests].count("/works/W7") == 1


def test_backoff_doubles_and_honors_retry_after(fetch_openalex, openalex, target, delays):
    openalex.overrides = {
        **dict.fromkeys((2, 3, 4), Response(status=429)),
        5: Response(status=429, headers={"Retry-After": 30}),
        7: Response(b"Too many requests", 403),
        8: truncate_response,
    }
    fetch_openalex()
    assert delays == [0.5, 1, 2, 30, 0.5, 1]
    assert read_json_lines(target) == openalex.works


def test_paging_continues_after_empty_page(fetch_openalex, openalex, target):
    openalex.overrides = {
        2: Response({"meta": {"count": 250, "next_cursor": "at+100"}, "results": []})
    }
    fetch_openalex()
    assert read_json_lines(target) == openalex.works


def test_cursor_cycle_fails(fetch_openalex, openalex, target):
    page = {"meta": {"count": 250, "next_cursor": "at+0"}, "results": openalex.works[:5]}
    openalex.overrides = {"default": Response(page)}
    assert "entered a cycle" in fetch_openalex(status=1)
    assert not target.exists()


def test_missing_results_are_reported(fetch_openalex, openalex):
    meta = {"count": 260, "next_cursor": None}
    openalex.overrides = {4: Response({"meta": meta, "results": []})}
    assert "counted 260 papers and returned 250" in fetch_openalex()


@pytest.mark.parametrize("cursor_expires", [False, True])
def test_fetch_resumes_after_exhausted_quota(
    fetch_openalex, openalex, target, delays, cursor_expires
):
    openalex.overrides = {3: Response(status=429, headers={"Retry-After": 7200})}
    assert "2.0 hours" in fetch_openalex(status=1)
    assert not target.exists() and not delays
    with (target.parent / ".papers.jsonl.part").open("ab") as part:
        part.write(b'{"id": "a partial line from a killed process')
    if cursor_expires:
        openalex.overrides[4] = Response(b"Invalid cursor", 400)
    fetch_openalex()
    assert read_json_lines(target) == openalex.works
    assert openalex.requests[3].query["cursor"] == "at+200"


def test_different_query_discards_partial_download(fetch, fetch_openalex, openalex, target):
    openalex.overrides = {1: keep_response, "default": Response(status=500)}
    assert "keeps failing" in fetch_openalex("--retries", 1, status=1)
    assert len(openalex.requests) == 3
    openalex.overrides, openalex.works = {}, openalex.works[200:]
    fetch("openalex", "type:book", "-o", target, "--url", openalex.url)
    assert read_json_lines(target) == openalex.works


def test_key_is_sent_but_not_printed_or_stored(fetch_openalex, openalex, target, monkeypatch):
    monkeypatch.setenv("OPENALEX_API_KEY", KEY)
    echo = f"Bad: {KEY} in /works?api_key=s3cret%2Bkey%2F1".encode()
    openalex.overrides = {2: truncate_response, 3: Response(echo, 500), 4: Response(echo, 401)}
    output = fetch_openalex(status=2)
    assert "OPENALEX_API_KEY" in output and "[key]" in output
    assert {request.query["api_key"] for request in openalex.requests} == {KEY}
    stored = b"".join(file.read_bytes() for file in target.parent.iterdir())
    assert b"W99" in stored and "s3cret" not in output + stored.decode()


def test_limit_and_compression(fetch, openalex, tmp_path):
    target = tmp_path / "few.jsonl.gz"
    fetch("openalex", "type:book", "-o", target, "--url", openalex.url, "--limit", 120)
    lines = gzip.decompress(target.read_bytes()).splitlines()
    assert list(map(json.loads, lines)) == openalex.works[:120]
    assert len(openalex.requests) == 2 and list(tmp_path.iterdir()) == [target]


def test_unreachable_server_fails_quickly(fetch, target, delays):
    with run_server(OpenAlexService(1)) as stopped:
        pass
    output = fetch("openalex", "type:book", "-o", target, "--url", stopped.url, status=1)
    assert "cannot be reached" in output and sum(delays) < 2


def test_invalid_url_and_locked_target_are_rejected(fetch, fetch_openalex, openalex, target):
    assert "COLLEGIA_OPENALEX_URL" in fetch("openalex", "type:book", "-o", target, status=2)
    with open_download(target, []):
        assert "Another fetch" in fetch_openalex(status=2)
    assert not openalex.requests


def test_pipeline_reads_fetched_files(fetch, istex, openalex, tmp_path):
    directory = f"{tmp_path}/corpus/"
    fetch("istex", "title:x", "-o", directory, "--url", istex.url)
    fetch("openalex", "type:book", "-o", directory, "--url", openalex.url)
    run_collegia("run", directory, "-d", tmp_path / "run", "--only", "corpus")
    papers = pq.read_table(tmp_path / "run/results/corpus/papers.parquet")
    assert papers.num_rows == 35 + 250 and papers["year"].null_count == 0
