"""Size limits on input files, set well above real exports. docs/inputs.md lists them."""

from collegia.errors import UserError

MIB = 2**20
GIB = 2**30

# Applies to a file that is loaded whole. A file that is read in chunks may be larger.
MAX_IN_MEMORY_BYTES = 2 * GIB
# The limit for XML, whose element tree takes several times the memory of its text.
MAX_XML_TREE_BYTES = 256 * MIB
# Loading a workbook may allocate this much, plus a multiple of its uncompressed size.
WORKBOOK_BASE_BYTES = 256 * MIB
WORKBOOK_MEMORY_RATIO = 50

# An archive and its nested archives share a budget of uncompressed bytes: its size times
# MAX_EXPANSION_RATIO, clamped to the range from MIN_BUDGET_BYTES to MAX_BUDGET_BYTES.
MAX_EXPANSION_RATIO = 250
MIN_BUDGET_BYTES = 64 * MIB
MAX_BUDGET_BYTES = 256 * GIB
MAX_ARCHIVE_DEPTH = 4


class UnreadableFileError(UserError):
    """A file is malformed or exceeds a limit. The caller adds the file name to the message."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


def format_size(size: float) -> str:
    return f"{size / GIB:,.3g} GiB" if size >= GIB else f"{size / MIB:,.0f} MiB"


def check_fits_in_memory(size: int, limit: int = MAX_IN_MEMORY_BYTES) -> None:
    if size > limit:
        raise UnreadableFileError(
            f"The file is larger than {format_size(limit)}, the limit for a file that is "
            "read whole. Split it into several files."
        )
