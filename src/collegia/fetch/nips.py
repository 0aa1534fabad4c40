"""Download of the NIPS 1987-1999 archive, resumed with HTTP range requests."""

import lzma
import re
import tarfile
import zlib
from functools import partial
from http import HTTPStatus

import requests

from collegia._utils.progress import Progress
from collegia.errors import RunFailedError
from collegia.fetch.client import Client, PermanentError, TransientError
from collegia.fetch.download import Download

BLOCK_BYTES = 2**16
_TEXT_PATH = re.compile(r"nips\d\d/\d+\.txt$")


def fetch_nips(client: Client, download: Download) -> int:
    """Download and verify the archive, and return its number of texts."""
    progress = Progress("Bytes fetched")
    # An interrupted response that added data does not count towards the retry limit.
    while not client.retry_request(lambda: _fetch_remainder(client, download, progress)):
        pass
    text_count = _count_texts(download)
    if not text_count:
        download.discard_content()
        raise RunFailedError(
            "The response is not the complete NIPS archive. Run the command again, or check the "
            "URL, which --url sets."
        )
    download.write_target()
    return text_count


def _fetch_remainder(client: Client, download: Download, progress: Progress) -> bool:
    """Request the missing bytes, and return whether all of them arrived."""
    start = download.file.tell()
    headers = {"Accept-Encoding": "identity"}
    if start:
        headers["Range"] = f"bytes={start}-"
    if start and download.resume_token:
        # If the file has changed, this makes the server send all of it.
        headers["If-Range"] = download.resume_token
    try:
        append_body = partial(_append_response, download, progress)
        client.send_request(client.base_url, append_body, headers=headers)
    except TransientError:
        if download.file.tell() <= start:
            raise
        return False
    except PermanentError as error:
        if not start or error.status != HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            raise
        download.discard_content()
        return False
    return True


def _append_response(download: Download, progress: Progress, response: requests.Response) -> None:
    if response.status_code != HTTPStatus.PARTIAL_CONTENT:
        download.discard_content()
    progress.done = download.file.tell()
    length = response.headers.get("Content-Length", "")
    progress.total = progress.done + int(length) if length.isdecimal() else None
    validator = response.headers.get("ETag", "")
    if not validator.startswith('"'):
        validator = response.headers.get("Last-Modified", "")
    for block in response.raw.stream(BLOCK_BYTES, decode_content=False):
        download.file.write(block)
        download.save_checkpoint(validator)
        progress.advance(len(block))


def _count_texts(download: Download) -> int:
    """Return the number of texts, or 0 if the archive is corrupt or truncated."""
    download.file.seek(0)
    try:
        with tarfile.open(fileobj=download.file) as archive:
            names = [member.name for member in archive]
            # Reading to the end verifies the checksum.
            while archive.fileobj.read(BLOCK_BYTES):
                pass
    except tarfile.TarError, OSError, EOFError, zlib.error, lzma.LZMAError:
        return 0
    return sum(bool(_TEXT_PATH.search(name)) for name in names)
