import csv

import pandas as pd
import pytest

from collegia._utils import spreadsheet
from collegia._utils.spreadsheet import write_csv


def write_and_read_cells(tmp_path, column):
    write_csv(pd.DataFrame({"row": 1, "cell": column}), tmp_path / "table.csv")
    with (tmp_path / "table.csv").open(encoding="utf-8-sig", newline="") as file:
        return [row["cell"] for row in csv.DictReader(file)]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+A1", "@SUM(A1)", " =1", "\t=1", "＝1"])
def test_a_formula_stays_text(tmp_path, text):
    assert write_and_read_cells(tmp_path, [text]) == [f"'{text}"]
    assert write_and_read_cells(tmp_path, [[text, "b"]]) == [f"'{text}; b"]


def test_other_cells_are_unchanged(tmp_path):
    texts = ['Ünal, "Ö"', "two\nlines", "a=b", ""]
    assert write_and_read_cells(tmp_path, texts) == texts
    assert write_and_read_cells(tmp_path, [-1.5, None]) == ["-1.5", ""]


def test_excel_is_told_that_the_file_is_utf8(tmp_path):
    write_and_read_cells(tmp_path, ["é"])
    assert (tmp_path / "table.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def test_what_a_sheet_cannot_hold_is_split_or_cut(tmp_path, monkeypatch):
    monkeypatch.setattr(spreadsheet, "MAX_ROWS", 2)
    assert write_and_read_cells(tmp_path, ["a", "é" * 40_000, "c"]) == ["a", "é" * 32_000 + "…"]
    assert pd.read_csv(tmp_path / "table-2.csv")["cell"].tolist() == ["c"]
