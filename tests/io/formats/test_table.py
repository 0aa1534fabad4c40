import datetime
from operator import attrgetter
from random import Random

import pytest

from tests.io.formats.samples import (
    PAPERS,
    TABLE,
    get_family_names,
    read_valid_content,
    summarize_records,
    to_csv,
    to_json_lines,
    to_objects,
    to_parquet,
    to_workbook,
)
from tests.io.samples import read_content, read_inputs


def read_family_names(cells, directory):
    rows = [["year", "authors"], *([2001, cell] for cell in cells)]
    return [get_family_names(record) for record in read_valid_content(to_csv(rows), directory)]


def test_all_file_types_yield_equal_records(tmp_path):
    records = read_valid_content(to_csv(TABLE), tmp_path)
    assert [record.id for record in records] == ["p1", "p2"]
    for content in (
        to_workbook(a=TABLE),
        to_parquet(to_objects(TABLE)),
        to_json_lines(to_objects(TABLE)),
    ):
        assert read_valid_content(content, tmp_path) == records


@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        ("Publication Year|Article_Title|Summary|DOI|Author(s) ", "utf-8"),
        ("Année|Titre|Résumé|DOI|Auteurs", "cp1252"),
        ("ГОД|Название|Аннотация|DOI|Авторы", "utf-16"),
        ("年份|标题|摘要|DOI|作者", "utf-8"),
    ],
)
def test_column_aliases(header, encoding, tmp_path):
    rows = [header.split("|"), *(row[:5] for row in TABLE[1:])]
    assert (
        summarize_records(read_valid_content(to_csv(rows, ";").encode(encoding), tmp_path))
        == PAPERS
    )


def test_column_mapping_overrides_aliases(tmp_path):
    text = "Appeared,Written by,authors,title\n2001,Ann Ball,2,Waves\n"
    assert "columns.year" in read_content(text, tmp_path)[1].error
    [record] = read_valid_content(text, tmp_path, year="appeared", authors="Written By")
    assert (record.year, get_family_names(record)) == (2001, ["Ball"])


def test_column_convention_is_inferred_from_all_rows(tmp_path):
    ambiguous = ["Ann Ball, Bo Li"] * 2500
    assert read_family_names([*ambiguous, "Cy Young, Di Wu, Ed Ott"], tmp_path)[0] == ["Ball", "Li"]
    assert read_family_names([*ambiguous, "Young, Cy; Wu, Di"], tmp_path)[0] == ["Ann Ball"]


def test_ambiguous_author_list_is_reported(tmp_path, caplog):
    assert read_family_names(["Garcia Lopez, Maria Jose"], tmp_path) == [["Garcia Lopez"]]
    assert "row 2" in caplog.text and "semicolon" in caplog.text
    records, status = read_content('year,authors\n2001,"Ball, Li, Wu"\n2002,Ott\n', tmp_path)
    assert (len(records), status.skipped) == (1, (("an unclear author list", 1),))
    assert "row 2" in status.error and "semicolons" in status.error


def test_initials_follow_the_column_convention(tmp_path):
    assert read_family_names(["Ball A, Smith JAM.", "Wu D"], tmp_path)[0] == ["Ball", "Smith"]
    assert read_family_names(["Ann Ball; Ann LEE", "Di Wu"], tmp_path)[0] == ["Ball", "LEE"]


def test_random_names_round_trip_in_every_style(tmp_path):
    random = Random(1)
    people = [
        (family, given)
        for family in ("Ball", "van der Berg", "O'Neil", "Müller-Díaz", "Li", "de la Cruz")
        for given in ("Ann", "Bo X.", "J.-P.", "Mary Jo")
    ]
    author_lists = [random.sample(people, random.randint(1, 5)) for _ in range(100)]
    styles = [("{0}, {1}", separator) for separator in ("; ", ";", " and ", "|", "\n", " & ")]
    styles += [("{1} {0}", separator) for separator in ("; ", ", ", " and ", "|", "\n")]
    for template, separator in styles:
        cells = [
            separator.join(template.format(*person) for person in authors)
            for authors in author_lists
        ]
        expected = [[family for family, _ in authors] for authors in author_lists]
        assert read_family_names(cells, tmp_path) == expected, (template, separator)


def test_parallel_lists_stay_aligned_after_a_group(tmp_path):
    text = (
        'year,authors,author_ids,affiliations\n2001,The Tide Group; Ball_A; Li_B,; 12.0;,;;"MIT"\n'
    )
    [record] = read_valid_content(text.replace('"', ""), tmp_path)
    get_attributes = attrgetter("family", "id", "affiliations", "places_skipped")
    assert list(map(get_attributes, record.authors)) == [
        ("Ball", "12", [], 1),
        ("Li", "", ["MIT"], 1),
    ]


def test_a_group_with_an_id_is_an_author(tmp_path):
    [record] = read_valid_content("year,authors,author_ids\n2001,The Tide Group,g1\n", tmp_path)
    assert [(author.family, author.id) for author in record.authors] == [("The Tide Group", "g1")]


@pytest.mark.parametrize(
    ("row", "message", "record_count"),
    [
        ("2001,Ball_A; Li_B,a1", "1 author_ids for a byline of 2", 2),
        ("2001,Ball_A,5.72E+10", "rounded", 2),
        ("3/4/21,Ball_A,", "four digits", 2),
        ("2001,Ball, Ann,a1", "more cells than the header", 1),
        ('2001,"Ball, Ann,a1', "quote that does not close", 1),
    ],
)
def test_invalid_row_is_reported_and_does_not_affect_other_rows(
    row, message, record_count, tmp_path
):
    records, status = read_content(f"year,authors,author_ids\n{row}\n2002,Wu_D,a9\n", tmp_path)
    assert status.error.startswith("row 2") and message in status.error
    assert len(records) == record_count == 2 - sum(count for _, count in status.skipped)
    assert {author.id for record in records for author in record.authors} - {""} == {"a9"}


def test_date_formats(tmp_path):
    dates = [2001.0, "2001-03-04", "4 March 2001", "2,001", "2001a", datetime.date(2001, 3, 4)]
    rows = [["year", "authors"], *([date, "Ball_A"] for date in [*dates, "in press", None, "NA"])]
    records = read_valid_content(to_workbook(a=rows), tmp_path)
    assert [record.year for record in records] == [2001] * 6 + [None] * 3


def test_a_row_with_no_authors_is_a_record(tmp_path):
    records = read_valid_content("year,authors\n2001,\n2002,Anonymous\n2003,NA\n", tmp_path)
    assert [(record.year, record.authors) for record in records] == [
        (2001 + index, []) for index in range(3)
    ]


@pytest.mark.parametrize(
    "content",
    [
        "year,Author 1,Author 2,Author 10\n2001,Ann Ball,Bo Li,Di Wu\n",
        "year,Last author,First author,Co-authors\n2001,Di Wu,Ann Ball,Bo Li\n",
        "id,year,author\n1,2001,Ann Ball\n1,2001,Bo Li\n1,2001,Di Wu\n",
        "year,authors\n2001,\"['Ball, Ann', 'Li, Bo', 'Wu, Di']\"\n",
        to_parquet([{"year": 2001, "authors": ["Ball, Ann", "Bo Li", None, "Wu_D"]}]),
        to_json_lines(
            [{"year": 2001, "authors": [{"family": "Ball"}, {"name": "Bo Li"}, "Di Wu"]}]
        ),
    ],
    ids=["numbered", "by role", "long format", "Python literal", "Parquet list", "JSON objects"],
)
def test_author_column_layouts(content, tmp_path):
    assert [get_family_names(record) for record in read_valid_content(content, tmp_path)] == [
        ["Ball", "Li", "Wu"]
    ]


def test_every_sheet_with_a_header_is_read(tmp_path):
    content = to_workbook(
        old=TABLE, notes=[["Read me"]], new=[["Authors", "Year"], ["Wu_D", "'05"]]
    )
    records, status = read_content(content, tmp_path)
    assert [get_family_names(record) for record in records] == [paper[4] for paper in PAPERS] + [
        ["Wu"]
    ]
    assert status.error.startswith("sheet 'new', row 2")


@pytest.mark.parametrize("column", ["file", "text"])
def test_table_references_text_files(column, tmp_path):
    directory = tmp_path / "corpus"
    (directory / "texts").mkdir(parents=True)
    (tmp_path / "outside.txt").write_text("Private")
    (directory / "texts/a b.txt").write_text("Les vagues déferlent sur la côte.", "cp1252")
    (directory / "c.txt").write_text("Calm")
    files = ["texts\\a b.txt", "c.txt", "gone.txt", "../outside.txt"]
    rows = [["year", "authors", column], *([2001, "Ball_A", file] for file in files)]
    (directory / "list.csv").write_text(to_csv(rows))
    records, statuses = read_inputs(directory)
    texts = [record.text for record in records]
    assert not any(count for status in statuses for _, count in status.skipped)
    assert texts == ["Les vagues déferlent sur la côte.", "Calm", "", ""]
    [error] = [status.error for status in statuses if status.error]
    assert "row 4 names the document 'gone.txt'" in error and "row 5" in error
