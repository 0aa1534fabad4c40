from collections.abc import Sequence

from collegia.io.listing import list_input_files
from collegia.report.provenance import describe_files
from collegia.tables import paths
from collegia.tables.store import ResultStore


def hash_inputs(store: ResultStore, *, inputs: Sequence[str]) -> None:
    """Write the size and SHA-256 hash of each file that `inputs` name."""
    files = describe_files(list_input_files(inputs))
    store.write_json(paths.INPUT_HASHES, {"files": files})
