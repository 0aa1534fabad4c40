import pytest

from collegia.affinity.user_tables import read_candidates
from collegia.disambiguation.overrides import read_roster, read_thesaurus
from collegia.errors import UserError
from collegia.names.lookup import AuthorIndex
from tests.disambiguation.corpora import disambiguate_records, make_record, number_records

ORCID = "0000-0002-1825-0097"
AUTHOR_LISTS = [
    f"Müller, Jürgen # {ORCID}; Prats, O.; Wang, Wei # scopus:11",
    "Li, Xin; Wang, Wei # scopus:22",
]
LOOKUP_AUTHOR_LISTS = [
    f"Müller, Jürgen # {ORCID}; Prats, O.; Byrne, William J.",
    "Aad van der Vaart; Xiaoming Wang; Mausam",
    "Ball, Ann M. # scopus:1; Smith, Robert; Smith, Rob",
    "Ann Ball # scopus:1; Ball, Ann B.",
]


def make_scopus_records(author_lists):
    return number_records([make_record(text, format="scopus-csv") for text in author_lists])


@pytest.fixture
def run_with_roster(tmp_path):
    def run_disambiguation(text, author_lists=AUTHOR_LISTS):
        (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
        return disambiguate_records(
            make_scopus_records(author_lists), roster=read_roster(tmp_path / "roster.csv")
        )

    return run_disambiguation


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Muller, Jurgen\nXin Li\n", ["li-xin", "muller-jurgen"]),
        ("Prats, Oriol\n", ["prats-o"]),
        (f"wang-wei-2\nhttps://orcid.org/{ORCID}\n", ["muller-jurgen", "wang-wei-2"]),
        ("Last name;First name;Unit\nLi;Xin;Physics\n", ["li-xin"]),
        ('Name,Scopus ID\n"Wang, Wei",22\n', ["wang-wei-2"]),
        ('Name,Scopus ID\n"Wang, Wei",33\n"Li, Xin",\n', ["li-xin"]),
    ],
)
def test_only_listed_authors_remain(run_with_roster, text, expected):
    tables = run_with_roster(text)
    assert sorted(tables.authors["author_id"].to_pylist()) == expected
    assert sorted(tables.authorships["author_id"].to_pylist()) == expected


def test_positions_refer_to_the_unfiltered_author_list(run_with_roster):
    assert run_with_roster("Prats, O.\n").authorships["position"].to_pylist() == [1]


def test_unmatched_and_ambiguous_entries_are_reported(run_with_roster, caplog):
    assert len(run_with_roster("Wang, Wei\nLi, Xiang\n").authors) == 2
    assert "no paper in the corpus: 'Li, Xiang'" in caplog.text
    assert "'Wang, Wei' (wang-wei, wang-wei-2)" in caplog.text


@pytest.mark.parametrize("text", ["Nobody, Known\n", "name\n"])
def test_a_roster_without_a_match_is_a_user_error(run_with_roster, text):
    with pytest.raises(UserError, match=r"roster\.csv"):
        run_with_roster(text)


def test_partial_matches_are_reported(run_with_roster, caplog):
    assert len(run_with_roster("Prats\nLi, X.\n").authors) == 2
    assert "1 roster entries match an author only partially" in caplog.text
    assert "'Prats' (prats-o)" in caplog.text


@pytest.mark.parametrize(
    ("text", "expected_id"),
    [
        ("prats-o", "prats-o"),
        ("MULLER JURGEN", "muller-jurgen"),
        ("Müller, Juergen", "muller-jurgen"),
        ("Jürgen, Müller", "muller-jurgen"),
        ("Oriol Prats", "prats-o"),
        ("Prats", "prats-o"),
        ("Byrne, Will", "byrne-william-j"),
        ("Byrne WJ", "byrne-william-j"),
        ("Vaart, A.", "van-der-vaart-aad"),
        ("Wang, X.M.", "wang-xiaoming"),
        ("Wang Xiao-Ming", "wang-xiaoming"),
        ("mausam", "mausam"),
        ("Ball, Ann", "ball-ann-m"),
        ("Smith, Rob", "smith-rob"),
    ],
)
def test_the_roster_and_among_resolve_a_name_to_the_same_author(run_with_roster, text, expected_id):
    roster_authors = run_with_roster(f'name\n"{text}"\n', LOOKUP_AUTHOR_LISTS).authors
    assert roster_authors["author_id"].to_pylist() == [expected_id]
    authors = disambiguate_records(make_scopus_records(LOOKUP_AUTHOR_LISTS)).authors
    among_rows = read_candidates([text], AuthorIndex(authors))
    assert authors["author_id"].take(among_rows).to_pylist() == [expected_id]


def test_an_author_created_by_the_thesaurus_is_not_a_variant(tmp_path):
    thesaurus, roster = tmp_path / "thesaurus.txt", tmp_path / "roster.txt"
    thesaurus.write_text("label\treplace by\tpaper_id\nBall, Ann\tBall, Ann (Leeds)\tp01\n")
    roster.write_text("Ball, A.\n")
    options = {"thesaurus": read_thesaurus(thesaurus), "roster": read_roster(roster)}
    authors = disambiguate_records(number_records(["Ball, Ann"] * 2), **options).authors
    assert authors["author_id"].to_pylist() == ["ball-ann"]
