from collections.abc import Mapping, Sequence
from typing import Any

from collegia.report.provenance import build_provenance
from collegia.tables import paths
from collegia.tables.store import ResultStore


def record_provenance(
    store: ResultStore,
    *,
    config: Mapping[str, Any],
    setting_files: Sequence[str],
    packages: Mapping[str, str],
) -> None:
    """Write the configuration, the input hashes and the versions of `packages`."""
    inputs = store.read_json(paths.INPUT_HASHES)["files"]
    store.write_json(paths.PROVENANCE, build_provenance(config, inputs, setting_files, packages))
