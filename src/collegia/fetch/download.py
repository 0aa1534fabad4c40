"""A resumable download, stored in hidden files beside its target until it is complete."""

import gzip
import hashlib
import json
import logging
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from collegia._utils.storage import read_json, write_atomically, write_json
from collegia.errors import UserError

logger = logging.getLogger(__name__)


class Download:
    """A partial `file`, truncated to the last checkpoint when it is opened.

    `resume_token` is the checkpoint's page cursor, or its HTTP validator for a single file.
    """

    def __init__(self, target: Path, file: BinaryIO, request_hash: str) -> None:
        self.target = target
        self.file = file
        self.resume_token = ""
        self._request_hash = request_hash
        self._checkpoint_path = _get_sidecar_path(target, "json")
        file.truncate(self._load_checkpoint())
        file.seek(0, os.SEEK_END)

    def save_checkpoint(self, resume_token: str) -> None:
        self.resume_token = resume_token
        self.file.flush()
        size = self.file.tell()
        checkpoint = {"request": self._request_hash, "size": size, "position": resume_token}
        write_json(checkpoint, self._checkpoint_path)

    def discard_content(self) -> None:
        self.file.truncate(0)
        self.file.seek(0)
        self.save_checkpoint("")

    def write_target(self, *, compress: bool = False) -> None:
        """Move the completed file to `target`, and remove the checkpoint."""
        self.file.flush()
        if compress:
            self.file.seek(0)
            with write_atomically(self.target) as path, gzip.open(path, "wb", 6) as compressed:
                shutil.copyfileobj(self.file, compressed)
            self.discard_content()
        else:
            _get_sidecar_path(self.target, "part").replace(self.target)
        self._checkpoint_path.unlink(missing_ok=True)

    def _load_checkpoint(self) -> int:
        """Restore `resume_token`, and return the number of valid bytes in `file`."""
        try:
            checkpoint = read_json(self._checkpoint_path)
        except UserError, ValueError, KeyError:
            return 0
        file_size = self.file.seek(0, os.SEEK_END)
        if checkpoint["request"] != self._request_hash or checkpoint["size"] > file_size:
            logger.warning("Discarding a partial download of another request to %s.", self.target)
            return 0
        self.resume_token = checkpoint["position"]
        return int(checkpoint["size"])


@contextmanager
def open_download(target: Path, request: Sequence[object]) -> Iterator[Download]:
    """Lock `target`, and resume an earlier download to it if its `request` was the same."""
    target.parent.mkdir(parents=True, exist_ok=True)
    part_path, lock_path = _get_sidecar_path(target, "part"), _get_sidecar_path(target, "lock")
    # Only the hash is stored, since a URL may contain a password.
    request_hash = hashlib.sha256(json.dumps(request).encode()).hexdigest()
    try:
        acquired_lock = FileLock(lock_path).acquire(blocking=False)
    except Timeout:
        raise UserError(f"Another fetch is writing {target}. Wait for it to end.") from None
    with acquired_lock:
        try:
            with part_path.open("a+b") as file:
                yield Download(target, file, request_hash)
        finally:
            if part_path.exists() and not part_path.stat().st_size:
                part_path.unlink()
                _get_sidecar_path(target, "json").unlink(missing_ok=True)
            lock_path.unlink(missing_ok=True)


def _get_sidecar_path(target: Path, suffix: str) -> Path:
    return target.with_name(f".{target.name}.{suffix}")
