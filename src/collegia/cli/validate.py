"""`collegia validate`: compare computed neighbours with researchers' own lists."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from collegia.cli.query_output import add_common_arguments, print_frames


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "With --csv it prints each author's measures and lists."
    parser.add_argument(
        "rankings",
        type=Path,
        metavar="RANKINGS",
        help="a table with the columns author, rank and neighbour; or author and 1, 2, 3...",
    )
    add_common_arguments(parser, top=False)
    parser.add_argument(
        "--among-listed", action="store_true", help="consider only the authors in RANKINGS"
    )
    parser.add_argument(
        "--skip-unknown", action="store_true", help="skip names that match no unique author"
    )


def run(arguments: Namespace) -> None:
    from collegia.affinity.queries import Affinity

    options = {name: getattr(arguments, name) for name in ("among", "among_listed", "skip_unknown")}
    validation = Affinity(arguments.directory).validate(arguments.rankings, **options)
    if arguments.csv:
        print_frames([validation.scores])
        return
    for title, table in (
        (f"Means (lists: {validation.scores['author_id'].nunique():,})", validation.summary),
        ("\nDistributions: quartiles, and people in each range", validation.distributions),
    ):
        print(title)
        print(table.to_string(index=False, na_rep="-", float_format="{:.3f}".format))
