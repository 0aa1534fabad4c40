import json

import pytest

from collegia.errors import UserError
from collegia.io.user_tables import read_user_table
from tests.io.formats.samples import to_csv, to_json_lines, to_objects, to_parquet, to_workbook

COLUMNS = {"label": ["name"], "replace by": [], "paper": ["paper id"]}
ROWS = [["Name", "Replace_By"], ["müller, a", "müller, ann"], ['"bo" li', ""]]


@pytest.fixture
def read_cells(tmp_path):
    def read_content(content, *required, **options):
        file = tmp_path / "list"
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        rows = read_user_table(file, COLUMNS, required, **options)
        return [tuple(row[name] for name in COLUMNS) for row in rows]

    return read_content


@pytest.mark.parametrize(
    "content",
    [
        'label\treplace by\nmüller, a\tmüller, ann\n\n"bo" li\n'.encode("utf-16"),
        to_csv([["Label"], [], *ROWS], ";").encode("cp1252"),
        to_workbook(list=ROWS),
        to_parquet(to_objects(ROWS)),
        to_json_lines(to_objects(ROWS)),
        json.dumps(to_objects(ROWS), indent=1),
    ],
    ids=["VOSviewer", "title", "workbook", "Parquet", "JSON Lines", "JSON"],
)
def test_all_file_formats_agree(read_cells, content):
    assert read_cells(content, "label") == [("müller, a", "müller, ann", ""), ('"bo" li', "", "")]


def test_one_column_keeps_its_commas_with_or_without_a_header(read_cells):
    for header in ("name\n", ""):
        names = read_cells(f'{header}Ball, Ann\n"Li, Bo"\n', "label", bare_list="label")
        assert [row[0] for row in names] == ["Ball, Ann", "Li, Bo"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("who,replace by\na,b\n", "no column 'label'"),
        ("label,replace by\nBall, A,Ball, Ann\n", "row 2 has more cells"),
        ('{"label": "a"}\n{"label": \n', "line 3"),
        (b"PK\x03\x04 and no more", "workbook is corrupt"),
        ("", "no column 'label'"),
    ],
)
def test_error_names_the_file_and_the_cause(read_cells, content, message):
    with pytest.raises(UserError, match=f"list.*{message}"):
        read_cells(content, "label")


def test_missing_file_is_an_error(tmp_path):
    with pytest.raises(UserError, match="not a file"):
        read_user_table(tmp_path / "none", COLUMNS)
