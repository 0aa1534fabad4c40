"""The services that `collegia fetch` supports, with their URLs and API keys."""

import os
from dataclasses import dataclass
from urllib.parse import urlsplit

from collegia.errors import UserError


@dataclass(frozen=True)
class Service:
    name: str
    default_url: str
    # The name of the output file if the user gives only a directory.
    file_name: str
    # The environment variable that contains the API key.
    key_variable: str = ""
    # HTTP statuses other than 429 that may signal a rate limit.
    rate_limit_statuses: tuple[int, ...] = ()

    @property
    def url_variable(self) -> str:
        return f"COLLEGIA_{self.name.upper()}_URL"

    def resolve_url(self, option: str | None) -> str:
        """Return the URL from `option`, else from the environment, else the default."""
        url = (option or os.environ.get(self.url_variable) or self.default_url).strip()
        if not _is_http_url(url):
            raise UserError(f"--url and {self.url_variable} take a URL such as {self.default_url}.")
        return url.rstrip("/")

    def read_key(self) -> str:
        key = os.environ.get(self.key_variable, "").strip()
        if not (key.isascii() and key.isprintable()) or " " in key:
            raise UserError(f"{self.key_variable} must be printable ASCII without spaces.")
        return key


def _is_http_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


ISTEX = Service("ISTEX", "https://api.istex.fr", "istex.jsonl", "ISTEX_TOKEN")
OPENALEX = Service(
    "OpenAlex", "https://api.openalex.org", "openalex.jsonl", "OPENALEX_API_KEY", (403,)
)
NIPS = Service(
    "NIPS", "https://cs.nyu.edu/~roweis/data/nips12raw_str602.tgz", "nips12raw_str602.tgz"
)
