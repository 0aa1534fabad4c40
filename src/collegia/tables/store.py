"""Reading and writing the results of one run directory."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from collegia._utils import storage
from collegia.tables.paths import RESULTS, format_path

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from collegia.tables.table import Table


@dataclass(frozen=True)
class ResultStore:
    """The `results` directory of a run.

    Each method takes a declared table or a template from `collegia.tables.paths`, and the values
    of its wildcards. The period defaults to `all`.

    Parameters
    ----------
    directory
        The path of the `results` directory.
    readable_paths
        A job's declared inputs and outputs. Reading any other path is a bug in its rule, since
        Snakemake would not rerun the job when that file changes.
    wildcards
        Default values of the wildcards.
    """

    directory: Path = Path(RESULTS)
    readable_paths: Collection[str] | None = None
    wildcards: Mapping[str, Any] = field(default_factory=dict)

    def bind_wildcards(self, **wildcards: Any) -> Self:
        """Return a store in which these wildcards have default values."""
        return replace(self, wildcards={**self.wildcards, **wildcards})

    def get_path(self, result: Table | str, **wildcards: Any) -> Path:
        """Return the path of a result, to write to it."""
        return self.directory / self._format_path(result, wildcards).removeprefix(f"{RESULTS}/")

    def get_input_path(self, result: Table | str, **wildcards: Any) -> Path:
        """Return the path of a result, to read it."""
        path = self._format_path(result, wildcards)
        if self.readable_paths is not None and path not in self.readable_paths:
            raise RuntimeError(f"{path} is not among the rule's declared inputs")
        return self.get_path(result, **wildcards)

    def read_frame(
        self, table: Table, columns: Sequence[str] | None = None, **wildcards: Any
    ) -> pd.DataFrame:
        return table.read(self.get_input_path(table, **wildcards), columns)

    def read_arrow(
        self, table: Table, columns: Sequence[str] | None = None, **wildcards: Any
    ) -> pa.Table:
        return table.read_arrow(self.get_input_path(table, **wildcards), columns)

    def read_json(self, template: str, **wildcards: Any) -> dict[str, Any]:
        return storage.read_json(self.get_input_path(template, **wildcards))

    def write_table(self, table: Table, rows: pd.DataFrame | pa.Table, **wildcards: Any) -> None:
        table.write(rows, self.get_path(table, **wildcards))

    def write_json(self, template: str, content: Mapping[str, Any], **wildcards: Any) -> None:
        storage.write_json(content, self.get_path(template, **wildcards))

    def _format_path(self, result: Table | str, wildcards: Mapping[str, Any]) -> str:
        template = result if isinstance(result, str) else result.path
        return format_path(template, **{**self.wildcards, **wildcards})
