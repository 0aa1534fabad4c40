"""`collegia experts`: rank researchers by their expertise on a text."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from collegia.cli.query_output import add_common_arguments, print_frames, print_hit, print_line
from collegia.errors import UserError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "text", nargs="*", metavar="TEXT", help="a keyword or an abstract; - reads standard input"
    )
    parser.add_argument(
        "--queries", type=Path, metavar="TABLE", help="submissions, with id, title and abstract"
    )
    add_common_arguments(parser)
    parser.add_argument(
        "--exclude-authors",
        action="store_true",
        help="exclude each submission's authors (its column `authors`) and their co-authors",
    )
    parser.add_argument(
        "--exclude",
        action="append",
        default=[],
        metavar="AUTHOR",
        help="exclude this author and their co-authors; may be repeated",
    )
    parser.add_argument(
        "--evidence", action="store_true", help="add each hit's terms and papers to the CSV"
    )


def run(arguments: Namespace) -> None:
    if bool(arguments.text) == bool(arguments.queries):
        raise UserError("Give either a text or --queries TABLE.")
    from collegia.affinity.queries import Affinity
    from collegia.affinity.user_tables import Submissions

    affinity = Affinity(arguments.directory)
    if arguments.queries:
        submissions = Submissions.from_table(arguments.queries)
    else:
        text = " ".join(arguments.text)
        submissions = Submissions.from_text(sys.stdin.read() if text == "-" else text)
    evidence = arguments.evidence or not arguments.csv
    options = arguments.top, arguments.among, arguments.exclude, arguments.exclude_authors
    hits = affinity.hits(submissions, *options, evidence)
    if arguments.csv:
        print_frames(hits)
        return
    for query, rows in enumerate(hits):
        if submissions.rows:
            title = submissions.texts[query].as_py().partition(" ; ")[0]
            print_line(f"{submissions.ids[query]}: {title:.100}")
        for rank, hit in enumerate(rows.to_pylist(), 1):
            papers = map("{} [{}]".format, hit["titles"], hit["paper_ids"], strict=True)
            heading = f"{hit['name']} [{hit['author_id']}]"
            print_hit(rank, hit["score"], heading, [", ".join(hit["terms"]), *papers])
