"""The configuration's JSON Schema, joined from one file per stage in workflow/schemas/config."""

from collections.abc import Iterator
from copy import deepcopy
from functools import cache
from typing import Any

import yaml

from collegia.locations import PIPELINE

Config = dict[str, Any]
Schema = dict[str, Any]


@cache
def load_schema() -> Schema:
    settings: Schema = {}
    for file in sorted((PIPELINE / "workflow" / "schemas" / "config").glob("*.yaml")):
        settings |= yaml.load(file.read_bytes(), Loader=yaml.CSafeLoader)
    return {"type": "object", "properties": settings}


def get_defaults() -> Config:
    """Return every setting at its default."""
    return _collect_defaults(load_schema())


def iter_settings(node: Schema, prefix: str = "") -> Iterator[tuple[str, Schema]]:
    """Yield each setting's dotted key and schema. A setting has a default; a group has none."""
    for name, child in node["properties"].items():
        if "default" in child:
            yield prefix + name, child
        else:
            yield from iter_settings(child, f"{prefix}{name}.")


def _collect_defaults(node: Schema) -> Any:
    if "default" in node:
        return deepcopy(node["default"])
    return {key: _collect_defaults(child) for key, child in node["properties"].items()}
