"""Records as they were read, before any merging."""

import pyarrow as pa

from collegia.tables import paths
from collegia.tables.table import BOOL, INT, TEXT, TEXTS, Table

BYLINE = pa.list_(
    pa.struct(
        {
            "family": TEXT,
            "given": TEXT,
            "suffix": TEXT,
            "id": TEXT,
            "orcid": TEXT,
            "affiliations": TEXTS,
            "verbatim": TEXT,
            "undivided": BOOL,
            "places_skipped": INT,
        }
    )
)

# In input order. The columns are the fields of `collegia.io.records.Record`.
RECORDS = Table(
    paths.RECORDS,
    {
        "source": TEXT,
        "format": TEXT,
        "id": TEXT,
        "year": INT,
        "title": TEXT,
        "abstract": TEXT,
        "keywords": TEXTS,
        "text": TEXT,
        "doi": TEXT,
        "venue": TEXT,
        "authors": BYLINE,
    },
)

# One row per input file or archive member; `source` joins it to its records.
FILES = Table(
    paths.FILES,
    {
        "source": TEXT,
        "format": TEXT,  # empty when not recognised
        "records": INT,  # rows in RECORDS
        "skipped": pa.list_(pa.struct({"reason": TEXT, "count": INT})),  # entries that are no paper
        "error": TEXT,  # why the file was refused or not read in full
    },
)
