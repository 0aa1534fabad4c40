"""`experts`, `similar` and `validate` on the demo, from Python and from the command line."""

import io

import pandas as pd
import pytest

from collegia._utils.storage import read_json
from collegia.affinity.queries import Affinity
from collegia.errors import UserError
from collegia.tables.corpus import AUTHORS, AUTHORSHIPS, PAPERS
from collegia.tables.graphs import EDGES
from collegia.tables.store import ResultStore
from tests.runs import run_collegia


@pytest.fixture(scope="module")
def affinity(demo_results):
    return Affinity(demo_results.parent)


@pytest.fixture(scope="module")
def truth(demo_results):
    return read_json(demo_results / "demo/truth.json")


@pytest.fixture(scope="module")
def subjects(truth):
    """The subjects of each author, by name."""
    subjects_by_name = {}
    for group in (group for groups in truth["groups"].values() for group in groups):
        for member in group["members"]:
            name = f"{member['family']}, {member['given']}"
            subjects_by_name.setdefault(name, set()).add(group["subject"])
    return subjects_by_name


@pytest.fixture(scope="module")
def coauthors(demo_results):
    edges = ResultStore(demo_results).read_frame(EDGES, ["source", "target"]).to_numpy()
    return {*map(tuple, edges), *map(tuple, edges[:, ::-1])}


@pytest.fixture(scope="module")
def author(demo_results):
    return ResultStore(demo_results).read_frame(AUTHORS).nlargest(1, "papers").iloc[0]


def run_query(affinity, *arguments):
    process = run_collegia(*arguments, "-d", affinity.results, "--csv")
    return pd.read_csv(io.StringIO(process.stdout))


def test_top_experts_have_the_query_subject(affinity, subjects):
    for subject in set().union(*subjects.values()):
        hits = affinity.experts(subject, top=5)
        assert [subject in subjects[name] for name in hits["name"]] == [True] * 5
        assert hits["score"].is_monotonic_decreasing
        assert all(len(hit.terms) and len(hit.titles) for hit in hits.itertuples())


def test_a_table_of_submissions_ranks_all_authors_per_query(affinity, subjects, tmp_path):
    (tmp_path / "new.csv").write_text("ID;Title;Abstract\na;Insulin resistance;\n=b;;Coral\n")
    rows = run_query(affinity, "experts", "--queries", tmp_path / "new.csv", "--top", 0)
    assert rows.columns.tolist() == ["query_id", "author_id", "name", "score"]
    author_count = len(affinity.table("researchers"))
    assert rows["query_id"].tolist() == ["a"] * author_count + ["'=b"] * author_count
    expected = affinity.experts("Insulin resistance")["author_id"]
    assert rows["author_id"][:10].tolist() == expected.tolist()


def test_a_submissions_authors_and_their_coauthors_can_be_excluded(
    affinity, demo_results, author, coauthors
):
    authorships = ResultStore(demo_results).read_frame(AUTHORSHIPS)
    authorship = authorships[authorships["author_id"] == author["author_id"]][:1]
    queries = ResultStore(demo_results).read_frame(PAPERS).merge(authorship)[["title", "abstract"]]
    queries["authors"] = author["name"]
    all_ids, eligible_ids = (
        set(affinity.experts(queries=queries, top=0, exclude_authors=exclude)["author_id"])
        for exclude in (False, True)
    )
    coauthor_ids = {target for source, target in coauthors if source == author["author_id"]}
    assert all_ids - eligible_ids == {author["author_id"], *coauthor_ids}


@pytest.mark.parametrize(
    "cells",
    [
        {"authors": "{given[0]} {family[0]}, {given[1]} {family[1]}"},
        {"authors": "{given[0]} {family[0]}\n{given[1]} {family[1]}"},
        {"authors": "{family[0]}, {given[0]}\r\n{family[1]}, {given[1]}"},
        {"author": "{given[0]} {family[0]}", "co-authors": "{given[1]} {family[1]}"},
        {"author_ids": "{author_id[0]}, {author_id[1]}"},
        {"author_ids": "{author_id[0]}\n{author_id[1]}"},
    ],
    ids=["commas", "lines", "inverted lines", "two columns", "ID commas", "ID lines"],
)
def test_authors_are_excluded_with_any_separator(affinity, demo_results, tmp_path, cells):
    authors = ResultStore(demo_results).read_frame(AUTHORS).nlargest(2, "papers").to_dict("list")
    authors["given"] = [name.partition(", ")[2] for name in authors["name"]]
    row = {column: cell.format(**authors) for column, cell in cells.items()}
    frame = pd.DataFrame([{"title": "Insulin", **row}])
    frame.to_csv(tmp_path / "queries.csv", index=False)
    expected = affinity.experts("Insulin", top=0, exclude=authors["author_id"], evidence=False)
    for queries in frame, tmp_path / "queries.csv":
        hits = affinity.experts(queries=queries, top=0, exclude_authors=True, evidence=False)
        assert hits["author_id"].tolist() == expected["author_id"].tolist()


def test_a_list_of_neighbours_may_have_one_name_per_line(affinity, author, tmp_path):
    names = affinity.similar(author["author_id"], top=3)["name"]
    rows = pd.DataFrame([{"author": author["author_id"], "neighbours": "\n".join(names)}])
    rows.to_csv(tmp_path / "lists.csv", index=False)
    scores = run_query(affinity, "validate", tmp_path / "lists.csv").set_index("profile")
    assert scores.loc["T+K+A", "overlap"] == 1


def test_new_neighbours_share_a_subject_but_no_paper(affinity, author, subjects, coauthors):
    rows = run_query(affinity, "similar", author["name"].upper(), "--new", "--top", 5)
    assert len(rows) == 5
    assert all(subjects[name] & subjects[author["name"]] for name in rows["name"])
    assert not {(author["author_id"], other) for other in rows["author_id"]} & coauthors


def test_the_stored_graph_agrees_with_the_queries(affinity, author, coauthors):
    edges, author_id = affinity.table("edges"), author["author_id"]
    incident_edges = edges[(edges["source"] == author_id) | (edges["target"] == author_id)]
    expected = affinity.similar(author_id)["similarity"].tolist()
    assert incident_edges["similarity"].nlargest(10).tolist() == pytest.approx(expected, abs=1e-5)
    missing = affinity.table("missing_collaborations")
    assert not set(zip(missing["source"], missing["target"], strict=True)) & coauthors
    assert missing["terms"].map(len).min() > 0
    cross_table = affinity.table("cross_table").query("method == 'infomap'")
    assert cross_table.groupby("community")["share_of_community"].sum().min() == pytest.approx(1)


def test_a_misspelt_or_ambiguous_name_gets_suggestions(affinity, author, subjects):
    misspelt = author["name"][0] + author["name"][2:]
    error = run_collegia("similar", misspelt, "-d", affinity.results, status=2).stderr
    assert "Did you mean" in error and author["author_id"] in error
    common_family = pd.Series(list(subjects)).str.partition(",")[0].mode()[0]
    with pytest.raises(UserError, match=r"could be any of \d+ people"):
        affinity.similar(common_family)


def test_validation_scores_reference_lists_for_three_profiles(affinity, author, tmp_path):
    first, second, _, fourth, _, *others = affinity.similar(author["author_id"], top=7)["author_id"]
    # The paper's example, with the reference and the computed list swapped.
    listed = [others[0], second, first, others[1], fourth]
    rows = pd.DataFrame({"author": author["name"], "rank": range(1, 6), "neighbour": listed})
    rows[::-1].to_csv(tmp_path / "lists.csv", index=False)
    scores = run_query(affinity, "validate", tmp_path / "lists.csv").set_index("profile")
    assert scores.index.tolist() == ["T", "T+K", "T+K+A"]
    measures = scores.loc["T+K+A", ["overlap", "footrule", "g_measure"]].tolist()
    assert measures == pytest.approx([0.6, 0.5, 0.533], abs=1e-3)
    distributions = affinity.validate(rows).distributions.set_index(["measure", "profile"])
    assert distributions.loc[("overlap", "T+K+A"), ["0.4-0.6", "0.6-0.8"]].tolist() == [0, 1]


def test_the_error_names_a_directory_without_results(tmp_path):
    assert str(tmp_path) in run_collegia("experts", "coral", "-d", tmp_path, status=2).stderr
