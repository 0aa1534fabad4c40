"""The status of each input file after reading, and the warnings derived from it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from collegia.errors import UserError

UNRECOGNIZED_FILE = "not in a known format"
EMPTY_FILE = "an empty file"
FULL_TEXT_FILE = "the full text of a paper that another file lists"
MAX_LISTED_ERRORS = 10
MAX_LISTED_NAMES = 3


class FileStatus(NamedTuple):
    """One row of the table of files."""

    source: str
    format: str = ""
    records: int = 0
    # Pairs of a reason and an entry count. The count is 0 if the whole file was skipped.
    skipped: tuple[tuple[str, int], ...] = ()
    error: str = ""
    # The other files that were opened to read this one.
    companion_names: tuple[str, ...] = ()

    @classmethod
    def from_skip_reason(cls, source: str, reason: str) -> FileStatus:
        return cls(source, skipped=((reason, 0),))


def merge_statuses(statuses: Iterable[FileStatus]) -> list[FileStatus]:
    """Return one status per file: merge those of its chunks, and mark full-text files as such."""
    files: dict[str, FileStatus] = {}
    for status in statuses:
        previous = files.get(status.source)
        files[status.source] = _merge_pair(previous, status) if previous else status
    for name in {name for file in files.values() for name in file.companion_names}:
        if name in files and not files[name].records:
            files[name] = FileStatus.from_skip_reason(name, FULL_TEXT_FILE)
    return list(files.values())


def _merge_pair(first: FileStatus, second: FileStatus) -> FileStatus:
    skip_counts = Counter(dict(first.skipped)) + Counter(dict(second.skipped))
    return FileStatus(
        first.source,
        first.format or second.format,
        first.records + second.records,
        tuple(skip_counts.items()),
        first.error or second.error,
        first.companion_names + second.companion_names,
    )


def describe_unread_entries(files: Sequence[FileStatus]) -> list[str]:
    """Return warning lines that cover every file and entry that yielded no record."""
    return [*_describe_errors(files), *describe_unusable_files(files), *_describe_skips(files)]


def _describe_errors(files: Sequence[FileStatus]) -> Iterator[str]:
    failed_files = [file for file in files if file.error]
    for file in failed_files[:MAX_LISTED_ERRORS]:
        suffix = f" Records read from it: {file.records:,}." if file.records else ""
        yield f"{file.source}: {file.error}{suffix}"
    if len(failed_files) > MAX_LISTED_ERRORS:
        yield f"Further files with read errors: {len(failed_files) - MAX_LISTED_ERRORS:,}."


def describe_unusable_files(files: Sequence[FileStatus]) -> Iterator[str]:
    """Yield one line each for the unrecognized, the empty and the header-only files."""
    for reason, label in (UNRECOGNIZED_FILE, "Not in a known format"), (EMPTY_FILE, "Empty"):
        if names := [file.source for file in files if file.skipped == ((reason, 0),)]:
            yield f"{label}, skipped: {_format_names(names)}."
    if names := [f.source for f in files if f.format and not (f.records or f.skipped or f.error)]:
        yield f"No records below the header: {_format_names(names)}."


def _format_names(names: Sequence[str]) -> str:
    text = ", ".join(names[:MAX_LISTED_NAMES])
    omitted_count = len(names) - MAX_LISTED_NAMES
    return f"{text} and {omitted_count:,} more" if omitted_count > 0 else text


def _describe_skips(files: Sequence[FileStatus]) -> Iterator[str]:
    """Yield one line per remaining reason for skipping entries or files."""
    counts: Counter[tuple[str, str]] = Counter()
    for file in files:
        for reason, count in file.skipped:
            counts["Entries" if count else "Files", reason] += count or 1
    for (unit, reason), count in counts.items():
        if reason not in (UNRECOGNIZED_FILE, EMPTY_FILE, FULL_TEXT_FILE):
            yield f"{unit} skipped ({count:,}): {reason}."


def check_any_record(files: Sequence[FileStatus]) -> None:
    """Raise `UserError` if no file yielded a record."""
    if any(file.records for file in files):
        return
    remedy = (
        "collegia reads database exports, publishers' XML, and tables with the columns `year` and "
        "`authors` (or those that the setting `columns` names). docs/inputs.md lists the formats."
    )
    lines = ["The inputs contain no usable record.", *describe_unread_entries(files), remedy]
    raise UserError("\n".join(lines))
