"""Search of ISTEX through its scroll API, since offset paging stops at 10,000 documents."""

from http import HTTPStatus
from urllib.parse import urljoin, urlsplit

from collegia.fetch.client import Client, PermanentError
from collegia.fetch.paging import ExpiredCursorError, Page, Search

FIELDS = (
    "id,arkIstex,corpusName,doi,title,author,abstract,subject,publicationDate,copyrightDate,host,"
    "language,genre"
)
PAGE_SIZE = 1000
# The lifetime of a scroll between requests. It exceeds the total backoff of one request.
SCROLL_TIMEOUT = "5m"


def create_istex_search(client: Client, query: str) -> Search:
    """Return the search for the documents that match `query`, in ISTEX's query syntax."""
    endpoint = f"{client.base_url}/document/"
    headers = {"Authorization": f"Bearer {client.key}"} if client.key else {}
    parameters: dict[str, str | int] = {
        "q": query,
        "output": FIELDS,
        "size": PAGE_SIZE,
        "scroll": SCROLL_TIMEOUT,
    }

    def fetch_page(cursor: str) -> Page:
        url = _resolve_link(cursor, endpoint) if cursor else endpoint
        initial_count = client.failure_count
        try:
            body = client.get_json(url, {} if cursor else parameters, "hits", headers)
        except PermanentError as error:
            if cursor and error.status == HTTPStatus.NOT_FOUND:
                raise ExpiredCursorError from None
            raise
        next_url = "" if body.get("noMoreScrollResults") else body.get("nextScrollURI")
        was_retried = client.failure_count > initial_count
        return Page(body["hits"], body.get("total"), str(next_url or ""), was_retried)

    return Search(fetch_page, has_exact_total=True)


def _resolve_link(link: str, endpoint: str) -> str:
    """Redirect a `link` on another host to `endpoint`, so that no other host gets the token.

    >>> _resolve_link("https://b.example/document/?scrollId=1", "http://a.example/document/")
    'http://a.example/document/?scrollId=1'
    """
    parts = urlsplit(urljoin(endpoint, link))
    return parts.geturl() if parts[:2] == urlsplit(endpoint)[:2] else f"{endpoint}?{parts.query}"
