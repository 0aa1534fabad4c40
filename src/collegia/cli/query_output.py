"""The common options and output functions of `experts`, `similar` and `validate`."""

import re
import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from collegia.cli.options import add_directory_argument

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def add_common_arguments(parser: ArgumentParser, *, top: bool = True) -> None:
    add_directory_argument(parser)
    if top:
        parser.add_argument(
            "--top",
            type=int,
            default=10,
            metavar="N",
            help="hits to print (default: 10; 0 for all)",
        )
    parser.add_argument(
        "--among",
        type=Path,
        metavar="TABLE",
        help="consider only the authors in this table or list",
    )
    parser.add_argument("--csv", action="store_true", help="print CSV")


def print_frames(frames: Iterable[pd.DataFrame | pa.Table]) -> None:
    """Print tables with the same columns as one CSV, in UTF-8 regardless of the locale."""
    from collegia._utils.spreadsheet import print_csv

    for number, frame in enumerate(frames):
        print_csv(frame, sys.stdout.buffer, header=not number)


def print_hit(rank: int, score: float, heading: str, details: Iterable[str]) -> None:
    print_line(f"{rank:3}. {score:.3f}  {heading}")
    for detail in filter(None, details):
        print_line(f"{'':12}{detail}")


def print_line(line: str) -> None:
    """Print `line` with control characters and unencodable characters replaced."""
    encoding = sys.stdout.encoding or "utf-8"
    print(CONTROL_CHARACTERS.sub(" ", line).encode(encoding, "replace").decode(encoding))
