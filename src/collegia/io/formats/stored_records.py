"""Records that `collegia.read_records` returned, as `collegia.run` stores them again.

Unlike a user's table, they keep their format, database IDs and name parts, so they are merged and
disambiguated as the original files would be.
"""

from collegia.io.format import Entries, Format, ReadOptions
from collegia.io.records import Record
from collegia.io.source import Source
from collegia.names.author import Author

SUFFIX = ".collegia-records"


def _read_stored_records(source: Source, _options: ReadOptions) -> Entries:
    import pyarrow.parquet as pq

    with source.open() as file:
        for batch in pq.ParquetFile(file).iter_batches(1000):
            for row in map(_drop_nulls, batch.to_pylist()):
                authors = [Author(**_drop_nulls(author)) for author in row.pop("authors", [])]
                yield Record(**row, authors=authors)


def _drop_nulls(fields: dict) -> dict:
    return {name: value for name, value in fields.items() if value is not None}


STORED_RECORDS = Format(
    "records", lambda source, _options: source.path.endswith(SUFFIX), _read_stored_records
)
