"""Where the library and the workflow's files are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent

# A wheel carries the workflow inside the package; a checkout has it at its root.
PIPELINE = PACKAGE / "_workflow" if (PACKAGE / "_workflow").is_dir() else PACKAGE.parents[1]
