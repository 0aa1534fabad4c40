"""A declared Parquet table: its path, its columns and its row order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.parquet as pq

from collegia._utils.storage import (
    FORMAT_VERSION,
    PathLike,
    check_version,
    report_corruption,
    require_file,
    write_atomically,
)

if TYPE_CHECKING:
    import pandas as pd

TEXT = pa.string()
TEXTS = pa.list_(TEXT)
INT = pa.int32()
INTS = pa.list_(INT)
FLOAT = pa.float64()
BOOL = pa.bool_()

VERSION_KEY = b"collegia.format_version"


@dataclass(frozen=True)
class Table:
    """Rows are stored sorted by `order`, so that equal content gives equal files."""

    path: str
    columns: Mapping[str, pa.DataType]
    order: tuple[str, ...] = ()

    @property
    def schema(self) -> pa.Schema:
        return pa.schema(self.columns, metadata={VERSION_KEY: str(FORMAT_VERSION)})

    def with_path(self, path: str) -> Table:
        return replace(self, path=path)

    def create_empty_frame(self) -> pd.DataFrame:
        return self.schema.empty_table().to_pandas()

    def write(self, rows: pd.DataFrame | pa.Table, path: PathLike) -> None:
        """Store the declared columns of `rows`; any others are dropped."""
        if not len(rows):
            table = self.schema.empty_table()
        else:
            table = pa.table([rows[name] for name in self.columns], schema=self.schema)
        if self.order:
            table = table.sort_by([(name, "ascending") for name in self.order])
        with write_atomically(path) as scratch:
            pq.write_table(table, scratch, compression="zstd")

    def read_arrow(self, path: PathLike, columns: Sequence[str] | None = None) -> pa.Table:
        with report_corruption(path), pq.ParquetFile(require_file(path)) as file:
            check_version(int(file.schema_arrow.metadata[VERSION_KEY]), path)
            return file.read(columns)

    def read(self, path: PathLike, columns: Sequence[str] | None = None) -> pd.DataFrame:
        """Return the rows. An integer column that holds nulls comes back as floats."""
        return self.read_arrow(path, columns).to_pandas()
