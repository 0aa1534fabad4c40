import pytest

from collegia._utils.storage import read_json
from collegia.config.validation import resolve_config
from collegia.report import methods


def test_paragraph_states_resolved_auto_values(demo_results):
    paragraph = (demo_results / "methods.md").read_text()
    fit = read_json(demo_results / "topics/fit.json")
    assert f"{fit['count']} topics (alpha {fit['alpha']}, beta {fit['beta']})" in paragraph
    assert "2001-2005, 2006-2010, 2011-2015 and the whole corpus" in paragraph
    assert "k = 3, 4 and 5" in paragraph and "Walktrap" in paragraph


def test_paragraph_omits_unused_methods(minimal_results):
    paragraph = (minimal_results / "methods.md").read_text()
    assert "k = 4)" in paragraph
    assert not [word for word in ("topic", "Stability", "affinity") if word in paragraph]


def test_paragraph_states_neighbour_and_replicate_counts(demo_results):
    paragraph = (demo_results / "methods.md").read_text()
    assert "10 nearest others and to the 5 nearest with whom they had not published" in paragraph
    assert "10 times for each period and 5 times for the whole corpus" in paragraph
    assert "neighbours was approximate" not in paragraph


def test_paragraph_states_periods_that_reached_the_clique_step_limit(stopped_results):
    paragraph = (stopped_results / "methods.md").read_text()
    assert "Clique communities were not computed for 2002," in paragraph
    assert "(2 for 2004 and 1 for the whole corpus) were not counted" in paragraph


def build_paragraph(results, settings, fit=None, affinity=None, temporal=None):
    """Return the paragraph for a run without periods, with some recorded values replaced."""
    return methods.build_methods_paragraph(
        resolve_config(settings),
        {"all": methods.PeriodStatus((), 5, 0)},
        read_json(results / "corpus/report.json")["totals"],
        read_json(results / "topics/fit.json") | (fit or {}),
        read_json(results / "affinity/summary.json") | (affinity or {}),
        temporal or methods.TemporalStatus(),
    )


def test_paragraph_states_the_tests_of_change(demo_results, minimal_results):
    paragraph = (demo_results / "methods.md").read_text()
    summary = read_json(demo_results / "diachronic/2001-2005__2006-2010.json")["summary"]
    assert f"repeated on {summary['permutations']} random permutations" in paragraph
    for phrase in ("fractional counting", "as a regroup", "core", "dormant", "Benjamini-Hochberg"):
        assert phrase in paragraph
    assert "chosen automatically" not in (minimal_results / "methods.md").read_text()


def test_paragraph_follows_the_rate_the_rule_and_the_permutation_counts(demo_results):
    settings = {"diachronic": {"rule": "published", "fdr": 0.05}}
    temporal = methods.TemporalStatus([20, 4, 9], incomplete_year=2026)
    paragraph = build_paragraph(demo_results, settings, temporal=temporal)
    assert "on 4 to 20 random permutations" in paragraph and "rate of 0.05;" in paragraph
    assert "2026 appears to be incomplete" in paragraph
    assert "regroup" not in paragraph and "trend" not in paragraph


def test_paragraph_states_approximations_and_held_out_tokens(demo_results):
    affinity = {
        "search": {"method": "pruned", "recall": 0.983, "checked": 100},
        "betweenness": {"method": "sampled", "sources": 1200},
    }
    paragraph = build_paragraph(demo_results, {}, {"heldout_tokens": 1500}, affinity)
    assert "neighbours was approximate" in paragraph and "98.3% of the true" in paragraph
    assert "sample of 1,200 sources" in paragraph
    assert "1,500 tokens were held out" in paragraph


@pytest.mark.parametrize(
    ("settings", "present", "absent"),
    [
        ({}, "repeated 5 times for the whole corpus", "support"),
        ({"affinity": {"missing": 0}}, "10 nearest others, where", "not published"),
        ({"diachronic": {"rule": "published"}}, "their own mean", "over its members"),
        ({"topics": {"count": [30]}}, "30 topics", "lowest held-out"),
        ({"communities": {"trials": 1}}, "Infomap (one trial)", "best of"),
        (
            {"communities": {"cdlib": {"louvain": {"resolution": 2}, "walktrap": None}}},
            "louvain (resolution = 2)",
            "walktrap (",
        ),
        ({"affinity": {"embedding_model": "a/b", "embedding_share": 1}}, "a/b's", "tf-idf"),
        ({"affinity": {"embedding_model": "a/b", "embedding_share": 0}}, "tf-idf", "a/b"),
        ({"affinity": {"embedding_model": "/models/mini"}}, "from mini's", "/models"),
    ],
)
def test_paragraph_follows_the_settings(demo_results, settings, present, absent):
    paragraph = build_paragraph(demo_results, settings)
    assert present in paragraph
    assert absent not in paragraph
