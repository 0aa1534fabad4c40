"""The `collegia` command."""

import argparse
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from collegia import __version__
from collegia.errors import USER_ERROR_STATUS, RunFailedError, UserError
from collegia.pipeline.process import exit_with_parent, reduce_garbage_collection

# Each is a module here with `add_arguments(parser)` and `run(arguments)`. Only the one that is
# asked for is imported, which keeps `--help` quick.
COMMANDS = {
    "run": "Analyse a corpus, or the demo.",
    "read": "Print the records that input files hold, one JSON object a line.",
    "history": "Print the history of an author's group, with the papers behind each event.",
    "experts": "Rank researchers for a text.",
    "similar": "List the researchers nearest to one.",
    "validate": "Compare computed neighbours with people's own lists.",
    "fetch": "Download a corpus.",
}

INTERRUPTED_STATUS = 130


def main(argv: Sequence[str] | None = None) -> int:
    exit_with_parent()
    reduce_garbage_collection()
    words = list(sys.argv[1:] if argv is None else argv)
    snakemake_arguments: list[str] = []
    if words[:1] == ["run"] and "--" in words:
        words, snakemake_arguments = words[: words.index("--")], words[words.index("--") + 1 :]
    arguments = build_parser(words[0] if words else "").parse_args(words)
    arguments.snakemake_arguments = snakemake_arguments
    _configure_logging()
    try:
        return arguments.run(arguments) or 0
    except BrokenPipeError:
        # The reader (`| head`) has closed the pipe, so the last flush must not fail.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (UserError, RunFailedError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1 if isinstance(error, RunFailedError) else USER_ERROR_STATUS
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return INTERRUPTED_STATUS


def _configure_logging() -> None:
    """Warnings and progress go to the terminal."""
    logger = logging.getLogger("collegia")
    logger.handlers = [logging.StreamHandler()]
    logger.getChild("progress").setLevel(logging.INFO)


def build_parser(command_name: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="collegia", description="Turn publications into an account of a research field."
    )
    parser.add_argument("--version", action="version", version=f"collegia {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, description in COMMANDS.items():
        command = commands.add_parser(name, help=description, description=description)
        if name == command_name:
            module = import_module(f"collegia.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser
