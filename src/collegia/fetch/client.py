"""An HTTP client with exponential backoff. Its messages never contain the API key."""

import logging
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import Any
from urllib.parse import quote, quote_plus, urlsplit

import requests
from urllib3.exceptions import HTTPError

from collegia import __version__
from collegia.errors import RunFailedError, UserError
from collegia.fetch.services import Service

logger = logging.getLogger(__name__)

INITIAL_BACKOFF_SECONDS = 0.5
MAX_BACKOFF_SECONDS = 60.0
# A longer Retry-After indicates an exhausted daily quota, and ends the fetch.
MAX_RETRY_AFTER_SECONDS = 600.0
# The retry limit before the first response, when a wrong URL is likelier than an overload.
MAX_INITIAL_RETRIES = 2
# The connect timeout and the read timeout.
TIMEOUT_SECONDS = (15, 120)

TRANSIENT_STATUSES = {408, 429, 500, 502, 503, 504}
RESUME_HINT = "Run the same command later to resume."


@dataclass
class PermanentError(Exception):
    """An HTTP error that a retry would not resolve."""

    status: int
    message: str

    def __str__(self) -> str:
        return f"status {self.status}: {self.message}"


@dataclass
class TransientError(Exception):
    """A failure that a retry may resolve."""

    cause: str
    retry_after: float = 0


class Client:
    """A session with one service. `failure_count` counts all retried requests."""

    def __init__(self, service: Service, base_url: str, key: str, max_retries: int) -> None:
        self.service = service
        self.base_url = base_url
        self.key = key
        self.failure_count = 0
        self._max_retries = max_retries
        self._has_responded = False
        self._session = requests.Session()
        self._session.headers["User-Agent"] = f"collegia/{__version__}"

    def close(self) -> None:
        self._session.close()

    def get_json(
        self,
        url: str,
        query: Mapping[str, str | int],
        list_key: str,
        headers: Mapping[str, str] | None = None,
    ) -> dict[str, Any]:
        """Request a JSON object that has a list under `list_key`, with retries."""

        def parse_body(response: requests.Response) -> dict[str, Any]:
            try:
                body = response.json()
            except ValueError, RecursionError:
                body = None
            if not isinstance(body, dict) or not isinstance(body.get(list_key), list):
                raise TransientError(f"the response is not a JSON object with {list_key!r}")
            return body

        return self.retry_request(lambda: self.send_request(url, parse_body, query, headers))

    def send_request[T](
        self,
        url: str,
        handle_response: Callable[[requests.Response], T],
        query: Mapping[str, str | int] | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> T:
        """Send one GET request. Raise `TransientError` or `PermanentError` if it fails."""
        try:
            with self._session.get(
                url, params=query, headers=headers, timeout=TIMEOUT_SECONDS, stream=True
            ) as response:
                self._has_responded = True
                if not response.ok:
                    raise self._classify_error(response)
                return handle_response(response)
        # The libraries' own messages contain the URL, which may include the key.
        except requests.exceptions.SSLError:
            raise TransientError("the TLS connection failed") from None
        except requests.RequestException, HTTPError:
            raise TransientError("the connection failed or was interrupted") from None

    def retry_request[T](self, attempt: Callable[[], T]) -> T:
        """Call `attempt` until it raises no `TransientError` or the retry limit is reached."""
        initial_count = self.failure_count
        while True:
            try:
                return attempt()
            except TransientError as error:
                self._wait_before_retry(error, self.failure_count - initial_count)
            self.failure_count += 1

    def to_user_error(self, error: PermanentError) -> UserError:
        key_variable = self.service.key_variable
        if error.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN) and key_variable:
            remedy = f"Check the query, and the key in the environment variable {key_variable}."
        elif error.status == HTTPStatus.NOT_FOUND or not key_variable:
            remedy = "Check the URL, which --url sets."
        else:
            remedy = "Check the query."
        return UserError(f"{self._label} rejected the request ({error}). {remedy}")

    @property
    def _label(self) -> str:
        return f"{self.service.name} at {urlsplit(self.base_url).netloc.rpartition('@')[2]}"

    def _wait_before_retry(self, error: TransientError, retry_count: int) -> None:
        if error.retry_after > MAX_RETRY_AFTER_SECONDS:
            raise RunFailedError(
                f"{self._label} requests a retry after {error.retry_after / 3600:.1f} hours "
                f"({error.cause}). {RESUME_HINT}"
            )
        if not self._has_responded and retry_count >= min(self._max_retries, MAX_INITIAL_RETRIES):
            raise RunFailedError(
                f"{self._label} cannot be reached: {error.cause}. Check the network and --url."
            )
        if retry_count >= self._max_retries:
            raise RunFailedError(f"{self._label} keeps failing: {error.cause}. {RESUME_HINT}")
        backoff = min(INITIAL_BACKOFF_SECONDS * 2 ** min(retry_count, 20), MAX_BACKOFF_SECONDS)
        delay = max(error.retry_after, backoff)
        logger.warning("%s: %s. Retrying in %.3g s.", self._label, error.cause, delay)
        time.sleep(delay)

    def _classify_error(self, response: requests.Response) -> PermanentError | TransientError:
        message = response.text[:10_000]
        for encoded_key in (self.key, quote_plus(self.key), quote(self.key)) if self.key else ():
            message = message.replace(encoded_key, "[key]")
        message = "".join(filter(str.isprintable, " ".join(message.split())))[:300]
        error = PermanentError(response.status_code, message or "no reason given")
        if error.status in TRANSIENT_STATUSES or (
            error.status in self.service.rate_limit_statuses and "invalid" not in message.lower()
        ):
            retry_after = _parse_retry_after(response.headers.get("Retry-After", ""))
            return TransientError(str(error), retry_after)
        return error


def _parse_retry_after(header: str) -> float:
    """Return the delay in seconds of a Retry-After header, which is a number or a date.

    >>> _parse_retry_after("2"), _parse_retry_after("soon")
    (2.0, 0)
    """
    if header.replace(".", "", 1).isdecimal():
        return float(header)
    try:
        return (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds()
    except ValueError, TypeError:
        return 0
