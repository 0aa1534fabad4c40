import json

import pandas as pd
import pyarrow.parquet as pq
import pytest

from collegia._utils.storage import FORMAT_VERSION, read_json, write_atomically, write_text
from collegia.errors import UserError
from collegia.tables.graphs import EDGES
from collegia.tables.table import VERSION_KEY

ROWS = pd.DataFrame({"source": ["b", "a"], "target": "c", "weight": [1.0, 2.0], "papers": [1, 2]})


def test_a_failed_write_leaves_the_old_file_alone(tmp_path):
    write_text("old", tmp_path / "file")
    with pytest.raises(OSError, match="full"), write_atomically(tmp_path / "file") as scratch:
        scratch.write_text("half of the n")
        raise OSError("full")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_row_order_does_not_change_a_table(tmp_path):
    EDGES.write(ROWS, tmp_path / "first")
    EDGES.write(ROWS[::-1], tmp_path / "second")
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()
    assert EDGES.read(tmp_path / "first")["weight"].tolist() == [2.0, 1.0]


def test_results_of_a_later_release_are_refused(tmp_path):
    later = FORMAT_VERSION + 1
    EDGES.write(ROWS, tmp_path / "table")
    table = pq.read_table(tmp_path / "table").replace_schema_metadata({VERSION_KEY: str(later)})
    pq.write_table(table, tmp_path / "table")
    (tmp_path / "json").write_text(json.dumps({"schema_version": later}))
    with pytest.raises(UserError, match="Upgrade collegia"):
        EDGES.read(tmp_path / "table")
    with pytest.raises(UserError, match="Upgrade collegia"):
        read_json(tmp_path / "json")


def test_every_table_and_json_file_carries_a_version(demo_results):
    versions = {
        file: int(pq.read_schema(file).metadata[VERSION_KEY])
        for file in demo_results.rglob("*.parquet")
    }
    # Exports are in other programs' formats.
    ours = [file for file in demo_results.rglob("*.json") if "exports" not in file.parts]
    versions |= {file: read_json(file)["schema_version"] for file in ours}
    assert set(versions.values()) == {FORMAT_VERSION}
