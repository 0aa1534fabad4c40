"""The options that several commands share: `--directory`, `--config` and `--set`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any


def add_directory_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-d",
        "--directory",
        type=Path,
        default=Path(),
        metavar="DIR",
        help="the directory that holds results/ (default: here)",
    )


def add_settings_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--config", type=Path, metavar="FILE", help="a YAML configuration, or a provenance.json"
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="change one setting, as in topics.count=50; may be repeated",
    )


def read_settings_options(arguments: Namespace) -> dict[str, Any]:
    """Return the settings that the options give, without defaults."""
    from collegia.config.files import read_assignments
    from collegia.config.validation import merge_settings
    from collegia.outputs.saved_settings import read_config_file

    from_file = read_config_file(arguments.config) if arguments.config else {}
    return merge_settings(from_file, read_assignments(arguments.set))
