"""A run's inputs and environment: enough to repeat it with `--config provenance.json`."""

import platform
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from collegia._utils.storage import hash_file


def describe_files(paths: Iterable[str]) -> list[dict[str, Any]]:
    """Return each file's path, size and SHA-256 hash."""
    return [
        {
            "path": path.encode(errors="replace").decode(),  # JSON requires valid UTF-8.
            "bytes": Path(path).stat().st_size,
            "sha256": hash_file(path),
        }
        for path in sorted(paths)
    ]


def build_provenance(
    config: Mapping[str, Any],
    inputs: list[dict[str, Any]],
    setting_files: Iterable[str],
    packages: Mapping[str, str],
) -> dict[str, Any]:
    return {
        "configuration": config,
        "packages": {**packages, "python": platform.python_version()},
        "platform": f"{platform.system()} {platform.machine()}",
        "setting_files": describe_files(setting_files),
        "inputs": inputs,
    }
