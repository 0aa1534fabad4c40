import random

import pytest

from tests.disambiguation.corpora import (
    disambiguate_records,
    get_first_author_ids,
    make_record,
    number_records,
)

ORCIDS = "0000-0002-1825-0097", "0000-0001-5109-3700"
COAUTHORS = ["Okafor, Ngozi", "Lindqvist, Ebba", "Prats, Oriol", "Virtanen, Aino", "Tembo, Chanda"]
SUBJECTS = ["Coral bleaching", "Tax evasion", "Graph colouring", "Malaria vaccines", "Roman coins"]


@pytest.mark.parametrize(
    "spellings",
    [
        ["Müller, Jürgen", "Muller, Jurgen", "MUELLER, JUERGEN", "Prof. Dr. Jürgen Müller"],
        ["Delorme, Jean-Pierre", "Delorme, J.-P.", "Delorme JP", "Jean Pierre Delorme"],
        ["van der Vaart, Aad", "Vaart, Aad van der", "Vandervaart, A.", "A. W. van der Vaart"],
        ["Wang, Xiaoming", "Wang, Xiao-Ming", "WANG Xiao Ming", "Wang Xiaoming", "Wang, X.M."],
        ["Park, Hyun Seok", "Park, Hyun S.", "Park, H.S."],
        ["Byrne, William J.", "Byrne, Bill", "Byrne, W."],
        ["García Márquez, Lucía", "Garcia-Marquez, Lucia", "Lucía García Márquez", "García, Lucía"],
        ["Иванов, Сергей", "Ivanov, Sergey"],
    ],
)
def test_variants_with_a_shared_coauthor_are_merged(spellings):
    assert len(set(get_first_author_ids([f"{name}; Okafor, Ngozi" for name in spellings]))) == 1


@pytest.mark.parametrize(
    "names",
    [
        ["Li, Xin", "Li, Xiang"],
        ["Rossi, Maria", "Rossi, Mario"],
        ["Smith, John A.", "Smith, John B."],
        ["Roach, Mack, Jr.", "Roach, Mack, Sr."],
        ["Zhang, Xiao", "Zhang, Xiao Ming"],
        ["王, 伟", "王, 薇"],
        ["Author 1", "Author 2", "Author 12"],
        ["A1", "A2", "A", "B"],
    ],
)
def test_incompatible_names_are_not_merged_despite_equal_features(names):
    papers = [make_record(f"{name} @ Uppsala; Okafor, Ngozi", "Coral reefs") for name in names]
    assert len(set(get_first_author_ids(papers))) == len(names)


@pytest.mark.parametrize("seed", range(5))
def test_an_initial_does_not_link_incompatible_given_names(seed):
    rng = random.Random(seed)
    names = ["Li, Xin", "Li, Xiang", *rng.choices(["Li, Xin", "Li, Xiang", "Li, X."], k=20)]
    author_ids = get_first_author_ids(
        [f"{name} @ Uppsala; {rng.choice(COAUTHORS)}" for name in names]
    )
    xin, xiang = (
        {id_ for id_, n in zip(author_ids, names, strict=True) if n == x} for x in names[:2]
    )
    assert xin.isdisjoint(xiang)


def test_an_initial_is_merged_with_the_name_that_shares_its_coauthor():
    author_lists = [
        "Li, Xin; Okafor, N.",
        "Li, Xiang; Prats, O.",
        "Li, X.; Prats, O.",
        "Li, X.; Tembo, C.",
    ]
    assert get_first_author_ids(author_lists) == ["li-xin", "li-xiang", "li-xiang", "li-x"]


@pytest.mark.parametrize("name", ["Smith, John", "Wang, Wei", "Ball, Ann", "Smith, J."])
def test_one_name_on_unrelated_papers_of_a_small_table_is_one_author(name):
    papers = [
        make_record(f"{name}; {coauthor}", subject, 2000 + 4 * index, venue=subject)
        for index, (coauthor, subject) in enumerate(zip(COAUTHORS, SUBJECTS, strict=True))
    ]
    assert len(set(get_first_author_ids(papers))) == 1


def test_an_author_with_two_disjoint_teams_is_not_split():
    teams = ["Smith, John; Okafor, Ngozi; Prats, Oriol", "Smith, John; Tembo, Chanda; Berg, Ebba"]
    assert len(set(get_first_author_ids(teams * 4))) == 1


def make_two_careers(name, paper_count):
    return [
        make_record(
            f"{name} @ {affiliation}; {coauthor}", f"{subject} {index}{coauthor[0]}", venue=subject
        )
        for affiliation, coauthor, subject in (
            ("Department of Oncology, University of Fudan", "Okafor, Ngozi", "Tumour growth"),
            ("Department of Physics, University of Toronto", "Prats, Oriol", "Quantum dots"),
        )
        for index in range(paper_count)
    ]


@pytest.mark.parametrize("paper_count", [1, 3])
def test_a_common_name_with_disjoint_features_is_two_authors(paper_count):
    author_ids = get_first_author_ids(make_two_careers("Wang, Wei", paper_count))
    assert author_ids == ["wang-wei"] * paper_count + ["wang-wei-2"] * paper_count


def test_a_rare_name_with_disjoint_features_is_one_author():
    assert len(set(get_first_author_ids(make_two_careers("Szpakowicz, Ebba", 3)))) == 1


def test_a_gap_of_a_century_separates_namesakes():
    papers = [make_record("Smith, John", year=1890), make_record("Smith, John", year=1995)]
    assert len(set(get_first_author_ids(papers))) == 2


def test_similar_names_without_shared_features_are_not_merged():
    assert (
        len(set(get_first_author_ids(["Sundberg, Carl; Prats, O.", "Sandberg, Carl; Tembo, C."])))
        == 2
    )


def test_random_teams_do_not_split_authors():
    rng = random.Random(0)
    names = [f"{f}, {g}" for f in ("Smith", "Wang", "Kumar", "Lee") for g in ("John", "Wei", "Ana")]
    names += [f"Surname{index}, Ann" for index in range(200)]
    records = number_records(["; ".join(rng.sample(names, 3)) for _ in range(700)])
    assert sorted(disambiguate_records(records).authors["name"].to_pylist()) == sorted(names)


def test_user_ids_determine_clusters_and_become_author_ids():
    author_lists = [
        "Ball, Ann # 7",
        "Cole, Ann # 7",
        "Ball, Ann # 8; Prats, O.",
        "Ball, Ann; Prats, O.",
    ]
    assert get_first_author_ids(author_lists) == ["7", "7", "8", "8"]


def test_orcids_take_priority_over_database_ids():
    author_lists = [
        "Ball, Ann # scopus:1",
        f"Cole, Ann # scopus:1 # {ORCIDS[0]}",
        f"Cole, Ann # scopus:2 # {ORCIDS[0]}",
        f"Cole, Ann # scopus:2 # {ORCIDS[1]}",
        "Cole, Ann # scopus:3",
    ]
    author_ids = get_first_author_ids(
        [
            make_record(f"{author_list}; Prats, O.", format="scopus-csv")
            for author_list in author_lists
        ]
    )
    assert author_ids == ["cole-ann"] * 3 + ["cole-ann-2", "cole-ann-3"]


def test_an_orcid_on_several_authors_of_a_paper_is_ignored():
    record = make_record(f"Ball, Ann # {ORCIDS[0]}; Cole, Bob # {ORCIDS[0]}", format="crossref")
    assert len(disambiguate_records([record]).authors) == 2


def test_a_name_repeated_on_a_paper_is_one_author_unless_it_is_common():
    others = number_records([f"Surname{index}, Ann" for index in range(200)])
    authors = disambiguate_records(
        [make_record("Ball, Ann; Wang, Y.; Ball, Ann; Wang, Y."), *others]
    ).authors
    names = authors["name"].to_pylist()
    assert (names.count("Ball, Ann"), names.count("Wang, Y.")) == (1, 2)
    assert set(authors["papers"].to_pylist()) == {1}


def test_resolve_false_keeps_verbatim_names():
    names = ["vanSchaik_A", "van-Schaik_A", "vanSchaik_A"]
    assert get_first_author_ids([f"{name}; Koch_C" for name in names], resolve=False) == names


def test_results_do_not_depend_on_the_order_of_rows():
    rng = random.Random(1)
    names = ["Wang, Wei", "Wang, W.", "Wei Wang", "Li, Xin", "Li, X.", "Li, Xiang", *COAUTHORS]
    records = [
        make_record(
            "; ".join(f"{name} @ Place{rng.randrange(9)}" for name in rng.sample(names, 2)),
            f"Subject{index}",
        )
        for index in range(40)
    ]
    expected = disambiguate_records(records)
    assert len(expected.review) > 5
    assert disambiguate_records(rng.sample(records, len(records))) == expected


def test_the_review_table_lists_decisions_and_reasons():
    author_lists = ["Müller, Jürgen; Berg, Ebba"] * 2 + ["Muller, Jurgen", "Müller, J.; Berg, Ebba"]
    review = disambiguate_records(
        number_records([*author_lists, *make_two_careers("Wang, Wei", 2)])
    ).review.to_pylist()
    rows = {(row["spelling"], row["author_id"]): row for row in review}
    assert {key: (row["decision"], row["reason"]) for key, row in rows.items()} == {
        ("Müller, Jürgen", "muller-jurgen"): ("main spelling", ""),
        ("Muller, Jurgen", "muller-jurgen"): ("joined", "differs in accents, case or punctuation"),
        ("Müller, J.", "muller-jurgen"): ("joined", "differs in initials; similar co-authors"),
        **{
            ("Wang, Wei", id_): (
                "split",
                "common name; different co-authors, affiliations; nothing in common",
            )
            for id_ in ("wang-wei", "wang-wei-2")
        },
    }
    second = rows["Wang, Wei", "wang-wei-2"]
    assert (second["nearest_id"], second["papers"]) == ("wang-wei", 2)
    assert (second["coauthors"], second["paper_ids"]) == (["Prats, Oriol"], ["p06", "p07"])


@pytest.mark.parametrize(
    ("author_list", "author_count"), [("", 0), ("Mausam", 1), ("Li, X; Li, Xin", 2)]
)
def test_one_paper_without_a_year_or_title(author_list, author_count):
    tables = disambiguate_records([make_record(author_list, year=None, id="only")])
    assert len(tables.authors) == len(tables.authorships) == author_count
