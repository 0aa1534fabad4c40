"""`collegia fetch`: download a corpus that `collegia run` can read."""

import argparse
import shlex
from contextlib import closing
from pathlib import Path

from collegia.errors import UserError
from collegia.fetch.services import ISTEX, NIPS, OPENALEX, Service

DEFAULT_RETRIES = 7


def add_arguments(parser: argparse.ArgumentParser) -> None:
    sources = parser.add_subparsers(title="sources", metavar="SOURCE", required=True)
    for service, description, query, example in (
        (ISTEX, "The documents that match a query.", "QUERY", "'title:graph AND language:eng'"),
        (OPENALEX, "The works that pass a filter.", "FILTER", "publication_year:2020,type:review"),
        (NIPS, "The archive of NIPS 1987-1999.", "", ""),
    ):
        key = f" Any key is taken from the environment variable {service.key_variable}." * bool(
            service.key_variable
        )
        source = sources.add_parser(
            service.name.lower(), help=description, description=description + key
        )
        source.set_defaults(service=service, query="", limit=None)
        if query:
            source.add_argument("query", metavar=query, help=f"such as {example}")
            source.add_argument(
                "--limit", type=_parse_count, metavar="N", help="stop after N papers"
            )
        _add_shared_arguments(source, service)


def _add_shared_arguments(parser: argparse.ArgumentParser, service: Service) -> None:
    parser.add_argument(
        "-o", "--output", required=True, metavar="PATH", help="the file to write, or its directory"
    )
    parser.add_argument(
        "--url",
        help=f"the base URL (default: ${service.url_variable}, else {service.default_url})",
    )
    parser.add_argument(
        "--retries",
        type=_parse_count,
        default=DEFAULT_RETRIES,
        metavar="N",
        help=f"how often to repeat a request that fails (default: {DEFAULT_RETRIES})",
    )


def _parse_count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a non-negative integer")
    return int(text)


def run(arguments: argparse.Namespace) -> None:
    from collegia.fetch.client import Client, PermanentError
    from collegia.fetch.download import open_download
    from collegia.fetch.istex import create_istex_search
    from collegia.fetch.nips import fetch_nips
    from collegia.fetch.openalex import create_openalex_search
    from collegia.fetch.paging import fetch_papers

    service, query, limit = arguments.service, arguments.query.strip(), arguments.limit or None
    if service is not NIPS and not query:
        raise UserError("The query is empty. `collegia fetch SOURCE --help` gives an example.")
    target = Path(arguments.output).expanduser()
    if target.is_dir() or arguments.output.endswith("/"):
        target /= service.file_name
    elif target.exists() and not target.is_file():
        raise UserError(f"{target} is a pipe or a device. Name a file to write.")
    url = service.resolve_url(arguments.url)
    with (
        closing(Client(service, url, service.read_key(), arguments.retries)) as client,
        open_download(target, [url, query, limit]) as download,
    ):
        try:
            if service is NIPS:
                count = fetch_nips(client, download)
            else:
                search = create_istex_search if service is ISTEX else create_openalex_search
                count = fetch_papers(search(client, query), download, limit)
        except PermanentError as error:
            raise client.to_user_error(error) from None
    print(f"Papers fetched: {count:,}. Analyse them with: collegia run {shlex.quote(str(target))}")
