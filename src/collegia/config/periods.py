"""Periods and their names. A name states its years, so one period never depends on another."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from collegia.errors import UserError

WHOLE_CORPUS = "all"
NAME_PATTERN = r"\d{4}(?:-\d{4})?"


class Period(NamedTuple):
    """The years from `start` to `end`, both included."""

    start: int
    end: int

    @property
    def name(self) -> str:
        return f"{self.start:04}" if self.start == self.end else f"{self.start:04}-{self.end:04}"


def parse_period(text: str) -> Period:
    """Read `2000-2005` or `2007`.

    >>> parse_period("2000 – 2005")
    Period(start=2000, end=2005)
    """
    years = re.fullmatch(r"\s*(\d{4})\s*(?:[-–—]\s*(\d{4})\s*)?", text)
    if not years:
        raise UserError(f"periods: cannot read {text!r}. Write full years: 2000-2005, or 2007.")
    start, end = int(years[1]), int(years[2] or years[1])
    if end < start:
        raise UserError(f"periods: {text} ends before it starts. Write {end}-{start}.")
    return Period(start, end)


def normalize_period_name(text: str) -> str:
    """Return a period's name as the user wrote it, less spaces and with a plain hyphen."""
    period = parse_period(text)
    return period.name if text.strip().isdigit() else f"{period.start:04}-{period.end:04}"


def sort_periods(texts: Iterable[str]) -> list[str]:
    """Return the periods' names by first year and then last, each period once."""
    names = {parse_period(text): normalize_period_name(text) for text in texts}
    return [names[period] for period in sorted(names)]
