import csv

import pytest

from collegia.io import chunking
from tests.io.formats.samples import (
    ORCID,
    PAPERS,
    TABULAR,
    TAGGED,
    TEXTS,
    get_family_names,
    read_valid_content,
    summarize_records,
    to_csv,
    to_workbook,
)
from tests.io.samples import read_content

TEXT_VARIANTS = {
    "unchanged": lambda text: text,
    "Windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "CR line ends": lambda text: text.replace("\n", "\r"),
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 without a byte order mark": lambda text: text.encode("utf-16-le"),
    "combining accents": lambda text: text.replace("ü", "u\u0308"),
    "blank lines": lambda text: f"\n\n{text}\n \n",
    "no final newline": str.rstrip,
}
TABLE_VARIANTS = {
    "semicolons": lambda rows: "sep=;\n" + to_csv(rows, ";"),
    "tabs": lambda rows: to_csv(rows, "\t"),
    "unquoted tabs": lambda rows: "".join("\t".join(map(str, row)) + "\t\n" for row in rows),
    "all quoted": lambda rows: to_csv(rows, quoting=csv.QUOTE_ALL),
    "quotes not doubled": lambda rows: to_csv(rows).replace('""foam""', '"foam"'),
    "title and footer": lambda rows: to_csv([["Papers, 2003"], [], *rows, [], ["Page 1"]]),
    "reversed": lambda rows: to_csv([row[::-1] for row in rows]),
    "empty rows": lambda rows: to_csv(
        [output_row for row in rows for output_row in (row, ["", ""])]
    ),
    "workbook": lambda rows: to_workbook(notes=[["Read me"]], papers=[[], *rows]),
}


@pytest.mark.parametrize("name", TEXTS)
def test_encodings_and_line_ends(name, tmp_path):
    for variant, serialize in TEXT_VARIANTS.items():
        records = read_valid_content(serialize(TEXTS[name]), tmp_path)
        assert summarize_records(records) == PAPERS, variant
        assert records[0].format == name.split()[0], variant


@pytest.mark.parametrize("name", TABULAR)
def test_delimiters_quoting_and_sheet_layouts(name, tmp_path):
    for variant, serialize in TABLE_VARIANTS.items():
        assert (
            summarize_records(read_valid_content(serialize(TABULAR[name]), tmp_path)) == PAPERS
        ), variant


@pytest.mark.parametrize("name", TEXTS)
def test_concatenated_exports(name, tmp_path):
    assert (
        summarize_records(read_valid_content(TEXTS[name].encode("utf-8-sig") * 3, tmp_path))
        == PAPERS * 3
    )


@pytest.mark.parametrize("name", ["wos-plaintext", "ris", "medline"])
def test_chunked_read_equals_unchunked_read(name, tmp_path, monkeypatch):
    expected = read_valid_content(TAGGED[name] * 20, tmp_path)
    monkeypatch.setattr(chunking, "CHUNK_BYTES", 700)
    assert read_valid_content(TAGGED[name] * 20, tmp_path) == expected


AFFILIATIONS = ["Tide Lab, Oslo", "Sea School, Delft"]


@pytest.mark.parametrize(
    ("name", "given", "id", "orcid", "affiliations"),
    [
        ("wos-plaintext", "Ann", "", ORCID, [AFFILIATIONS, AFFILIATIONS[1:]]),
        ("wos-tab", "Ann", "", ORCID, [AFFILIATIONS, AFFILIATIONS[1:]]),
        ("wos-xls", "Ann", "", ORCID, [AFFILIATIONS, AFFILIATIONS[1:]]),
        ("scopus-csv 1", "A.", "", "", [AFFILIATIONS, AFFILIATIONS[1:]]),
        ("scopus-csv 3", "A.", "scopus:7000000001", "", [[], []]),
        ("scopus-csv 4", "Ann", "scopus:7000000001", "", [AFFILIATIONS, AFFILIATIONS[1:]]),
        ("openalex-csv", "Ann", "openalex:A1", ORCID, [AFFILIATIONS[:1], AFFILIATIONS[1:]]),
        ("dimensions-csv", "Ann", "", "", [AFFILIATIONS, AFFILIATIONS[1:]]),
        ("ris", "Ann", "", ORCID, [AFFILIATIONS[:1], []]),
        ("medline", "Ann", "", ORCID, [AFFILIATIONS[:1], []]),
    ],
)
def test_ids_orcids_and_affiliations_are_assigned_to_their_authors(
    name, given, id, orcid, affiliations, tmp_path
):
    first, second = read_valid_content(TEXTS[name], tmp_path)[0].authors
    assert (first.given, first.id, first.orcid, second.orcid) == (given, id, orcid, "")
    assert second.id == id.replace("01", "02").replace("openalex:A1", "")
    assert [first.affiliations, second.affiliations] == affiliations


@pytest.mark.parametrize("name", TAGGED)
def test_wrapped_and_repeated_keywords(name, tmp_path):
    assert read_valid_content(TAGGED[name], tmp_path)[0].keywords == ["waves", "sea foam"]


@pytest.mark.parametrize(
    ("name", "truncate_at", "message"),
    [
        ("wos-plaintext", "PY 2004", "ends within a record"),
        ("ris", "PY  - 2004", "ends within a record"),
        ("bibtex", "date =", "line 19 does not close"),
        ("scopus-csv 3", " III", "row 3 opens a quote"),
    ],
)
def test_truncated_export_is_reported(name, truncate_at, message, tmp_path):
    records, status = read_content(TEXTS[name].partition(truncate_at)[0], tmp_path)
    assert summarize_records(records)[0] == PAPERS[0]
    assert message in status.error


def test_ris_without_start_or_end_tags(tmp_path):
    for tag in ("TY  - JOUR\n", "ER  -\n"):
        text = TAGGED["ris"].replace(tag, "").replace("2.\n", "")
        assert summarize_records(read_valid_content(text, tmp_path)) == PAPERS


def test_ris_author_list_in_one_value(tmp_path):
    for line in ("Ball A, Li BX", "Ball, Ann and Li, Bo", "Ball, A., Li, B.", "Ball, Ann\nLi, Bo"):
        [record] = read_valid_content(f"TY  - JOUR\nAU  - {line}\nER  - \n", tmp_path)
        assert get_family_names(record) == ["Ball", "Li"]


def test_scopus_placeholders_rounded_ids_and_missing_full_names(tmp_path):
    rows = [
        ["Authors", "Author full names", "Author(s) ID", "Year", "Title", "Abstract"],
        [
            "[No author name available]",
            "",
            "[No author id available]",
            2001,
            "A",
            "[No abstract available]",
        ],
        ["Ball A.", "", "5.72E+10", 2002, "B", ""],
        ["Ball A.; Li B.", "Li, Bo (7000000002)", "7000000001; 7000000002", 2003, "C", ""],
    ]
    records = read_valid_content(to_csv(rows), tmp_path)
    assert records[0].abstract == ""
    assert [[(author.given, author.id) for author in record.authors] for record in records] == [
        [],
        [("A.", "")],
        [("A.", "scopus:7000000001"), ("Bo", "scopus:7000000002")],
    ]


def test_cell_truncated_by_excel_loses_only_the_partial_name(tmp_path):
    names = "; ".join(["Longname, Annabel"] * 2000)[:32_767]
    [record] = read_valid_content(
        to_csv([["PT", "AU", "TI"], ["J", names, "Many"]], "\t"), tmp_path
    )
    assert {(author.family, author.given) for author in record.authors} == {("Longname", "Annabel")}
    assert len(record.authors) == names.count(";")


def test_orcid_matching_two_authors_is_not_assigned(tmp_path):
    rows = [["AU", "AF", "OI"], ["Li, X; Li, X", "Li, Xin; Li, Xiang", f"Li, X./{ORCID}"]]
    [record] = read_valid_content(
        to_csv([[*row, "PY" if row is rows[0] else 2001] for row in rows]), tmp_path
    )
    assert [author.orcid for author in record.authors] == ["", ""]
