"""Servers on 127.0.0.1 that implement the services' documented APIs, with failure injection."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit


@dataclass
class Response:
    body: bytes | dict = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    # Close the connection after this many bytes of the body.
    max_bytes: int | None = None


@dataclass
class Request:
    path: str
    query: dict
    headers: dict


class Service:
    """`overrides` maps a 1-based request number or "default" to a response or a transformation."""

    def __init__(self):
        self.url = ""
        self.requests = []
        self.overrides = {}

    def handle_request(self, request):
        self.requests.append(request)
        override = self.overrides.get(len(self.requests), self.overrides.get("default"))
        if isinstance(override, Response):
            return override
        response = self.build_response(request)
        return override(response) if override else response


def keep_response(response):
    return response


def truncate_response(response, max_bytes=20):
    response.max_bytes = max_bytes
    return response


class IstexService(Service):
    """Every request advances the scroll, whether or not its response arrives."""

    MAX_PAGE_SIZE = 10

    def __init__(self, count):
        super().__init__()
        self.documents = [self.build_document(number) for number in range(count)]
        self.scrolls = []
        self.linked_url = ""

    @staticmethod
    def build_document(number):
        return {
            "id": f"{number:040X}",
            "arkIstex": f"ark:/67375/{number}",
            "title": f"Étude {number}",
            "author": [{"name": "Ann Ball", "affiliations": ["CNRS"]}, {"name": "Bo Li"}],
            "publicationDate": str(2000 + number % 10),
        }

    def build_response(self, request):
        query = request.query
        if request.path != "/document/":
            return Response(status=404)
        if query["q"].startswith("nofield:"):
            return Response({"_error": "unknown field nofield"}, 501)
        if "scrollId" not in query:
            self.scrolls.append(0)
        scroll_id = int(query.get("scrollId", len(self.scrolls) - 1))
        start = self.scrolls[scroll_id]
        end = self.scrolls[scroll_id] = start + min(int(query["size"]), self.MAX_PAGE_SIZE)
        fields = query["output"].split(",")
        hits = [{k: v for k, v in hit.items() if k in fields} for hit in self.documents[start:end]]
        link = f"{self.linked_url or self.url}/document/?"
        return Response(
            {
                "total": len(self.documents),
                "hits": hits,
                "noMoreScrollResults": end >= len(self.documents),
                "nextScrollURI": link + urlencode(query | {"scrollId": scroll_id}),
            }
        )


class OpenAlexService(Service):
    def __init__(self, count):
        super().__init__()
        self.works = [self.build_work(number) for number in range(count)]

    @staticmethod
    def build_work(number, author_count=2):
        authors = (
            {"id": f"https://openalex.org/A{n}", "display_name": f"Ann Ball{n}"}
            for n in range(author_count)
        )
        return {
            "id": f"https://openalex.org/W{number}",
            "title": f"Work {number}",
            "publication_year": 2000 + number % 10,
            "authorships": [{"author": author} for author in authors],
        }

    def build_response(self, request):
        if request.path.startswith("/works/W"):
            return Response(self.works[int(request.path.removeprefix("/works/W"))])
        size, cursor = int(request.query["per_page"]), request.query["cursor"]
        if request.path != "/works" or not 1 <= size <= 100:
            return Response(status=400)
        start = 0 if cursor == "*" else int(cursor.removeprefix("at+"))
        works = [self.truncate_authors(work) for work in self.works[start : start + size]]
        meta = {"count": len(self.works), "next_cursor": f"at+{start + size}" if works else None}
        return Response({"meta": meta, "results": works})

    @staticmethod
    def truncate_authors(work):
        if len(work["authorships"]) <= 100:
            return work
        return work | {"authorships": work["authorships"][:100], "is_authors_truncated": True}


class ArchiveService(Service):
    def __init__(self, content):
        super().__init__()
        self.content = content
        self.supports_ranges = True

    def build_response(self, request):
        headers = {"ETag": f'"{len(self.content)}"'}
        byte_range = request.headers.get("Range")
        is_unchanged = request.headers.get("If-Range") == headers["ETag"]
        if not (byte_range and self.supports_ranges and is_unchanged):
            return Response(self.content, headers=headers)
        start = int(byte_range.removeprefix("bytes=").rstrip("-"))
        return Response(self.content[start:], 206, headers)


@contextmanager
def run_server(service):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            request = Request(url.path, dict(parse_qsl(url.query)), self.headers)
            response = service.handle_request(request)
            body = response.body
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(response.status)
            for name, value in {"Content-Length": len(body), **response.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body[: response.max_bytes])

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        service.url = f"http://127.0.0.1:{server.server_port}"
        thread = threading.Thread(target=server.serve_forever, args=(0.005,))
        thread.start()
        try:
            yield service
        finally:
            server.shutdown()
            thread.join()
