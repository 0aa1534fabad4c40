"""`collegia history`: the history of an author's group, with the papers behind each event."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from collegia.cli.options import add_directory_argument
from collegia.cli.query_output import print_frames, print_line
from collegia.errors import UserError
from collegia.tables.paths import MAIN_METHOD

if TYPE_CHECKING:
    from collegia.diachronic.history import History, Membership, Row

MAX_NAMES = 5
MAX_INSIGNIFICANT_EVENTS = 5  # between two periods, where a giant has hundreds
STATUS_LABELS = {
    "unaffiliated": "in no community",
    "inactive": "no papers",
    "not computed": "unknown: the method was not computed",
    "dormant": "dormant: it has no community of its own, and resumes later",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("author", nargs="+", metavar="AUTHOR", help="a name or an author ID")
    add_directory_argument(parser)
    parser.add_argument(
        "--method",
        default=MAIN_METHOD,
        help=f"the community detection method, such as k3 (default: {MAIN_METHOD})",
    )
    parser.add_argument(
        "--papers",
        type=int,
        default=3,
        metavar="N",
        help="papers to print before and after each event (default: 3; 0 for all)",
    )
    parser.add_argument("--csv", action="store_true", help="print CSV, with all the papers")


def run(arguments: Namespace) -> None:
    if arguments.papers < 0:
        raise UserError(f"--papers must be 0 or more, not {arguments.papers}.")
    from collegia.diachronic.history import read_history

    history = read_history(arguments.directory, " ".join(arguments.author), arguments.method)
    if arguments.csv:
        print_frames([history.rows])
        return
    for line in _format_history(history, arguments.method, arguments.papers or None):
        print_line(line)


def _format_history(history: History, method: str, max_papers: int | None) -> Iterator[str]:
    rows = history.rows.to_pylist()
    titles = {row["lineage"]: f"Lineage {row['lineage']}: {row['lineage_name']}" for row in rows}
    yield f"{history.name} [{history.author_id}], by {method}"
    for membership in history.memberships:
        yield f"  {membership.period}  {_format_membership(membership, titles)}"
    for lineage, lineage_rows in groupby(rows, lambda row: row["lineage"]):
        yield from ("", titles[lineage])
        for (kind, _), group in groupby(lineage_rows, lambda row: (row["kind"], row["period"])):
            if kind == "event":
                yield from (f"    {line}" for line in _format_events(list(group), max_papers))
            else:
                yield from _format_period(next(group), history.name)


def _format_period(row: Row, author_name: str) -> Iterator[str]:
    if row["kind"] != "community":
        yield f"  {row['period']}  {STATUS_LABELS[row['kind']]}"
        return
    absence = "" if row["member"] else f", without {author_name}"
    yield f"  {row['period']}  {row['name']} (size {row['size']:,}{absence})"
    if row["giant"]:
        yield "    A giant community, which spans a field and is not a research group."
    if row["salient_authors"]:
        yield f"    Salient: {_join_names(row['salient_authors'])}"


def _format_events(rows: Sequence[Row], max_papers: int | None) -> Iterator[str]:
    """Format the events between two periods, of which the significant ones come first in `rows`."""
    limit = sum(bool(row["significant"]) for row in rows) + MAX_INSIGNIFICANT_EVENTS
    for row in rows[:limit]:
        yield from _format_event(row, max_papers)
    if len(rows) > limit:
        yield f"? And {len(rows) - limit:,} more that may be noise, which --csv lists"


def _format_membership(membership: Membership, titles: dict[int, str]) -> str:
    if membership.lineage is None:
        return STATUS_LABELS[membership.status]
    count = membership.community_count
    return titles[membership.lineage] + f" (main one of {count} communities)" * (count > 1)


def _format_event(row: Row, max_papers: int | None) -> Iterator[str]:
    if row["type"] == "continue" and not row["evidence"]:
        return
    description = f"{row['type']}, {row['source_period']} to {row['period']}"
    if row["type"] == "regroup":
        description += f", detected as a {row['detected_type']}"
    if row["type"] == "continue":
        yield f"- Not followed: {description}"
    elif row["q_value"] is None:
        yield f"? Not tested: {description}"
    else:
        verdict = "* SIGNIFICANT" if row["significant"] else "? May be noise"
        yield f"{verdict}: {description} (q = {row['q_value']:.3g})"
    if row["sources"] and row["targets"]:
        yield f"    From: {_join_names(row['sources'])}"
        yield f"    To: {_join_names(row['targets'])}"
    if row["part"] and max(len(row["sources"]), len(row["targets"])) > 2:
        yield f"    Counted part: {row['part']}"
    if row["total_before"] is not None:
        totals = f"among {row['total_before']:,} and {row['total_after']:,} papers"
        yield f"    Evidence: {row['evidence']} ({totals})"
    elif row["evidence"]:
        yield f"    Reason: {row['evidence']}"
    for side in "before", "after":
        columns = (row[f"{prefix}_{side}"] or () for prefix in ("years", "titles", "papers"))
        papers = list(zip(*columns, strict=True))
        for year, title, paper_id in papers[:max_papers]:
            yield f"      {side:6}  {year}  {title or '(no title)'} [{paper_id}]"
        if omitted_count := len(papers) - len(papers[:max_papers]):
            yield f"      {side:6}  and {omitted_count:,} more"


def _join_names(names: Sequence[str]) -> str:
    """Join the first `MAX_NAMES` of `names`, which may contain commas, and count the others."""
    omitted_count = len(names) - MAX_NAMES
    return "; ".join(names[:MAX_NAMES]) + f"; and {omitted_count:,} more" * (omitted_count > 0)
