"""`collegia read`: what the inputs hold, before any merging."""

import argparse
import json
import logging
import os
import sys
from typing import Any

from collegia.cli.options import add_settings_arguments, read_settings_options
from collegia.io.file_status import check_any_record, describe_unread_entries
from collegia.io.format import ExcludedRecord, ReadOptions
from collegia.io.reader import InputReader
from collegia.io.records import Record, SkippedEntry
from collegia.names.author import Author

logger = logging.getLogger(__name__)

MAX_CORES = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs", nargs="+", metavar="INPUT", help="a file, directory, glob or archive"
    )
    add_settings_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    options = ReadOptions()
    if arguments.config or arguments.set:
        from collegia.config.validation import resolve_config

        options = ReadOptions(resolve_config(read_settings_options(arguments))["columns"])
    reader = InputReader(
        arguments.inputs, options, _format_json_lines, min(os.cpu_count() or 1, MAX_CORES)
    )
    sys.stdout.buffer.writelines(reader)
    sys.stdout.flush()
    check_any_record(reader.files)
    for line in describe_unread_entries(reader.files):
        logger.warning("%s", line)


def _format_json_lines(entries: list[Record | SkippedEntry]) -> bytes:
    descriptions = (
        _describe_record(entry) for entry in entries if isinstance(entry, Record | ExcludedRecord)
    )
    text = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in descriptions)
    return text.encode(errors="replace")


def _describe_record(entry: Record | ExcludedRecord) -> dict[str, Any]:
    if isinstance(entry, ExcludedRecord):
        return {**_describe_record(entry.record), "left_out": entry.reason}
    fields = ("id", "year", "title", "abstract", "keywords", "doi", "venue", "source")
    return {name: getattr(entry, name) for name in fields} | {
        "authors": [_describe_author(author) for author in entry.authors]
    }


def _describe_author(author: Author) -> dict[str, Any]:
    return {
        "family": author.family,
        "given": author.given,
        "id": author.id or author.orcid,
        "affiliations": author.affiliations,
    }
