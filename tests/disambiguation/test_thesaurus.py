import pytest

from collegia.disambiguation.overrides import read_thesaurus
from collegia.errors import UserError
from tests.disambiguation.corpora import (
    disambiguate_records,
    get_first_author_ids,
    make_record,
    number_records,
)

AUTHOR_LISTS = [
    "Ball, Ann; Prats, O.",
    "Ball, A.; Prats, O.",
    "Cole, Ann",
    "Li, Xin",
    "Li, Xiang; Tembo, C.",
    "Li, X.; Tembo, C.",
    "Wang, Wei @ Fudan; Berg, E.",
    "Wang, Wei @ Toronto; Okafor, N.",
]
DEFAULT_IDS = (
    ["ball-ann"] * 2 + ["cole-ann", "li-xin"] + ["li-xiang"] * 2 + ["wang-wei", "wang-wei-2"]
)


@pytest.fixture
def make_thesaurus(tmp_path):
    def read_rows(rows, header="label\treplace by\tpaper_id"):
        (tmp_path / "thesaurus.txt").write_text("\n".join([header, *rows]), encoding="utf-8")
        return read_thesaurus(tmp_path / "thesaurus.txt")

    return read_rows


@pytest.mark.parametrize(
    ("rows", "changes"),
    [
        ([], {}),
        # VOSviewer's label format. Secondary spellings are reassigned with the main one.
        (["ball, ann\tcole, ann"], {0: "cole-ann", 1: "cole-ann"}),
        (["cole ann\tball a."], {2: "ball-ann"}),
        (["Ann Cole\tAnn Ball"], {2: "ball-ann"}),
        (["li, x\tli, xin"], {5: "li-xin"}),
        (["Li, X.\tLi, X."], {5: "li-x"}),
        (["Wang, Wei\tWang, Wei"], {7: "wang-wei"}),
        (["wang-wei-2\twang-wei"], {7: "wang-wei"}),
        (["li-xin\twang-wei-2"], {3: "wang-wei-2"}),
        (["Li, Xin\tCole, Ann", "Cole, Ann\tDoe, Jo"], {2: "doe-jo", 3: "doe-jo"}),
        (["Cole, Ann\t"], {2: None}),
        (["Ball, Ann\tBall, Ann (Leeds)\tp00"], {0: "ball-ann-leeds"}),
        (["Wang, Wei\twang-wei\tp07"], {7: "wang-wei"}),
        (["Li, X.\tLi, Xin\tp05; p03"], {5: "li-xin"}),
        (["ball-ann\t\tp01"], {1: None}),
    ],
)
def test_overrides_change_only_the_matching_mentions(make_thesaurus, rows, changes):
    expected = [changes.get(index, id_) for index, id_ in enumerate(DEFAULT_IDS)]
    assert get_first_author_ids(AUTHOR_LISTS, thesaurus=make_thesaurus(rows)) == expected
    assert get_first_author_ids(AUTHOR_LISTS, thesaurus=make_thesaurus(rows[::-1])) == expected


def test_a_paper_may_be_specified_by_doi(make_thesaurus):
    papers = [make_record("Ball, Ann", doi="10.1000/a"), make_record("Ball, Ann")]
    rows = make_thesaurus(["Ball, Ann\tDoe, Jo\thttps://doi.org/10.1000/A"])
    assert get_first_author_ids(papers, thesaurus=rows) == ["doe-jo", "ball-ann"]


def test_a_renamed_author_keeps_a_user_supplied_id(make_thesaurus):
    tables = disambiguate_records(
        [make_record("Ball, Ann # 7")], thesaurus=make_thesaurus(["Ball, Ann\tDoe, Jo"])
    )
    assert tables.authors.select(["author_id", "name", "family"]).to_pylist() == [
        {"author_id": "7", "name": "Doe, Jo", "family": "Doe"}
    ]


def test_the_thesaurus_applies_with_resolve_false(make_thesaurus):
    rows = make_thesaurus(["van-Schaik_A,vanSchaik_A"], header="Label,Replace By")
    author_ids = get_first_author_ids(
        ["vanSchaik_A", "van-Schaik_A"], resolve=False, thesaurus=rows
    )
    assert author_ids == ["vanSchaik_A"] * 2


def test_the_review_table_gives_the_thesaurus_as_the_reason(make_thesaurus):
    review = disambiguate_records(
        number_records(AUTHOR_LISTS), thesaurus=make_thesaurus(["Cole, Ann\tBall, Ann"])
    ).review
    reasons = {row["spelling"]: row["reason"] for row in review.to_pylist()}
    assert reasons["Cole, Ann"] == "thesaurus"
    assert reasons["Ball, A."].startswith("differs in initials")


def test_unmatched_entries_are_reported(make_thesaurus, caplog):
    rows = make_thesaurus(["Nobody, X\tCole, Ann", "Cole, Ann\tDoe, Jo\tp99"])
    assert get_first_author_ids(AUTHOR_LISTS, thesaurus=rows) == DEFAULT_IDS
    assert "2 thesaurus entries match no author" in caplog.text


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["Li, X.\tLi, Xin", "li, x.\tLi, Xiang"], "Keep one"),
        (["Li, X.\tLi, Xin\tp05", "Li, X.\tCole, Ann\tp05"], "Keep one"),
        (["Li, Xin\tCole, Ann", "Cole, Ann\tLi, Xin"], "cycle"),
        (["Li, Xin\tWang, Wei\tp03"], "wang-wei, wang-wei-2"),
        (["\tLi, Xin"], "no label"),
    ],
)
def test_errors_include_the_row_location(make_thesaurus, rows, message):
    with pytest.raises(UserError, match=rf"thesaurus.txt, .*\d.*{message}"):
        get_first_author_ids(AUTHOR_LISTS, thesaurus=make_thesaurus(rows))
