"""The settings that `collegia run` keeps in a run directory, as `collegia.yaml`."""

import json
import os
import re
from pathlib import Path

import yaml

from collegia._utils.storage import FORMAT_VERSION, write_text
from collegia.config.files import read_mapping, read_settings
from collegia.config.schema import Config, get_defaults
from collegia.config.validation import flatten_settings, map_paths
from collegia.errors import UserError
from collegia.outputs.signatures import (
    LEGACY_SETTINGS_HEADER,
    SAVED_SETTINGS_NAME,
    SETTINGS_HEADER,
    is_saved_settings,
)

MAX_VALUE_LENGTH = 120


class SavedSettings:
    """Paths inside `directory` are stored relative to it, so they move with it."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory.absolute()
        self.path = self.directory / SAVED_SETTINGS_NAME

    def read_settings(self) -> Config:
        """Return the saved settings with absolute paths, or none if there is no file."""
        if not self.path.exists():
            return {}
        settings = read_settings(self.path, self.directory)
        if self.path.read_bytes().startswith(LEGACY_SETTINGS_HEADER.strip().encode()):
            return self._migrate_paths(settings)
        return settings

    def check_writable(self, settings: Config) -> None:
        """Raise `UserError` if saving `settings` would lose text that the user wrote."""
        if self.path.exists() and self._has_user_text() and not self._has_same_settings(settings):
            raise UserError(
                f"{self.path} holds text that collegia did not write, and this run would replace "
                "it. Make the changes in that file, or rename it and pass it with --config."
            )

    def write_settings(self, settings: Config) -> None:
        if not (self.path.exists() and self._has_user_text()):
            relative = make_paths_relative(settings, self.directory)
            stored = {"schema_version": FORMAT_VERSION, "inputs": [], **relative}
            write_text(SETTINGS_HEADER + _format_yaml(stored), self.path)

    def describe_inherited(self, saved: Config, changes: Config) -> str:
        """Return a message that lists the `saved` settings which `changes` leave in force."""
        default_values, changed = flatten_settings(get_defaults()), flatten_settings(changes)
        lines = [
            f"  {key}: {_truncate_text(json.dumps(value, ensure_ascii=False, default=str))}"
            for key, value in flatten_settings(make_paths_relative(saved, self.directory)).items()
            if key not in changed and value != default_values.get(key)
        ]
        heading = f"Using these saved settings from {self.path} (--reset keeps only the inputs):"
        return "\n".join([heading, *lines]) if lines else ""

    def _has_user_text(self) -> bool:
        """Edited values are carried over, but comments would be lost."""
        if not is_saved_settings(self.path):
            return True
        body = self.path.read_text(encoding="utf-8", errors="replace").partition("\n")[2]
        has_comment = re.search(r"(?:^|\s)#", body) is not None
        return has_comment and body != _format_yaml(read_mapping(self.path))

    def _has_same_settings(self, settings: Config) -> bool:
        default_values = flatten_settings(get_defaults())
        saved, requested = (
            default_values | flatten_settings(make_paths_relative(values, self.directory))
            for values in (self.read_settings(), settings)
        )
        return saved == requested

    def _migrate_paths(self, settings: Config) -> Config:
        """Release 0.1.0 saved absolute paths. Snakemake's logs name the former directories."""
        logs = (log.read_bytes() for log in self.directory.glob(".snakemake/log/*.log"))
        lines = (re.search(rb"(?m)^ *Working directory: (.+)$", log) for log in logs)
        former_directories = sorted({Path(os.fsdecode(line[1])) for line in lines if line})
        for former_directory in reversed(former_directories):
            settings = make_paths_relative(settings, former_directory)
        return map_paths(settings, lambda name: str(self.directory / name))


def read_config_file(path: Path) -> Config:
    """Read a configuration that the user named, which may be another run's saved settings."""
    if path.name == SAVED_SETTINGS_NAME and path.is_file() and is_saved_settings(path):
        return SavedSettings(path.parent).read_settings()
    return read_settings(path)


def make_paths_relative(settings: Config, directory: Path) -> Config:
    """Return `settings` with each absolute path inside `directory` relative to it."""

    def make_relative(name: str) -> str:
        path = Path(name)
        candidates = (path, path.parent.resolve() / path.name, path.resolve())
        for candidate in candidates if path.is_absolute() else ():
            for base in directory.absolute(), directory.resolve():
                if candidate.is_relative_to(base) and ".." not in candidate.relative_to(base).parts:
                    relative = str(candidate.relative_to(base))
                    return f"./{relative}" if relative.startswith("~") else relative
        return name

    return map_paths(settings, make_relative)


def _format_yaml(settings: Config) -> str:
    return yaml.safe_dump(settings, allow_unicode=True, sort_keys=False)


def _truncate_text(text: str) -> str:
    return text if len(text) <= MAX_VALUE_LENGTH else f"{text[:MAX_VALUE_LENGTH]}..."
