"""The stage's tables, for the demo and for NIPS."""

import re

import pytest

from collegia._utils.storage import read_json
from collegia.demo.calendar import DEMO_PERIODS
from collegia.tables.communities import COMMUNITIES
from collegia.tables.corpus import AUTHORS, AUTHORSHIPS, PAPERS
from collegia.tables.store import ResultStore
from collegia.tables.text import VOCABULARY
from collegia.tables.topics import (
    COMMUNITY_TOPICS,
    PAPER_TOPICS,
    PERIOD_AUTHOR_TOPICS,
    TOPIC_TRENDS,
    TOPIC_WORDS,
    TOPICS,
    WORD_EVIDENCE,
)
from collegia.topics.weights import read_weight_matrix
from tests.runs import run_collegia

PERIOD = DEMO_PERIODS[1]


def read_table(table, results, period="all"):
    return ResultStore(results).read_frame(table, period=period)


def read_top_words(results, count):
    return (
        read_table(TOPIC_WORDS, results)
        .query(f"rank <= {count}")
        .groupby("topic")["word"]
        .agg(list)
    )


@pytest.fixture(scope="module")
def titles_results(demo_results, build_once):
    """The demo without abstracts or keywords, with two candidate counts and a per-period model."""

    def run_pipeline(directory):
        directory.mkdir()
        authorships = read_table(AUTHORSHIPS, demo_results).merge(read_table(AUTHORS, demo_results))
        bylines = authorships.groupby("paper_id")["name"].agg("; ".join).rename("authors")
        papers = read_table(PAPERS, demo_results).join(bylines, on="paper_id")
        papers[["year", "title", "authors"]].to_csv(directory / "titles.csv", index=False)
        settings = ["--set=topics.count=[2, 20]", "--set=topics.per_period=true"]
        options = ["--periods", PERIOD, "--only", "topics", *settings]
        run_collegia("run", directory / "titles.csv", *options, "-d", directory)

    return build_once("demo-titles", run_pipeline) / "results"


@pytest.mark.parametrize("run", ["demo_results", "titles_results"])
def test_each_community_ranks_its_planted_subject_first(run, request, demo_results):
    results, truth = request.getfixturevalue(run), read_json(demo_results / "demo/truth.json")
    author_subjects = {
        f"{member['family']}, {member['given']}": group["subject"]
        for group in truth["groups"][PERIOD]
        for member in group["members"]
    }
    members = read_table(COMMUNITIES, results, PERIOD).query("method == 'infomap'")
    members = members.merge(read_table(AUTHORS, results))
    by_community = members["name"].map(author_subjects).groupby(members["community"])
    subjects = by_community.agg(lambda values: values.mode().item())
    topics = read_table(COMMUNITY_TOPICS, results, PERIOD)
    top_topics = topics.query("method == 'infomap' and rank == 1")
    assert top_topics["community"].tolist() == subjects.index.tolist()
    words = read_top_words(results, 3)
    for subject, topic in zip(subjects, top_topics["topic"], strict=True):
        expected = re.findall(r"\w+", " ".join(truth["subjects"][subject]).lower())
        assert set(words[topic]) <= set(expected), subject


def test_the_count_with_the_lowest_perplexity_is_used(titles_results):
    statistics = read_json(titles_results / "topics/fit.json")
    smaller, larger = statistics["candidates"]
    assert statistics["count"] == larger["count"] == 20
    assert larger["heldout_perplexity"] < smaller["heldout_perplexity"]


def test_a_per_period_model_has_only_that_periods_papers(titles_results):
    assert read_json(titles_results / f"periods/{PERIOD}/topics/fit.json")["papers"] == 1200
    topics = ResultStore(titles_results).read_frame(COMMUNITY_TOPICS, period=PERIOD, own="own_")
    assert topics["community"].nunique() >= 30


def test_topics_are_described_and_shares_sum_to_one(demo_results):
    topics = read_table(TOPICS, demo_results)
    assert topics["label"].is_unique and topics["coherence"].between(-1, 1).all()
    assert set(topics["leading_authors"].explode()) <= set(
        read_table(AUTHORS, demo_results)["author_id"]
    )
    mixtures = read_table(PAPER_TOPICS, demo_results).groupby("paper_id")["probability"].sum()
    assert mixtures.tolist() == pytest.approx([1] * 3600, abs=1e-4)
    by_period = read_table(TOPIC_TRENDS, demo_results).groupby("period")["share"].sum()
    assert by_period.to_dict() == pytest.approx(dict.fromkeys([*DEMO_PERIODS, "all"], 1), abs=1e-4)


def test_the_kernel_researchers_of_nips_rank_the_kernel_topic_first(nips_results):
    results, authors = nips_results, read_table(AUTHORS, nips_results)
    words = read_table(VOCABULARY, results)["word"].tolist()
    counts = read_weight_matrix(ResultStore(results).read_arrow(WORD_EVIDENCE))
    kernel_topic = counts[[words.index("kernel")]].argmax() + 1
    top_topics = read_table(PERIOD_AUTHOR_TOPICS, results).query("rank == 1").merge(authors)
    names = ["Smola_A", "Scholkopf_B", "Vapnik_V"]
    assert set(top_topics.set_index("name")["topic"][names]) == {kernel_topic}
    community = read_table(COMMUNITIES, results).merge(authors)
    community = community.query("method == 'k5' and name == 'Smola_A'")[["method", "community"]]
    topics = read_table(COMMUNITY_TOPICS, results).merge(community)["topic"]
    assert kernel_topic in topics[:3].tolist()
