"""Conversion of records and file statuses to Arrow, and streaming of records to Parquet."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from operator import attrgetter
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from collegia._utils.storage import PathLike
from collegia.io.file_status import FileStatus
from collegia.io.records import Record, SkippedEntry
from collegia.tables.records import FILES, RECORDS

ROW_GROUP_BYTES = 32 * 2**20


def build_record_batch(entries: list[Record | SkippedEntry]) -> pa.RecordBatch:
    """Return the records among `entries` in the `RECORDS` schema."""
    records = [entry for entry in entries if isinstance(entry, Record)]
    schema = RECORDS.schema
    return pa.RecordBatch.from_arrays(_build_columns(records, schema), schema=schema)


def concatenate_batches(batches: Iterable[pa.RecordBatch]) -> pa.Table:
    return pa.Table.from_batches(batches, RECORDS.schema)


def write_record_batches(batches: Iterable[pa.RecordBatch], path: PathLike) -> None:
    """Write `batches` as one Parquet file, with at most one row group in memory."""
    with pq.ParquetWriter(path, RECORDS.schema, compression="zstd") as writer:
        for row_group in _iter_row_groups(batches):
            writer.write_table(row_group)


def write_file_statuses(files: Sequence[FileStatus], path: PathLike) -> None:
    columns = {name: [getattr(file, name) for file in files] for name in FILES.columns}
    FILES.write(pa.table(columns, schema=FILES.schema), path)


def _build_columns(rows: Sequence[Any], fields: Iterable[pa.Field]) -> list[pa.Array]:
    return [_build_array(list(map(attrgetter(field.name), rows)), field.type) for field in fields]


def _build_array(values: list[Any], data_type: pa.DataType) -> pa.Array:
    if pa.types.is_list(data_type) and pa.types.is_struct(data_type.value_type):
        items = [item for value in values for item in value]
        offsets = pa.array([0, *accumulate(map(len, values))], pa.int32())
        fields = list(data_type.value_type)
        structs = pa.StructArray.from_arrays(_build_columns(items, fields), fields=fields)
        return pa.ListArray.from_arrays(offsets, structs)
    return pa.array(values, data_type)


def _iter_row_groups(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    pending: list[pa.RecordBatch] = []
    pending_bytes = 0
    for batch in batches:
        pending.append(batch)
        pending_bytes += batch.nbytes
        if pending_bytes >= ROW_GROUP_BYTES:
            yield concatenate_batches(pending)
            pending, pending_bytes = [], 0
    if pending:
        yield concatenate_batches(pending)
