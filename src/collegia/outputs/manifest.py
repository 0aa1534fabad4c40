"""The record of the files that collegia wrote. No other file is ever deleted or overwritten.

`results/.manifest/` has one JSON Lines file per job, so jobs on different hosts never append to
the same file. The first line describes the job, and each further line one file that it wrote.
"""

import contextlib
import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from collegia._utils.storage import commit_hook, hash_file, write_text
from collegia.errors import UserError
from collegia.outputs.legacy import list_legacy_outputs
from collegia.tables.paths import RESULTS

MANIFEST_DIRECTORY = f"{RESULTS}/.manifest"
OUTDATED_DIRECTORY = f"{RESULTS}/outdated"
LEGACY_JOB = "legacy"


class FileRecord(NamedTuple):
    """A file as it was written. `path` is relative to the run directory."""

    path: str
    size: int
    mtime_ns: int
    sha256: str


@dataclass
class JobRecord:
    """What a job read and wrote. `params` holds a hash of each of its rule's parameters."""

    name: str
    rule: str = ""
    wildcards: dict[str, str] = field(default_factory=dict)
    params: dict[str, str] = field(default_factory=dict)
    inputs: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    files: list[FileRecord] = field(default_factory=list)


class Manifest:
    """The job records of the run in `directory`, read once."""

    def __init__(
        self, directory: Path = Path(), hash_file: Callable[[Path], str] = hash_file
    ) -> None:
        self.directory = directory
        self._hash_file = hash_file
        record_files = sorted((directory / MANIFEST_DIRECTORY).glob("[!.]*.jsonl"))
        self.jobs = {path.stem: job for path in record_files if (job := _read_job(path))}
        self._files: dict[str, list[FileRecord]] = {}
        for job in self.jobs.values():
            self._index_files(job.files)

    @property
    def paths(self) -> Iterable[str]:
        return self._files.keys()

    def is_unmodified(self, path: str) -> bool:
        """Return whether the file at `path` exists and is one that collegia wrote."""
        return self._find_record(path) is not None

    def remove_files(self, paths: Iterable[str]) -> None:
        """Delete the unmodified files among `paths`, and the directories that this empties."""
        removed = [self.directory / path for path in paths if self.is_unmodified(path)]
        for file in removed:
            file.unlink()
        _remove_empty_parents(removed)

    def move_to_outdated(self, jobs: Iterable[JobRecord], except_paths: set[str]) -> None:
        """Move the unmodified outputs of `jobs` under `results/outdated/`, and forget the jobs."""
        jobs = list(jobs)
        paths = sorted({file.path for job in jobs for file in job.files} - except_paths)
        current = [record for path in paths if (record := self._find_record(path))]
        moved = [record._replace(path=get_outdated_path(record.path)) for record in current]
        self.remove_files(record.path for record in moved)
        check_no_conflicts(record.path for record in moved if self._exists(record.path))
        if moved:
            earlier = self.jobs.get("outdated", JobRecord("outdated")).files
            kept = [record for record in earlier if self._exists(record.path)]
            self.write_job(JobRecord("outdated", files=[*kept, *moved]))
        for source, target in zip(current, moved, strict=True):
            (self.directory / target.path).parent.mkdir(parents=True, exist_ok=True)
            (self.directory / source.path).replace(self.directory / target.path)
        _remove_empty_parents([self.directory / record.path for record in current])
        for job in jobs:
            job.files = [record for record in job.files if record.path in except_paths]
            if job.files:
                self.write_job(job)
            else:
                self._get_job_path(self.jobs.pop(job.name).name).unlink()

    def list_outdated(self) -> list[str]:
        """Return the former path of each file in `results/outdated/`."""
        paths = (path for path in self.paths if path.startswith(f"{OUTDATED_DIRECTORY}/"))
        return [
            path.replace(OUTDATED_DIRECTORY, RESULTS, 1) for path in filter(self._exists, paths)
        ]

    def adopt_legacy_outputs(self) -> list[str]:
        """Record the outputs of release 0.1.0, which kept no manifest, and return their paths."""
        paths = [] if self.jobs else list_legacy_outputs(self.directory)
        if paths:
            files = [_describe_file(self.directory / path, path) for path in paths]
            self.write_job(JobRecord(LEGACY_JOB, files=files))
        return paths

    def write_job(self, job: JobRecord) -> None:
        header = {key: value for key, value in vars(job).items() if key != "files"}
        lines = (json.dumps(line) + "\n" for line in [header, *job.files])
        write_text("".join(lines), self._get_job_path(job.name))
        self.jobs[job.name] = job
        self._index_files(job.files)

    @contextlib.contextmanager
    def record_job(self, job: JobRecord) -> Iterator[None]:
        """Delete the job's earlier outputs, and record each file that the block writes."""
        if earlier := self.jobs.get(job.name):
            self.remove_files(record.path for record in earlier.files)
        self.write_job(job)

        def record_file(scratch: Path, final: Path) -> None:
            if final.name.startswith("."):
                return
            path = final.relative_to(self.directory).as_posix()
            if self._exists(path) and not self.is_unmodified(path):
                check_no_conflicts([path])
            # Recorded before the rename, so that a kill leaves no unrecorded file.
            record = _describe_file(scratch, path)
            with self._get_job_path(job.name).open("a", encoding="utf-8") as file:
                file.write(json.dumps(record) + "\n")
            self._index_files([record])
            self.remove_files([get_outdated_path(path)])

        with commit_hook.set(record_file):
            yield

    def _find_record(self, path: str) -> FileRecord | None:
        file = self.directory / path
        if path not in self._files or not file.is_file():
            return None
        status = file.stat()
        for record in self._files[path]:
            if record.size == status.st_size and (
                record.mtime_ns == status.st_mtime_ns or record.sha256 == self._hash_file(file)
            ):
                return record
        return None

    def _index_files(self, records: Iterable[FileRecord]) -> None:
        for record in records:
            self._files.setdefault(record.path, []).append(record)

    def _exists(self, path: str) -> bool:
        return (self.directory / path).exists(follow_symlinks=False)

    def _get_job_path(self, name: str) -> Path:
        return self.directory / MANIFEST_DIRECTORY / f"{name}.jsonl"


def list_outputs(directory: Path) -> set[str]:
    """Return the paths that collegia has written under `results/` in `directory`."""
    return set(Manifest(directory).paths) or set(list_legacy_outputs(directory))


def get_outdated_path(path: str) -> str:
    return path.replace(RESULTS, OUTDATED_DIRECTORY, 1)


def hash_params(params: Mapping[str, Any]) -> dict[str, str]:
    texts = {name: json.dumps(value, sort_keys=True) for name, value in params.items()}
    return {name: hashlib.sha256(text.encode()).hexdigest()[:16] for name, text in texts.items()}


def check_no_conflicts(paths: Iterable[str]) -> None:
    """Raise `UserError` for files that are in the way of outputs, if there are any."""
    if conflicts := sorted(paths):
        listed = ", ".join(conflicts[:5]) + f" and {len(conflicts) - 5} more" * (len(conflicts) > 5)
        raise UserError(
            f"This run would overwrite {listed} in {Path.cwd()}, which collegia did not write or "
            "which changed since. Move or delete each file, or choose another directory with -d."
        )


def _describe_file(file: Path, path: str) -> FileRecord:
    status = file.stat()
    return FileRecord(path, status.st_size, status.st_mtime_ns, hash_file(file))


def _read_job(path: Path) -> JobRecord | None:
    # The text after the last line break is empty, or was truncated by a full disk.
    lines = path.read_text(encoding="utf-8").split("\n")[:-1]
    if not lines:
        return None
    header, *files = json.loads(f"[{','.join(lines)}]")
    return JobRecord(**header, files=[FileRecord(*file) for file in files])


def _remove_empty_parents(files: Iterable[Path]) -> None:
    for parent in sorted({file.parent for file in files}, reverse=True):
        # `results/` holds the manifest, so the removal stops below it.
        with contextlib.suppress(OSError):
            os.removedirs(parent)
