"""Writes the settings, command and API references from the schema and the code: `make docs`."""

import argparse
import inspect
import json
import re
from annotationlib import Format
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from textwrap import dedent
from typing import Any

import collegia
from collegia.affinity.queries import Affinity
from collegia.cli.main import COMMANDS, build_parser
from collegia.config.schema import iter_settings, load_schema
from collegia.diachronic.api import CommunityMatching
from collegia.locations import PIPELINE

SETTINGS_HEADER = "| Setting | Default | Meaning |\n|---|---|---|\n"
# Classes that the public functions return.
RESULT_CLASSES = [Affinity, CommunityMatching]


def render_pages() -> dict[Path, str]:
    settings_page = PIPELINE / "config/README.md"
    introduction = settings_page.read_text("utf-8").partition(SETTINGS_HEADER)[0]
    return {
        settings_page: introduction + render_settings(),
        PIPELINE / "docs/reference/commands.md": "\n\n".join(render_commands()) + "\n",
        PIPELINE / "docs/reference/api.md": "\n\n".join(render_api()) + "\n",
    }


def render_settings() -> str:
    rows = [
        f"| `{key}` | `{json.dumps(node['default'])}` | {' '.join(node['description'].split())} |\n"
        for key, node in iter_settings(load_schema())
    ]
    return SETTINGS_HEADER + "".join(sorted(rows, key=lambda row: "." in row.split("`")[1]))


def render_commands() -> Iterator[str]:
    yield "# Commands"
    yield (
        "The exit status is 0 on success, 2 for an error in the inputs or settings, 1 for any "
        "other\nfailure and 130 after Ctrl-C. `make docs` generates this page."
    )
    for name in COMMANDS:
        yield from _render_command(_get_subcommands(build_parser(name))[name])


def _get_subcommands(parser: argparse.ArgumentParser) -> dict[str, argparse.ArgumentParser]:
    groups = (action.choices for action in parser._actions if isinstance(action.choices, dict))
    return next(groups, {})


def _render_command(parser: argparse.ArgumentParser) -> Iterator[str]:
    if subcommands := _get_subcommands(parser):
        for subcommand in subcommands.values():
            yield from _render_command(subcommand)
        return
    yield f"## {re.search(r'collegia .*', parser.prog)[0]}"  # type: ignore[index]
    yield from filter(None, [parser.description, parser.epilog])
    rows = ["| Argument | Meaning |", "|---|---|"]
    for action in parser._actions[1:]:
        value = "" if action.nargs == 0 else f"{action.metavar or action.dest.upper()}"
        usage = f"{', '.join(action.option_strings)} {value}".strip()
        rows.append(f"| `{usage}{'...' * (action.nargs in ('*', '+'))}` | {action.help} |")
    yield "\n".join(rows)


def render_api() -> Iterator[str]:
    yield "# Python API"
    yield (
        "[Python](../python.md) introduces these names. The examples assume\n"
        "`from collegia import *`. `make docs` generates this page."
    )
    exported = [getattr(collegia, name) for name in collegia.__all__]
    for value in sorted([*exported, *RESULT_CLASSES], key=inspect.isclass):
        prefix = "collegia." if value in exported else ""
        yield f"## {prefix}{value.__name__}"
        yield from _render_member(value.__name__, value)
        for name, member in vars(value).items() if inspect.isclass(value) else ():
            is_documented = inspect.isfunction(member) or isinstance(
                member, property | cached_property
            )
            if is_documented and not name.startswith("_"):
                yield f"### {value.__name__}.{name}"
                yield from _render_member(name, member)


def _render_member(name: str, value: Any) -> Iterator[str]:
    if inspect.isfunction(value) or "__init__" in getattr(value, "__dict__", {}):
        signature = inspect.signature(value, annotation_format=Format.STRING)
        parameters = [
            parameter.replace(annotation=parameter.empty)
            for parameter in signature.parameters.values()
            if parameter.name != "self"
        ]
        yield f"`{name}{inspect.Signature(parameters)}`"
    summary, *sections = re.split(r"(?m)^(\w[\w ]*)\n-{3,}\n", inspect.cleandoc(value.__doc__))
    yield summary.strip()
    for title, body in zip(sections[::2], sections[1::2], strict=True):
        if title == "Examples":
            yield f"```pycon\n{body.strip()}\n```"
        elif title in ("Parameters", "Attributes", "Returns", "Raises"):
            items = re.findall(r"(?m)^(\S.*)\n?((?: .*\n?)*)", body)
            lines = (f"- `{term}`: {' '.join(text.split())}".rstrip(": ") for term, text in items)
            yield "\n".join([f"{title}:\n", *lines])
        else:
            yield f"{title}: {dedent(body).strip()}"


if __name__ == "__main__":
    for path, text in render_pages().items():
        path.write_text(text, encoding="utf-8")
