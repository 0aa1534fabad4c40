"""Loading xlsx, xlsb, xls and ods workbooks under a memory limit.

calamine allocates the whole rectangle between a sheet's outermost cells, and aborts the process if
an allocation fails. It has no setting for a limit, so it runs in a subprocess under an rlimit.
"""

import io
import resource
import signal
import sys
from functools import partial
from typing import Any
from zipfile import ZipFile, is_zipfile

from collegia._utils.parallel import WorkerExitError, run_isolated
from collegia.io import limits
from collegia.io.limits import UnreadableFileError

# The non-empty rows of a sheet, by their 1-based row numbers.
Sheet = dict[int, list[Any]]

_MEMORY_MESSAGE = (
    "Loading the workbook exceeds the memory limit of "
    f"{limits.format_size(limits.WORKBOOK_BASE_BYTES)} plus "
    f"{limits.WORKBOOK_MEMORY_RATIO} times its uncompressed size. Delete any cells far below "
    "or to the right of the table (Ctrl+End selects the last one), or save the table as CSV."
)


def load_sheets(content: bytes) -> dict[str, Sheet]:
    """Return the worksheets of a workbook by name, or raise `UnreadableFileError`."""
    try:
        return run_isolated(partial(_parse_sheets, content))
    except (MemoryError, WorkerExitError) as error:
        if isinstance(error, WorkerExitError) and error.returncode != -signal.SIGABRT:
            raise
        raise UnreadableFileError(_MEMORY_MESSAGE) from error


def _parse_sheets(content: bytes) -> dict[str, Sheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum

    try:
        _limit_memory(content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        return {
            sheet.name: _collect_rows(
                workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
            )
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet
        }
    except MemoryError:
        raise
    except BaseException as error:  # A Rust panic is not an Exception.
        # calamine itself rejects a rectangle of more than 100 million cells.
        if "Cell limit exceeded" in str(error):
            raise MemoryError from error
        raise UnreadableFileError(f"The workbook is corrupt ({error}). Save it again.") from error


def _collect_rows(sheet: Any) -> Sheet:
    rows = enumerate(sheet.iter_rows(), 1)
    return {number: cells for number, cells in rows if cells.count("") < len(cells)}


def _limit_memory(content: bytes) -> None:
    size = len(content)
    if content.startswith(b"PK") and is_zipfile(io.BytesIO(content)):
        size = sum(member.file_size for member in ZipFile(io.BytesIO(content)).infolist())
    max_bytes = limits.WORKBOOK_BASE_BYTES + limits.WORKBOOK_MEMORY_RATIO * size
    # An abort at the limit is expected, and must not leave a core dump.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_DATA)
    # Only Linux applies RLIMIT_DATA to mapped memory.
    if sys.platform == "linux" and not 0 <= soft_limit < max_bytes:
        resource.setrlimit(resource.RLIMIT_DATA, (max_bytes, hard_limit))
