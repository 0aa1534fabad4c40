"""Errors and warnings about single rows or entries, which must not abort reading a file."""

import logging
from collections import Counter

from collegia.io.limits import UnreadableFileError
from collegia.io.records import SkippedEntry

logger = logging.getLogger(__name__)

MAX_REPORTED_ERRORS = 3
MISALIGNED_ROW = SkippedEntry("cells that do not fit the header")
NON_DATA_ROW = SkippedEntry("a line of text among the rows")


class Diagnostics:
    """Collects errors and warnings while a file is read, to report them at its end."""

    def __init__(self, file_name: str) -> None:
        self._file_name = file_name
        self._errors: list[str] = []
        self._error_count = 0
        self._first_locations: dict[str, str] = {}
        self._warning_counts: Counter[str] = Counter()

    def add_error(self, message: str) -> None:
        """Record that an entry or one of its values could not be read."""
        self._error_count += 1
        if self._error_count <= MAX_REPORTED_ERRORS:
            self._errors.append(message)

    def add_warning(self, location: str, message: str) -> None:
        """Record that a value was read, but may have been misinterpreted."""
        self._first_locations.setdefault(message, location)
        self._warning_counts[message] += 1

    def report_all(self) -> None:
        """Log each distinct warning once, then raise `UnreadableFileError` if there are errors."""
        for message, location in self._first_locations.items():
            repeat_count = self._warning_counts[message] - 1
            suffix = f" and {repeat_count:,} more" if repeat_count else ""
            logger.warning("%s, %s%s: %s", self._file_name, location, suffix, message)
        if self._errors:
            omitted_count = self._error_count - len(self._errors)
            suffix = f" ({omitted_count:,} more.)" if omitted_count else ""
            raise UnreadableFileError(" ".join(self._errors) + suffix)
