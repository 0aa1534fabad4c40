"""Periodic checkpoints, from which an interrupted fit resumes."""

import hashlib
import logging
import time
from dataclasses import dataclass, field
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from collegia._utils.storage import write_atomically

logger = logging.getLogger(__name__)

State = dict[str, np.ndarray]


@dataclass
class Checkpoint:
    """A file with a sampler's state. It is ignored if the code, data or parameters have changed."""

    path: Path
    code_hash: str = ""
    interval_seconds: float = 30
    _key: str = field(default="", init=False)
    _last_save_time: float = field(default_factory=time.monotonic, init=False)

    @classmethod
    def from_result_path(cls, path: Path, code_hash: str) -> Checkpoint:
        """Use a hidden file in the directory of `path`."""
        return cls(path.with_name(f".{path.stem}.checkpoint.npz"), code_hash)

    def load_state(self, parameters: object, *data: np.ndarray) -> State | None:
        """Key the checkpoint on `parameters` and `data`, and return any state saved under them."""
        digest = hashlib.sha256(f"{self.code_hash} {parameters}".encode())
        for array in data:
            digest.update(np.ascontiguousarray(array).data)
        self._key = digest.hexdigest()
        try:
            with self.path.open("rb") as file, np.load(file) as archive:
                state = dict(archive)
            return state if state.pop("key") == self._key else None
        except FileNotFoundError:
            return None
        except BadZipFile, EOFError, ValueError:
            logger.info("%s is corrupt, so sampling restarts from sweep 0", self.path)
            return None

    @property
    def is_due(self) -> bool:
        return time.monotonic() - self._last_save_time >= self.interval_seconds

    def save_state(self, state: State) -> None:
        with write_atomically(self.path) as temporary_path, temporary_path.open("wb") as file:
            np.savez(file, allow_pickle=False, key=self._key, **state)
        self._last_save_time = time.monotonic()

    def delete_file(self) -> None:
        self.path.unlink(missing_ok=True)
