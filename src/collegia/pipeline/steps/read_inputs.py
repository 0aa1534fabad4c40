import logging
from collections.abc import Mapping, Sequence

from collegia.io.file_status import describe_unusable_files
from collegia.io.format import ReadOptions
from collegia.io.reader import store_inputs
from collegia.tables import paths
from collegia.tables.records import FILES, RECORDS
from collegia.tables.store import ResultStore

logger = logging.getLogger(__name__)


def read_inputs(
    store: ResultStore, *, inputs: Sequence[str], columns: Mapping[str, str], threads: int = 1
) -> None:
    """Write the records of `inputs`, by default the demo corpus, and each file's status."""
    files = store_inputs(
        inputs or [store.get_input_path(paths.DEMO_CORPUS)],
        ReadOptions(columns),
        store.get_path(RECORDS),
        store.get_path(FILES),
        threads,
    )
    # Read errors are not logged here, because the run summary lists them.
    for line in describe_unusable_files(files):
        logger.warning("%s", line)
