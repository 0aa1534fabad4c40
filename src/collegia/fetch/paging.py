"""Resumable download of all pages of a search, as JSON Lines."""

import json
import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from collegia._utils.progress import Progress
from collegia.errors import RunFailedError, UserError
from collegia.fetch.client import RESUME_HINT
from collegia.fetch.download import Download

logger = logging.getLogger(__name__)

Paper = dict[str, Any]

# The limits on consecutive pages, and on passes over all pages, that yield no new paper.
MAX_IDLE_PAGES = 10
MAX_IDLE_PASSES = 3


class Page(NamedTuple):
    papers: list[Any]
    # The number of results of the whole search, if the response states it.
    total: object
    # Empty on the last page.
    next_cursor: str
    # True if the request was retried, since every attempt advances a scroll by one page.
    may_follow_gap: bool = False


class ExpiredCursorError(Exception):
    """The service no longer accepts a cursor that it issued."""


@dataclass(frozen=True)
class Search:
    # Returns the page at a cursor. The cursor of the first page is empty.
    fetch_page: Callable[[str], Page]
    # Adds the data that a page omits from a paper.
    complete_paper: Callable[[Paper], Paper] = lambda paper: paper
    # If true, fewer results than the total cause another pass.
    has_exact_total: bool = False


def fetch_papers(search: Search, download: Download, limit: int | None = None) -> int:
    """Fetch the results of `search` that `download` lacks, and write its target file.

    An interrupted pass restarts from the first page, and papers are deduplicated by ID.

    Parameters
    ----------
    search
        The source of the pages.
    download
        The output, which may contain the papers of an earlier attempt.
    limit
        The maximum number of papers.

    Returns
    -------
    int
        The number of papers in the target file.
    """
    collector = _Collector(search, download, limit)
    idle_passes = 0
    while not collector.reached_limit:
        initial_count, is_full_pass = len(collector.ids), not download.resume_token
        interruption = collector.fetch_pages()
        idle_passes = 0 if len(collector.ids) > initial_count else idle_passes + 1
        may_have_more = search.has_exact_total and not (idle_passes and is_full_pass)
        is_incomplete = interruption or (collector.missing_count and may_have_more)
        if collector.reached_limit or not is_incomplete:
            break
        if interruption and idle_passes >= MAX_IDLE_PASSES:
            raise RunFailedError(
                f"{interruption} repeatedly, with "
                f"{len(collector.ids):,} of {collector.total:,} fetched. {RESUME_HINT}"
            )
        logger.warning(
            "%s. Restarting from the first page, with %s papers retained.",
            interruption or f"{collector.missing_count:,} papers are missing",
            f"{len(collector.ids):,}",
        )
    if not collector.ids:
        raise UserError("The search matches no paper. Check its spelling, or widen it.")
    if collector.missing_count and not collector.reached_limit:
        logger.warning(
            "The service counted %s papers and returned %s. Its index may have changed meanwhile.",
            f"{collector.total:,}",
            f"{len(collector.ids):,}",
        )
    download.write_target(compress=download.target.suffix == ".gz")
    return len(collector.ids)


class _Collector:
    def __init__(self, search: Search, download: Download, limit: int | None) -> None:
        self._search = search
        self._download = download
        self._limit = limit
        self.total = 0
        download.file.seek(0)
        self.ids = {_get_id(json.loads(line)) for line in download.file}
        self._progress = Progress("Papers fetched")
        self._progress.done = len(self.ids)
        if self.ids:
            logger.warning("Resuming after %s papers.", f"{len(self.ids):,}")

    @property
    def missing_count(self) -> int:
        return max(0, self.total - len(self.ids))

    @property
    def reached_limit(self) -> bool:
        return self._limit is not None and len(self.ids) >= self._limit

    def fetch_pages(self) -> str:
        """Fetch pages from the saved cursor. Return the cause of an early end, or ""."""
        seen_ids: set[str] = set()
        idle_pages = 0
        may_have_gap = False
        while idle_pages < MAX_IDLE_PAGES:
            try:
                page = self._search.fetch_page(self._download.resume_token)
            except ExpiredCursorError:
                self._download.save_checkpoint("")
                return "The search expired"
            if isinstance(page.total, int):
                self.total = page.total
                self._progress.total = min(page.total, self._limit or page.total)
            papers = {_get_id(paper): paper for paper in page.papers if isinstance(paper, dict)}
            idle_pages = idle_pages + 1 if seen_ids >= papers.keys() else 0
            seen_ids.update(papers)
            self._write_new_papers(papers)
            self._download.save_checkpoint(page.next_cursor)
            may_have_gap |= page.may_follow_gap
            if not page.next_cursor or self.reached_limit:
                return "A page was lost" if may_have_gap and self.missing_count else ""
        self._download.save_checkpoint("")
        return "The paging entered a cycle" if self.missing_count else ""

    def _write_new_papers(self, papers: dict[str, Paper]) -> None:
        for id, paper in papers.items():
            if id not in self.ids and not self.reached_limit:
                line = json.dumps(self._search.complete_paper(paper), separators=(",", ":"))
                self._download.file.write(line.encode() + b"\n")
                self.ids.add(id)
                self._progress.advance()


def _get_id(paper: Paper) -> str:
    return str(paper.get("id") or paper.get("arkIstex") or json.dumps(paper))
