"""Search of OpenAlex works by filter, with cursor paging."""

import logging
import re
from http import HTTPStatus
from urllib.parse import parse_qsl

from collegia.errors import UserError
from collegia.fetch.client import Client, PermanentError
from collegia.fetch.paging import ExpiredCursorError, Page, Paper, Search

logger = logging.getLogger(__name__)

PAGE_SIZE = 100
# The list endpoint truncates each work to this many authors.
MAX_LISTED_AUTHORS = 100


def create_openalex_search(client: Client, filter: str) -> Search:
    """Return the search for the works that match `filter`."""
    endpoint = f"{client.base_url}/works"
    credentials = {"api_key": client.key} if client.key else {}
    parameters = parse_filter(filter)

    def fetch_page(cursor: str) -> Page:
        query: dict[str, str | int] = {**parameters, "per_page": PAGE_SIZE, "cursor": cursor or "*"}
        try:
            body = client.get_json(endpoint, query | credentials, "results")
        except PermanentError as error:
            if cursor and error.status != HTTPStatus.UNAUTHORIZED:
                raise ExpiredCursorError from None
            raise
        meta = body["meta"] if isinstance(body.get("meta"), dict) else {}
        return Page(body["results"], meta.get("count"), str(meta.get("next_cursor") or ""))

    def fetch_all_authors(work: Paper) -> Paper:
        is_at_limit = len(work.get("authorships") or ()) == MAX_LISTED_AUTHORS
        id_match = re.search(r"W\d+$", str(work.get("id")))
        if not id_match or not work.get("is_authors_truncated", is_at_limit):
            return work
        try:
            full_work = client.get_json(f"{endpoint}/{id_match[0]}", credentials, "authorships")
        except PermanentError as error:
            logger.warning("The author list of %s stays truncated (%s).", id_match[0], error)
            return work
        return work | {"authorships": full_work["authorships"], "is_authors_truncated": False}

    return Search(fetch_page, fetch_all_authors)


def parse_filter(filter: str) -> dict[str, str]:
    """Return the query parameters for a filter expression or the URL of an OpenAlex search.

    >>> parse_filter("https://openalex.org/works?page=1&filter=type%3Aarticle")
    {'filter': 'type:article'}
    """
    if not re.match(r"https?://|filter=", filter):
        return {"filter": filter}
    pairs = parse_qsl(filter.partition("?")[2] if filter.startswith("http") else filter)
    parameters = {name: value for name, value in pairs if name.startswith(("filter", "search"))}
    if not parameters:
        raise UserError("The URL has no filter. Give one, such as publication_year:2020.")
    return parameters
