"""Merging settings, and validating them into a complete configuration."""

import json
from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from difflib import get_close_matches
from typing import Any

from jsonschema import Draft202012Validator

from collegia.config.periods import sort_periods
from collegia.config.schema import Config, Schema, get_defaults, iter_settings, load_schema
from collegia.errors import UserError


def resolve_config(settings: Mapping[str, Any]) -> Config:
    """Return `settings` over the defaults, or refuse them, naming the key."""
    config = merge_settings(get_defaults(), settings)
    for key, node in iter_settings(load_schema()):
        group, name = _find_parent(config, key)
        group[name] = _validate_value(key, group[name], node)
    is_published = config["diachronic"]["rule"] == "published"
    if is_published and "graphs.counting" not in flatten_settings(settings):
        config["graphs"]["counting"] = "full"
    if isinstance(config["periods"], list):
        config["periods"] = sort_periods(config["periods"])
    return config


def merge_settings(base: Mapping[str, Any], changes: Mapping[str, Any]) -> Config:
    """Return `base` with `changes`, whose keys may be nested or dotted (`topics.count`)."""
    schema_by_key = dict(iter_settings(load_schema()))
    merged: Config = {}
    for key, value in (
        *_iter_dotted_items(base, schema_by_key),
        *_iter_dotted_items(changes, schema_by_key),
    ):
        group, name = _find_parent(merged, key)
        group[name] = deepcopy(value)
    return merged


def flatten_settings(settings: Mapping[str, Any]) -> Config:
    """Return `settings` by dotted key."""
    return dict(_iter_dotted_items(settings, dict(iter_settings(load_schema()))))


def is_text_setting(key: str) -> bool:
    """Return whether the setting holds IDs, words or paths, which no YAML type may replace."""
    node = dict(iter_settings(load_schema())).get("columns" if _is_column(key) else key, {})
    scalar: Schema = node.get("items") or node.get("additionalProperties") or node
    return "string" in scalar.get("type", ())


def _is_column(key: str) -> bool:
    return key.startswith("columns.") and key.count(".") == 1


def map_paths(settings: Mapping[str, Any], transform: Callable[[str], str]) -> Config:
    """Return `settings` with `transform` applied to every file name in them."""
    schema_by_key = dict(iter_settings(load_schema()))
    changed: Config = {}
    for key, value in _iter_dotted_items(settings, schema_by_key):
        node = schema_by_key.get(key, {})
        if node.get("items", node).get("format") == "path":
            value = _validate_value(key, value, node)
            if value:
                value = list(map(transform, value)) if isinstance(value, list) else transform(value)
        changed[key] = value
    return merge_settings({}, changed)


def _iter_dotted_items(
    settings: Mapping[str, Any], schema_by_key: Mapping[str, Schema], prefix: str = ""
) -> Iterator[tuple[str, Any]]:
    for name, value in settings.items():
        key = f"{prefix}{name}"
        members = [other for other in schema_by_key if other.startswith(f"{key}.")]
        if key == "columns" and isinstance(value, Mapping) and value:
            # Each column is a setting of its own, so that one can change and the others stay.
            yield from _iter_dotted_items(value, schema_by_key, f"{key}.")
        elif key in schema_by_key or _is_column(key):
            yield key, value
        elif isinstance(value, Mapping) and (members or value):
            yield from _iter_dotted_items(value, schema_by_key, f"{key}.")
        elif not members:
            raise UserError(f"Unknown setting `{key}`. {_suggest_key(key, list(schema_by_key))}")
        elif value is not None:
            raise UserError(f"`{key}` is a group of settings. Set one of: {', '.join(members)}.")


def _suggest_key(key: str, schema_by_key: list[str]) -> str:
    same_name = [other for other in schema_by_key if other.split(".")[-1] == key.split(".")[-1]]
    nearest = get_close_matches(key, schema_by_key, n=1, cutoff=0.8) or same_name
    nearest = nearest or get_close_matches(key, schema_by_key, n=1, cutoff=0.5)
    return f"Did you mean `{nearest[0]}`?" if nearest else "config/README.md lists the settings."


def _find_parent(config: Config, key: str) -> tuple[Config, str]:
    *groups, name = key.split(".")
    for group in groups:
        config = config.setdefault(group, {})
        if not isinstance(config, dict):
            raise UserError(f"`{group}` must be a mapping, since `{key}` is set too.")
    return config, name


def _validate_value(key: str, value: Any, node: Schema) -> Any:
    validator = Draft202012Validator(node)
    for interpretation in _iter_interpretations(value):
        if validator.is_valid(interpretation):
            return interpretation
    text = json.dumps(value, default=str, ensure_ascii=False)
    reason = next(validator.iter_errors(value))
    detail = "" if reason.context else f" ({reason.message})"
    raise UserError(f"`{key}` cannot be {text}{detail}.\n{node['description']}")


def _iter_interpretations(value: Any) -> Iterator[Any]:
    """Yield what a value may mean: YAML makes numbers of IDs and years, and text of `1e-2`."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    yield value
    if isinstance(value, str):
        yield _parse_number(value)
    if isinstance(value, Mapping) or value is None:
        return
    items = value if isinstance(value, list) else str(value).split(",")
    items = [item.strip() if isinstance(item, str) else item for item in items]
    yield [str(item) if type(item) in (int, float) else item for item in items]
    yield [_parse_number(item) for item in items]


def _parse_number(value: Any) -> Any:
    try:
        return json.loads(value, parse_constant=str)
    except TypeError, ValueError:
        return value
