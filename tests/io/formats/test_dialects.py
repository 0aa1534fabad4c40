import json

import pytest

from tests.io.samples import (
    ABSTRACT,
    AFFILIATION,
    DOI,
    NAMES,
    ORCID,
    SAMPLES,
    TITLE,
    WORKS,
    XML,
    read_content,
)


@pytest.mark.parametrize("name", SAMPLES)
def test_every_dialect_yields_the_same_record(name, tmp_path):
    [record], status = read_content(SAMPLES[name], tmp_path)
    assert not status.error
    assert (record.year, record.title, record.doi) == (2003, TITLE, DOI)
    assert [(author.family, author.given) for author in record.authors] == NAMES
    if not name.startswith("dblp"):
        assert (record.abstract, record.authors[0].affiliations) == (ABSTRACT, [AFFILIATION])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("name", ["mods.xml", "tei.xml", "crossref.json"])
def test_encodings_and_line_ends(name, encoding, tmp_path):
    content = ("\n" + SAMPLES[name]).replace("\n", "\r\n").encode(encoding)
    assert read_content(content, tmp_path) == read_content(SAMPLES[name], tmp_path)


def test_declared_encoding_is_used(tmp_path):
    content = '<?xml version="1.0" encoding="ISO-8859-1"?>' + XML["tei"]
    [record], _ = read_content(content.encode("latin-1"), tmp_path)
    assert record.authors[0].family == "Müller"


def test_bodies_are_read_without_references(tmp_path):
    for name in "tei", "jats", "wiley":
        assert read_content(XML[name], tmp_path)[0][0].text == "Body"


def test_group_position_does_not_leak_through_the_author_cache(tmp_path):
    without_group = XML["mods"].replace('"corporate"', '"family"').replace("Tide W", "W")
    with_group = XML["mods"].replace('"corporate"', '"personal"').replace("Watchers", "Consortium")
    records, _ = read_content(f"<a>{without_group}{with_group}{without_group}</a>", tmp_path)
    assert [record.authors[1].places_skipped for record in records] == [0, 1, 0]


def test_members_replace_a_group_that_is_the_only_author(tmp_path):
    member = "<contrib><name><surname>Ray</surname><given-names>Jo</given-names></name></contrib>"
    paper = (
        "<article><front><article-meta><contrib-group><contrib><collab>Tide Watchers"
        f"<contrib-group>{member}</contrib-group></collab></contrib></contrib-group>"
        "</article-meta></front></article>"
    )
    [record], _ = read_content(paper, tmp_path)
    assert [author.family for author in record.authors] == ["Ray"]


def test_elsevier_response_without_an_article_uses_coredata(tmp_path):
    response = (
        "<full-text-retrieval-response><coredata><title>Waves</title><creator>Ray, Jo</creator>"
        "<coverDate>2003-01-01</coverDate></coredata></full-text-retrieval-response>"
    )
    [record], _ = read_content(response, tmp_path)
    assert (record.title, record.year, record.authors[0].family) == ("Waves", 2003, "Ray")


def test_persistent_ids(tmp_path):
    [work], _ = read_content(SAMPLES["openalex.json"], tmp_path)
    assert [(author.id, author.orcid) for author in work.authors] == [
        ("openalex:A1", ORCID),
        ("", ""),
    ]
    for name in "dblp.xml", "dblp.json":
        [paper], _ = read_content(SAMPLES[name], tmp_path)
        assert [author.id for author in paper.authors] == ["", "dblp:Bo van Dam 0002"]


def test_non_paper_entries_are_counted(tmp_path):
    non_papers = (
        "<www key='h'><author>Jo Ray</author></www><proceedings><title>P</title></proceedings>"
    )
    records, status = read_content(XML["dblp"].replace("</dblp>", non_papers + "</dblp>"), tmp_path)
    assert len(records) == 1
    assert dict(status.skipped) == {"a DBLP home page": 1, "a volume of proceedings": 1}


@pytest.mark.parametrize("name", WORKS)
@pytest.mark.parametrize(
    "template",
    [
        "[@, @]",
        "@\n@\n",
        "@@",
        '[{"total": 2, "hits": [@]}, {"hits": [@]}, {"hits": []}]',
        '{"meta": {}, "results": [@, @]}',
        '{"message": {"items": [@]}}\n{"message": @}',
        '{"result": {"hits": {"hit": [@, @]}}}',
    ],
)
def test_json_in_lists_lines_and_pages(name, template, tmp_path):
    records, status = read_content(template.replace("@", json.dumps(WORKS[name])), tmp_path)
    assert [record.title for record in records] == [TITLE, TITLE]
    assert (status.error, status.skipped) == ("", ())


@pytest.mark.parametrize(
    "table",
    [
        {"year": {"0": 2001, "1": 2002}, "authors": {"0": "Ray, Jo", "1": "Ball, Ann"}},
        {"year": [2001, 2002], "authors": [["Ray, Jo"], ["Ball, Ann"]]},
    ],
)
def test_column_oriented_json_table(table, tmp_path):
    records, _ = read_content(json.dumps(table), tmp_path)
    actual = [(record.year, record.authors[0].family) for record in records]
    assert actual == [(2001, "Ray"), (2002, "Ball")]


def test_row_with_a_doi_is_not_detected_as_crossref(tmp_path):
    row = {"Title": "T", "Author": "Jo Ray", "Publication Year": 2001, "DOI": DOI}
    [record], _ = read_content(json.dumps(row), tmp_path)
    assert (record.format, record.year, len(record.authors)) == ("table", 2001, 1)
