"""`collegia similar`: the nearest neighbours of a researcher or a document."""

from argparse import ArgumentParser, Namespace
from typing import Any

from collegia.cli.query_output import add_common_arguments, print_frames, print_hit
from collegia.errors import UserError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("author", nargs="+", metavar="AUTHOR", help="a name or an author ID")
    add_common_arguments(parser)
    parser.add_argument(
        "--new",
        action="store_true",
        help="exclude co-authors, and rank the others as future co-authors",
    )
    parser.add_argument(
        "--text-only", action="store_true", help="with --new, rank by textual similarity alone"
    )
    parser.add_argument(
        "--documents",
        action="store_true",
        help="list similar documents; AUTHOR is then a paper's ID or title",
    )


def run(arguments: Namespace) -> None:
    if arguments.documents and (arguments.new or arguments.among):
        raise UserError("--new and --among apply to authors, and cannot be used with --documents.")
    from collegia.affinity.queries import Affinity

    affinity, query = Affinity(arguments.directory), " ".join(arguments.author)
    if arguments.documents:
        rows = affinity.similar_documents(query, top=arguments.top)
    else:
        options = {name: getattr(arguments, name) for name in ("new", "text_only", "top", "among")}
        rows = affinity.similar(query, **options)
    if arguments.csv:
        print_frames([rows])
        return
    for rank, hit in enumerate(rows.to_dict("records"), 1):
        terms, paper = ", ".join(hit["terms"]), f"{hit['title']} [{hit['paper_id']}]"
        if arguments.documents:
            print_hit(rank, hit["score"], paper, [terms])
        else:
            print_hit(rank, hit["score"], _format_heading(hit), [terms, paper])


def _format_heading(hit: Any) -> str:
    details = [f"similarity {hit['similarity']:.3f}"] if hit["similarity"] != hit["score"] else []
    if count := hit["joint_papers"] or hit["shared_coauthors"]:
        noun = "joint paper" if hit["joint_papers"] else "shared co-author"
        details.append(f"{count} {noun}{'s' * (count > 1)}")
    return ", ".join([f"{hit['name']} [{hit['author_id']}]", *details])
