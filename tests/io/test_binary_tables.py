"""Sparse workbooks and corrupt Parquet files, as inputs and as user tables."""

import io
from contextlib import suppress
from zipfile import ZipFile

import openpyxl
import pytest

from collegia.errors import UserError
from collegia.io.user_tables import read_user_table
from tests.io.formats.samples import read_valid_content, to_objects, to_parquet
from tests.io.samples import read_content
from tests.runs import run_collegia

ROWS = [["year", "authors"], ["2003", "Ball, Ann"], ["2004", "Li, Bo"]]
PARQUET = to_parquet(to_objects(ROWS))


def build_xlsx(cells):
    workbook = openpyxl.Workbook()
    workbook.create_sheet("empty")
    for reference, value in cells.items():
        workbook.active[reference] = value
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()


def build_sparse_xlsx(reference):
    return build_xlsx({"A1": "year", "B1": "authors", "A2": 2003, "B2": "Li, Bo", reference: "x"})


def build_sparse_ods(row_gap, column_gap):
    cell = '<table:table-cell office:value-type="string"><text:p>x</text:p></table:table-cell>'
    rows = (
        f"<table:table-row>{cell}</table:table-row>"
        f'<table:table-row table:number-rows-repeated="{row_gap}"><table:table-cell/>'
        "</table:table-row><table:table-row>"
        f'<table:table-cell table:number-columns-repeated="{column_gap}"/>{cell}</table:table-row>'
    )
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="a">{rows}</table:table>')
    return content.getvalue()


def read_authors(path):
    return read_user_table(path, {"authors": [], "year": []}, ["authors"])


@pytest.mark.parametrize(
    "content",
    [
        *map(build_sparse_xlsx, ["Z1048576", "XFD1000", "XFD1048576"]),
        build_sparse_ods(1_000_000, 25),
    ],
    ids=["Z1048576", "XFD1000", "XFD1048576", "ods"],
)
def test_distant_cell_exceeds_memory_limit(content, tmp_path):
    records, status = read_content(content, tmp_path)
    assert records == []
    assert "memory limit of 256 MiB" in status.error
    with pytest.raises(UserError, match=r"input: .*memory limit.*Delete any cells"):
        read_authors(tmp_path / "input")


@pytest.mark.parametrize("reference", ["C1048576", "XFD3"])
def test_distant_cell_within_memory_limit_is_accepted(reference, tmp_path):
    assert [
        record.year for record in read_valid_content(build_sparse_xlsx(reference), tmp_path)
    ] == [2003]


def test_row_numbers_count_empty_rows(tmp_path):
    path = tmp_path / "table.xlsx"
    path.write_bytes(build_xlsx({"C3": "authors", "C4": "Ball, Ann", "C9": "Li, Bo"}))
    assert [row.location.rpartition(", ")[2] for row in read_authors(path)] == ["row 4", "row 9"]


@pytest.mark.parametrize(
    "content",
    [PARQUET[:4], PARQUET[:-1], PARQUET.replace(b"Ball", b"B\xffll")],
    ids=["magic number only", "truncated", "invalid UTF-8"],
)
def test_corrupt_parquet_names_the_file_and_the_remedy(content, tmp_path):
    path = tmp_path / "papers.parquet"
    path.write_bytes(content)
    expected = r"papers\.parquet: The Parquet file is truncated or corrupt .*copy it again"
    with pytest.raises(UserError, match=expected) as raised:
        read_authors(path)
    assert str(raised.value) in run_collegia("read", path, status=2).stderr


def test_no_corrupt_parquet_byte_loses_rows_silently(tmp_path):
    path = tmp_path / "table.parquet"
    row_counts = set()
    for index in range(4, len(PARQUET)):
        content = bytearray(PARQUET)
        content[index] ^= 1
        path.write_bytes(content)
        with suppress(UserError):
            row_counts.add(len(read_authors(path)))
    assert row_counts == {2}
