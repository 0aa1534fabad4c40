"""Reading of all inputs: format detection, and parallel parsing in a deterministic order.

The work is divided into tasks by file counts and sizes only, so the result does not depend on the
number of cores. A task returns archives and large files unread, and they are divided in turn.
"""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import batched, groupby
from operator import countOf
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from collegia._utils.parallel import TaskRunner, open_streaming_pool, stream_in_process
from collegia._utils.progress import Progress
from collegia._utils.storage import PathLike, write_atomically
from collegia.errors import RunFailedError, UserError
from collegia.io import archives, chunking, file_status
from collegia.io.file_status import FileStatus
from collegia.io.format import Format, ReadOptions, SkippedFileError, UnrecognizedFormatError
from collegia.io.formats.registry import FORMATS
from collegia.io.istex_downloads import FULL_TEXT_SUFFIX, REDUNDANT_FILE, Document, group_documents
from collegia.io.limits import MIB, UnreadableFileError
from collegia.io.listing import Listing, list_inputs
from collegia.io.records import Record, SkippedEntry
from collegia.io.source import Directory, DiskDirectory, OverlayDirectory, Source, close_archives

if TYPE_CHECKING:
    import pyarrow as pa

logger = logging.getLogger(__name__)

DEFAULT_OPTIONS = ReadOptions()

# Files that accompany exports and downloads, and are skipped without a warning.
AUXILIARY_SUFFIXES = (
    ".dtd", ".ent", ".mod", ".xsd", ".xsl", ".md5", "manifest.json", "file.corpus"
)  # fmt: skip
AUXILIARY_FILE = "a schema, checksum or manifest"

TARGET_TASK_COUNT = 64
MAX_DOCUMENTS_PER_TASK = 500
MAX_EVENTS_PER_BATCH = 2_000

# Below this estimated input size, starting workers takes longer than they save.
MIN_PARALLEL_BYTES = 8 * MIB
# Terms of the estimate: the fixed cost of a file, and the typical expansion of an archive.
FILE_OVERHEAD_BYTES = 2048
TYPICAL_COMPRESSION_RATIO = 5


class _DeferredFile(NamedTuple):
    """An archive or a large file, to be divided into further tasks."""

    directory: Directory
    path: str
    size: int
    # An index into `FORMATS`, which avoids pickling the format. None for an archive.
    format_index: int | None


class _Batch(NamedTuple):
    converted_entries: Any
    record_count: int
    statuses: list[FileStatus]


type BatchConverter[T] = Callable[[list[Record | SkippedEntry]], T]
type _Event = Record | SkippedEntry | FileStatus | _DeferredFile
type _ReadTask = Callable[[], Iterator[_Event]]


def read_record_table(
    inputs: Iterable[PathLike], options: ReadOptions = DEFAULT_OPTIONS, cores: int = 1
) -> pa.Table:
    """Read all records into memory, and log a warning for whatever is skipped.

    Parameters
    ----------
    inputs
        Files, directories, glob patterns and archives.
    options
        The settings that affect reading.
    cores
        The maximum number of worker processes.

    Returns
    -------
    pyarrow.Table
        One row per record in input order, before deduplication, in the `RECORDS` schema.

    Raises
    ------
    UserError
        If an input does not exist, or the inputs contain no record.
    """
    # Imported here because `collegia read` and its workers do not need pyarrow.
    from collegia.io import record_table

    reader = InputReader(inputs, options, record_table.build_record_batch, cores)
    table = record_table.concatenate_batches(reader)
    file_status.check_any_record(reader.files)
    for line in file_status.describe_unread_entries(reader.files):
        logger.warning("%s", line)
    return table


def store_inputs(
    inputs: Iterable[PathLike],
    options: ReadOptions,
    records_path: PathLike,
    files_path: PathLike,
    cores: int = 1,
) -> list[FileStatus]:
    """Stream the records to `records_path`, and write and return the status of each file."""
    from collegia.io import record_table

    reader = InputReader(inputs, options, record_table.build_record_batch, cores)
    with write_atomically(records_path) as temp_path:
        record_table.write_record_batches(reader, temp_path)
        file_status.check_any_record(reader.files)
    record_table.write_file_statuses(reader.files, files_path)
    return reader.files


class InputReader[T]:
    """An iterable over the entries of all inputs, in batches and in input order.

    Parameters
    ----------
    inputs, options, cores
        As for `read_record_table`.
    convert_batch
        Converts a list of entries to the value that is yielded. It runs in the worker process.

    Attributes
    ----------
    files
        The status of every file, available once the iteration has ended.
    """

    def __init__(
        self,
        inputs: Iterable[PathLike],
        options: ReadOptions,
        convert_batch: BatchConverter[T],
        cores: int = 1,
    ) -> None:
        self.listings = list_inputs(os.fspath(path) for path in inputs)
        self.options = options
        self.convert_batch = convert_batch
        self.cores = cores
        self.files: list[FileStatus] = []

    def __iter__(self) -> Iterator[T]:
        statuses: list[FileStatus] = []
        progress = Progress("Records read")
        for result in self._iter_results():
            if isinstance(result, _Batch):
                statuses += result.statuses
                progress.advance(result.record_count)
                yield result.converted_entries
            else:
                statuses.append(result)
        self.files = file_status.merge_statuses(statuses)

    def _iter_results(self) -> Iterator[_Batch | FileStatus]:
        options = self.options
        cores = self.cores if self.cores > 1 and _is_large_input(self.listings) else 1
        with open_streaming_pool(cores) as run_in_pool:

            def run_batched(tasks: Iterable[_ReadTask]) -> Iterator[Any]:
                return run_in_pool(
                    partial(_iter_batches, task, options, self.convert_batch) for task in tasks
                )

            tasks = (
                task
                for listing in self.listings
                for task in _create_file_tasks(DiskDirectory(listing.root), listing.paths, options)
            )
            yield from _run_tasks(tasks, options, run_batched)
        for listing in self.listings:
            yield from _report_ignored(DiskDirectory(listing.root), listing.ignored)
        close_archives()


# Scheduling


def _is_large_input(listings: Iterable[Listing]) -> bool:
    """Return whether the files' estimated uncompressed size reaches `MIN_PARALLEL_BYTES`."""
    total_bytes = 0
    for listing in listings:
        directory = DiskDirectory(listing.root)
        for path in listing.paths:
            # The task that reads the file reports the error.
            with suppress(OSError):
                is_compressed = directory.read_head(path, 8).startswith(archives.ARCHIVE_SIGNATURES)
                ratio = TYPICAL_COMPRESSION_RATIO if is_compressed else 1
                total_bytes += FILE_OVERHEAD_BYTES + ratio * directory.get_size(path)
            if total_bytes >= MIN_PARALLEL_BYTES:
                return True
    return False


def _create_file_tasks(
    directory: Directory, paths: list[str], options: ReadOptions
) -> Iterator[_ReadTask]:
    documents = group_documents(paths)
    task_size = min(len(documents) // TARGET_TASK_COUNT + 1, MAX_DOCUMENTS_PER_TASK)
    for group in batched(documents, task_size, strict=False):
        yield partial(_read_documents, directory, group, options)


def _create_chunk_tasks(
    source: Source, format_index: int, options: ReadOptions, errors: list[str]
) -> Iterator[_ReadTask]:
    """Yield one task per chunk. An error in splitting is appended to `errors`."""
    split = FORMATS[format_index].split
    assert split
    try:
        for chunk in split(source) or ():
            yield partial(_read_chunk, source.directory, source.path, chunk, format_index, options)
    except (UserError, *archives.READ_ERRORS) as error:
        errors.append(_describe_error(error, source.name))


def _run_tasks(tasks: Iterable[_ReadTask], options: ReadOptions, run: TaskRunner) -> Iterator[Any]:
    """Yield the results of `run(tasks)`, with each deferred file replaced by its results."""
    for result in run(tasks):
        if isinstance(result, _DeferredFile):
            yield from _read_deferred_file(result, options, run)
        else:
            yield result


def _read_deferred_file(
    file: _DeferredFile, options: ReadOptions, run: TaskRunner
) -> Iterator[Any]:
    source = Source(file.directory, file.path)
    errors: list[str] = []
    if file.format_index is not None:
        yield from run(_create_chunk_tasks(source, file.format_index, options, errors))
    else:
        try:
            with archives.open_archive(source) as contents:
                if contents.error:
                    yield FileStatus(source.name, error=contents.error)
                tasks = _create_file_tasks(contents.directory, contents.paths, options)
                yield from _run_tasks(tasks, options, run)
                yield from _report_ignored(contents.directory, contents.ignored)
        except UserError as error:
            errors.append(str(error))
    yield from (FileStatus(source.name, error=error) for error in errors)


def _report_ignored(directory: Directory, ignored: list[tuple[str, str]]) -> Iterator[FileStatus]:
    for path, reason in ignored:
        yield FileStatus.from_skip_reason(directory.get_name(path), reason)


def _iter_batches(
    task: _ReadTask, options: ReadOptions, convert_batch: BatchConverter[Any]
) -> Iterator[_Batch | _DeferredFile]:
    """Run `task`, and group its entries and statuses into batches."""
    events = _expand_small_archives(task(), options)
    for is_deferred, group in groupby(events, lambda event: type(event) is _DeferredFile):
        if is_deferred:
            yield from cast(Iterator[_DeferredFile], group)
            continue
        for batch in batched(group, MAX_EVENTS_PER_BATCH, strict=False):
            entries = [event for event in batch if isinstance(event, (Record, SkippedEntry))]
            statuses = [event for event in batch if isinstance(event, FileStatus)]
            yield _Batch(convert_batch(entries), countOf(map(type, entries), Record), statuses)


def _expand_small_archives(events: Iterator[_Event], options: ReadOptions) -> Iterator[_Event]:
    """Read small archives within the task, since the parent process would read them serially."""
    for event in events:
        if isinstance(event, _DeferredFile) and event.size < chunking.CHUNK_BYTES:
            yield from _read_deferred_file(event, options, stream_in_process)
        else:
            yield event


# Reading single files


def _read_documents(
    directory: Directory, documents: Iterable[Document], options: ReadOptions
) -> Iterator[_Event]:
    for document in documents:
        has_record = False
        for path in document.paths:
            if has_record:
                yield FileStatus.from_skip_reason(directory.get_name(path), REDUNDANT_FILE)
                continue
            for event in _read_file(directory, path, options, document):
                has_record = has_record or isinstance(event, Record)
                yield event


def _read_chunk(
    directory: Directory, path: str, chunk: chunking.Chunk, format_index: int, options: ReadOptions
) -> Iterator[_Event]:
    source = Source(OverlayDirectory(directory, path, chunk.content), path)
    return _read_source(source, FORMATS[format_index], options, Document([path]), chunk.line_offset)


def _read_file(
    directory: Directory, path: str, options: ReadOptions, document: Document
) -> Iterable[_Event]:
    try:
        source = Source(directory, path)
        if archives.is_archive(source):
            return [_DeferredFile(directory, path, source.size, None)]
        archives.check_document_expansion(source)
        format = _detect_format(source, options)
        if format is None:
            return [_report_unrecognized(source)]
        if format.split and source.size > 2 * chunking.CHUNK_BYTES and format.split(source):
            return [_DeferredFile(directory, path, source.size, FORMATS.index(format))]
    except MemoryError, RunFailedError:
        raise
    except Exception as error:
        name = directory.get_name(path)
        return [FileStatus(name, error=_describe_error(error, name))]
    return _read_source(source, format, options, document)


def _detect_format(source: Source, options: ReadOptions) -> Format | None:
    if not source.head or _is_auxiliary(source):
        return None
    return next((format for format in FORMATS if format.detect(source, options)), None)


def _read_source(
    source: Source, format: Format, options: ReadOptions, document: Document, line_offset: int = 0
) -> Iterator[_Event]:
    """Yield the entries of `source`, and then its status."""
    record_count = 0
    skip_counts: dict[str, int] = {}
    format_name, message = format.name, ""
    try:
        for entry in format.read(source, options):
            if isinstance(entry, Record):
                entry.source = source.name
                format_name = entry.format = entry.format or format.name
                record_count += 1
                if document.istex_id:
                    _add_istex_fields(entry, source, document)
            else:
                skip_counts[entry.reason] = skip_counts.get(entry.reason, 0) + 1
            yield entry
    except UnrecognizedFormatError:
        yield _report_unrecognized(source)
        return
    except SkippedFileError as reason:
        yield FileStatus.from_skip_reason(source.name, str(reason))
        return
    except MemoryError, RunFailedError:
        raise
    except Exception as error:
        message = _describe_error(error, source.name, line_offset)
    skipped, companion_names = tuple(skip_counts.items()), tuple(source.companion_names)
    yield FileStatus(source.name, format_name, record_count, skipped, message, companion_names)


def _add_istex_fields(record: Record, source: Source, document: Document) -> None:
    """Fill a missing ID from the file name, and missing text from the sibling text file."""
    record.id = record.id or document.istex_id
    if not record.text and len(document.paths) > 1:
        file = source.find_sibling(document.istex_id + FULL_TEXT_SUFFIX)
        record.text = file.read_bytes().decode("utf-8-sig", errors="replace") if file else ""


def _describe_error(error: Exception, file_name: str, line_offset: int = 0) -> str:
    """Return the text of `FileStatus.error`, which does not repeat `file_name`."""
    if isinstance(error, UnreadableFileError) and error.line:
        return f"Line {error.line + line_offset:,}: {error}"
    if isinstance(error, UserError):
        return str(error).removeprefix(f"{file_name}: ")
    if isinstance(error, archives.READ_ERRORS):
        return archives.describe_read_error(error)
    return f"Unexpected content ({error!r:.200}). Export it again."


def _report_unrecognized(source: Source) -> FileStatus:
    if not source.preview.strip() and source.size < 100:
        return FileStatus.from_skip_reason(source.name, file_status.EMPTY_FILE)
    reason = AUXILIARY_FILE if _is_auxiliary(source) else file_status.UNRECOGNIZED_FILE
    return FileStatus.from_skip_reason(source.name, reason)


def _is_auxiliary(source: Source) -> bool:
    return source.path.lower().endswith(AUXILIARY_SUFFIXES)
